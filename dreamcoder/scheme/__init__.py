"""The Hall/Van de Castle codes, their words and their typed notation."""
