"""A large language model as a coder, and the paper's few-shot prompt."""
