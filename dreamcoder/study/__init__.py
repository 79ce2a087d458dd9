"""Which rows, in which groups, against what, and with which cautions."""
