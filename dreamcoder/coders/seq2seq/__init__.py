"""The paper's method: a T5 that writes out the codes."""
