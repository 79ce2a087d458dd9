"""Wilcoxon's signed-rank test between two runs on the same dreams."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import wilcoxon

from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.scores import METRICS, rates, tally

#: With fewer pairs, even a clean sweep has a two-sided p above 0.05.
FEWEST_PAIRS = 6


def signed_rank(
    first: Sequence[Pair], second: Sequence[Pair], scheme: str, pair_by: str
) -> dict[str, dict[str, Any]]:
    """Two-sided, on the pooled F1 of each "series" or the F1 of each "dream"."""
    result = {}
    for metric in METRICS:
        units: dict[object, Any] = {}
        for place, pairs in enumerate(zip(first, second, strict=True)):
            counts = [tally(pair, metric, scheme) for pair in pairs]
            if all(counts):
                unit = pairs[0].dream.series if pair_by == "series" else place
                units[unit] = units.get(unit, 0) + np.array(counts, dtype=np.float64)
        if not units:
            continue
        scores = np.array([rates(counts)[:, 2] for counts in units.values()])
        # Rounded, so that equal differences tie whatever the arithmetic that led to them.
        differences = np.round(scores[:, 0] - scores[:, 1], 9)
        result[metric] = {
            "pairs": len(scores),
            "f1": float(scores[:, 0].mean()),
            "versus_f1": float(scores[:, 1].mean()),
            "p": float(wilcoxon(differences).pvalue) if differences.any() else 1.0,
        }
    return result
