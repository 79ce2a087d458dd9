"""One group's value of every measure, with its error, and corrected where an audit allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dreamcoder.analysis.comparison import (
    Correction,
    Estimate,
    Floats,
    dispersions,
    estimates,
    score_interval,
)
from dreamcoder.analysis.correction import FEWEST_ROWS, Indices, correct, unit_sums
from dreamcoder.analysis.counts import Counts
from dreamcoder.analysis.measures import INDICATORS, MEASURES

_IS_RATE = np.array([measure.is_rate for measure in MEASURES])
#: Below this, an audit's own interval is too rough to trust or to plan by.
ENOUGH_ROWS = 30


@dataclass(frozen=True)
class Sampled:
    """The group's hand-coded rows: their indices within it, their counts, and their weights."""

    indices: Sequence[int]
    counts: Counts
    weights: Sequence[float]


def estimate_group(
    counts: Counts, owners: Indices, seed: int | None, sampled: Sampled | None = None
) -> tuple[dict[str, Estimate | None], Floats]:
    """Each measure's estimate, and how far each unit of `owners` moves it. No seed, no errors."""
    tops, bottoms = (
        unit_sums(c, owners).astype(int) for c in (counts.numerators, counts.denominators)
    )
    coded, sums = np.flatnonzero(counts.anywhere()), (tops.sum(axis=0), bottoms.sum(axis=0))
    found = {i: Estimate(int(sums[0][i]), int(sums[1][i])) for i in coded.tolist()}
    if seed is not None:
        # The indicators are drawn apart, so that their errors don't depend on what else is counted.
        for columns in coded[coded < len(INDICATORS)], coded[coded >= len(INDICATORS)]:
            own = estimates(tops[:, columns], bottoms[:, columns], seed)
            found.update(zip(columns.tolist(), own, strict=True))
    whole = np.maximum(sums[1], 1)
    pulls = (tops - bottoms * sums[0] / whole) / whole
    if sampled:
        hand = sampled.counts
        one_draw = Counts(hand.numerators[None], hand.denominators[None], hand.coded[None])
        drawn, weights = np.array([sampled.indices]), np.array([sampled.weights])
        result = correct(counts, owners, drawn, one_draw, weights, _IS_RATE)
        for i in np.flatnonzero(result.usable[0]).tolist():
            units, pulls[:, i] = int(result.units[0, i]), result.pulls[0, :, i]
            found[i] = Estimate(
                float(result.numerator[0, i]),
                float(result.denominator[0, i]),
                float(result.error[0, i]) if units > 1 else None,
                units,
                Correction(
                    found[i].value,
                    int(result.rows[0, i]),
                    int(counts.coded[:, i].sum()),
                    *(float(f[0, i]) for f in (result.dispersion, result.freedom, result.worth)),
                ),
            )
    return {measure.key: found.get(i) for i, measure in enumerate(MEASURES)}, pulls


def rows_needed(estimate: Estimate, is_rate: bool, margin: float) -> float | None:
    """How many more hand-coded rows would bring the interval within `margin` either way.

    Infinite where coding every report wouldn't, and None where nothing can be said.
    """
    if not (audit := estimate.correction) or not (parts := dispersions(estimate, is_rate)):
        return None
    sizes = np.arange(audit.rows, audit.reports + 1)
    unseen = 1 / sizes - 1 / audit.reports
    left = audit.dispersion * unseen / (unseen[0] or 1), audit.freedom * sizes / audit.rows
    low, high = score_interval(estimate.value, [parts[0], left], is_rate)
    enough = np.flatnonzero(high - low <= 2 * margin)
    return int(enough[0]) if len(enough) else math.inf


def why_uncorrected(sampled: Sampled | None, index: int) -> str:
    """For a measure of MEASURES that an audit left as it was."""
    if sampled is None or len(sampled.indices) < FEWEST_ROWS:
        return f"the audit has under {FEWEST_ROWS} of this group's reports"
    if sampled.counts.coded[:, index].sum() < FEWEST_ROWS:
        return "the audit lacks these codes"
    return "the audit has nothing to divide by"
