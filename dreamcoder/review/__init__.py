"""The page of `dreamcoder review`, and its server."""
