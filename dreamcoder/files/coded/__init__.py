"""Step three: the coded table and the cast list."""
