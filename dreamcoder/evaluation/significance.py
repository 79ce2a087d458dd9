"""Wilcoxon's signed-rank test between two runs on the same dreams."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.matching import Rows, partners
from dreamcoder.evaluation.predictions import Predictions
from dreamcoder.evaluation.scores import METRICS, rates, tally
from dreamcoder.messages import about, log
from dreamcoder.statistics.comparison import Floats

#: With fewer pairs, even a clean sweep has a two-sided p above 0.05.
FEWEST_PAIRS = 6


@dataclass
class SignedRank:
    pairs: int
    f1: float
    versus_f1: float
    p: float


def signed_rank(
    everything: Rows, first: Predictions, others: Mapping[str, Rows], scheme: str, pair_by: str
) -> dict[str, SignedRank]:
    """Two-sided, on the pooled F1 of each "series" or the F1 of each "dream"."""
    from scipy.stats import wilcoxon

    table, *more = others.values()
    if more:
        raise DreamcoderError("The tables of --versus share dreams. Name those of one run.")
    ours, gold = list(first.pairs.values()), [first.gold[index] for index in first.rows]
    with about("--versus"):
        found, _ = partners(everything, gold, table)
    second = Predictions(gold, found).pairs
    result: dict[str, SignedRank] = {}
    for metric in METRICS:
        units: dict[object, Floats] = {}
        for index, other in second.items():
            counts = [tally(pair, metric, scheme) for pair in (ours[index], other)]
            if all(counts):
                unit = other.dream.series if pair_by == "series" else index
                units[unit] = units.get(unit, 0) + np.array(counts, dtype=np.float64)
        if not units:
            continue
        scores = np.array([rates(counts)[:, 2] for counts in units.values()])
        # Rounded, so that equal differences tie whatever the arithmetic that led to them.
        differences = np.round(scores[:, 0] - scores[:, 1], 9)
        p = float(wilcoxon(differences).pvalue) if differences.any() else 1.0
        ours_f1, versus_f1 = scores.mean(axis=0).tolist()
        result[metric] = SignedRank(len(scores), ours_f1, versus_f1, p)
    if any(test.pairs < FEWEST_PAIRS for test in result.values()):
        log.info(
            f"With under {FEWEST_PAIRS} pairs the test can't reach p < 0.05. Try --pair-by dream."
        )
    return result
