"""Each command as one function with a typed result, for any way in to call."""
