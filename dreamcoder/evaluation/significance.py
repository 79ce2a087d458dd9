"""Wilcoxon's signed-rank test between two runs on the same dreams."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.stats import wilcoxon

from dreamcoder.errors import Note
from dreamcoder.evaluation.matching import Pair, partners
from dreamcoder.evaluation.predictions import Predictions, Rows
from dreamcoder.evaluation.scores import METRICS, rates, tally

#: With fewer pairs, even a clean sweep has a two-sided p above 0.05.
FEWEST_PAIRS = 6


def versus_pairs(
    everything: Rows, gold: Rows, scored: Mapping[int, Pair], table: Rows, note: Note
) -> dict[int, Pair]:
    """Another run's pairs, for the gold rows that were `scored`."""
    indices = list(scored)
    found, _ = partners(
        everything, [gold[i] for i in indices], table, lambda s: note(f"--versus: {s}")
    )
    return Predictions({indices[i]: row for i, row in found.items()}).pairs(gold)


def signed_rank(
    first: Mapping[int, Pair], second: Mapping[int, Pair], scheme: str, pair_by: str, note: Note
) -> dict[str, dict[str, Any]]:
    """Two-sided, on the pooled F1 of each "series" or the F1 of each "dream"."""
    result: dict[str, dict[str, Any]] = {}
    for metric in METRICS:
        units: dict[object, Any] = {}
        for index, other in second.items():
            counts = [tally(pair, metric, scheme) for pair in (first[index], other)]
            if all(counts):
                unit = other.dream.series if pair_by == "series" else index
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
    if any(test["pairs"] < FEWEST_PAIRS for test in result.values()):
        note(f"With under {FEWEST_PAIRS} pairs the test can't reach p < 0.05. Try --pair-by dream.")
    return result
