"""A large language model as a coder, and the paper's few-shot prompt."""

#: What begins the name of such a coder in a table.
NAME_PREFIX = "dreamcoder-llm "
