"""Each workflow once, for the command line, notebooks and the review page."""
