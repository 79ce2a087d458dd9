"""What a journal or a statistician gets: codes and counts, with no report and no name."""
