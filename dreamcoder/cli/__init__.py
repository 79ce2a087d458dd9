"""One file a command: parse, call the library, show. Heavy libraries load inside commands."""
