"""Indicators, norms, comparisons and plots. Nothing here imports torch."""
