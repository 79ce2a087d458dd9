"""Training a model that writes its codes."""
