"""95% intervals that hold for rare codes too."""

import numpy as np
from numpy.typing import ArrayLike

from dreamcoder.statistics.comparison import Floats

RESAMPLES = 2000
Interval = tuple[float, float]


def resampled_sums(rows: Floats, possible: ArrayLike, seed: int) -> Floats:
    """The column sums under RESAMPLES random weightings of the rows: the Bayesian bootstrap.

    A plain resample never holds a kind of dream that the sample happens to lack, such as one on
    which the coders differ. So each of the `possible` rows joins in as half a dream (Jeffreys).
    """
    kinds, times = np.unique(rows, axis=0, return_counts=True)
    kinds = np.vstack([kinds, np.asarray(possible)])
    shapes = np.r_[times, np.full(len(kinds) - len(times), 0.5)]
    return np.random.default_rng(seed).gamma(shapes, size=(RESAMPLES, len(shapes))) @ kinds


def interval(resampled: Floats, *held: float) -> Interval:
    """The middle 95%, widened where it doesn't reach the values `held`."""
    ends = [*np.percentile(resampled, [2.5, 97.5]), *held]
    return float(min(ends)), float(max(ends))
