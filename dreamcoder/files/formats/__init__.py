"""Step one: bytes to a table and back. Nothing here knows of dreams."""
