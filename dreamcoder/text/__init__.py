"""A report's words: what a model is shown, screening, and where a phrase stands."""
