"""Weighting two sets of reports to the same length, for the figures that grow with it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from dreamcoder.statistics.comparison import Floats, Indices
from dreamcoder.statistics.counts import Counts
from dreamcoder.statistics.estimation import Observed

#: How far the two weighted mean lengths may lie apart, as a log, and the fewest reports to keep.
_APART, _FEWEST = 0.03, 5
#: It keeps the fit finite where lengths alone tell the two sides apart.
_RIDGE = 0.01


def like_length(words: Sequence[Floats], counted: Sequence[Floats]) -> list[Floats] | None:
    """Overlap weights for each side's reports, or None where too few are of like length.

    A report weighs as much as the chance, by a logistic fit, that one of its length is on the other
    side. That gives both sides the same mean length and mean log length, and changes little where
    they were alike. `counted` is how many reports each entry stands for. A side's weights add up
    to the number of unweighted reports that would be as exact.
    """
    lengths, kinds = np.unique(np.maximum(np.concatenate(words), 1), return_inverse=True)
    places = np.split(kinds, [len(words[0])])
    ours, theirs = (np.bincount(p, n, len(lengths)) for p, n in zip(places, counted, strict=True))
    if not (ours.any() and theirs.any()):
        return None
    relative = lengths / np.average(lengths, weights=ours + theirs)
    terms, fit = np.stack([np.ones(len(lengths)), np.log(relative), relative - 1]), np.zeros(3)
    ridge = np.diag([1e-9, _RIDGE, _RIDGE])
    for _ in range(50):
        chance = expit(fit @ terms)
        curve = terms * ((ours + theirs) * chance * (1 - chance)) @ terms.T + ridge
        step = np.linalg.solve(curve, terms @ (ours - (ours + theirs) * chance) - ridge @ fit)
        fit += step
        if abs(step).max() < 1e-6:
            break
    found, means = [], []
    for sign, own, times in zip((-1, 1), places, counted, strict=True):
        weights = np.maximum(expit(sign * fit @ terms), 1e-12)[own] * (times > 0)
        found.append(weights := weights * (times @ weights) / (times @ weights**2))
        if (size := times @ weights) < min(_FEWEST, times.sum() / 2):
            return None
        means.append(times * weights @ terms[1, own] / size)
    return found if abs(means[0] - means[1]) < _APART else None


def weighted(dreams: Observed, weights: Floats) -> Observed:
    """What length explains is taken out of each count, since it no longer adds to the error."""
    logs = np.log(np.maximum(dreams.words, 1))
    logs -= np.average(logs, weights=weights)
    slopes = (weights * logs) @ dreams.counts.numerators / (weights @ logs**2 + 1)

    def change(counts: Counts, rows: Indices) -> Counts:
        own = weights[rows, None] * counts.coded
        left = counts.numerators - logs[rows, None] * slopes
        return Counts(own * left, own * counts.denominators, counts.coded)

    return dreams.mapped(change)
