"""Few-shot prompting of a language model."""
