"""Training a model that marks words."""
