"""From counts to numbers. Nothing here reads a report or a file of the user's."""
