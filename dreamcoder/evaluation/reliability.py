"""Coefficients of agreement. Each is None where the ratings don't vary, and so can't show any."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.special import fdtri

from dreamcoder.evaluation.resampling import Interval, interval, resampled_sums
from dreamcoder.statistics.comparison import Floats

#: A coefficient with its 95% interval.
Coefficient = tuple[float | None, Interval | None]


def kappa(ratings: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's kappa of two raters."""
    from statsmodels.stats.inter_rater import cohens_kappa

    labels = {label: i for i, label in enumerate(dict.fromkeys(r for row in ratings for r in row))}
    table = np.zeros((len(labels), len(labels)))
    for first, second in ratings:
        table[labels[first], labels[second]] += 1
    return float(cohens_kappa(table, return_results=False)) if len(labels) > 1 else None


def presence_kappa(ratings: Floats, seed: int) -> Coefficient:
    """Kappa of two columns of 0 and 1."""
    value = kappa(ratings.tolist())
    return value, None if value is None else interval(_concordances(ratings, seed), value)


def _concordances(ratings: Floats, seed: int) -> Floats:
    """Resamples of Lin's concordance, which is the ICC of many dreams, and for 0 and 1 kappa."""

    def moments(rows: Floats) -> Floats:
        squares = rows.sum(axis=1) ** 2, (rows**2).sum(axis=1)
        return np.column_stack([np.ones(len(rows)), *squares, rows])

    k, usual = ratings.shape[1], np.floor(ratings.mean() * (ratings.max() > 1))
    possible = usual + np.r_[np.zeros((1, k)), np.ones((1, k)), np.eye(k)]
    sums = resampled_sums(moments(ratings), moments(possible), seed)
    of_sum, squares, *each = (sums[:, 1:] / sums[:, :1]).T
    means = np.array(each)
    variance = (squares - (means**2).sum(axis=0)) / k
    covariance = ((of_sum - means.sum(axis=0) ** 2) / k - variance) / (k - 1)
    values: Floats = covariance / (variance + means.var(axis=0, ddof=1))
    return values


def icc(ratings: Floats, seed: int) -> Coefficient:
    """ICC(2,1): two-way random effects, absolute agreement, one rater. A row is a dream.

    Shrout and Fleiss's interval is far too narrow for rare codes, so a resampled one widens it.
    """
    n, k = ratings.shape
    if n < 2:
        return None, None
    dreams, raters = k * ratings.mean(axis=1).var(ddof=1), n * ratings.mean(axis=0).var(ddof=1)
    freedom = (n - 1) * (k - 1)
    error = (ratings.var() * n * k - dreams * (n - 1) - raters * (k - 1)) / freedom
    noise = k * raters + (k * n - k - n) * error
    if noise + n * dreams < 1e-9:
        return None, None

    def with_f(f: Floats) -> Floats:
        values: Floats = n * (f * dreams - error) / (noise + n * f * dreams)
        return values

    value = float(with_f(np.ones(1))[0])
    a, b = k * value * raters, (n * (1 + (k - 1) * value) - k * value) * error
    with np.errstate(all="ignore"):
        v = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / freedom)
        ends = with_f(fdtri(v, n - 1, [0.025, 0.975]))
    return value, interval(_concordances(ratings, seed), value, *ends[np.isfinite(ends)])


def alpha(ratings: Floats) -> float | None:
    """Krippendorff's alpha for interval data. A row is a dream, and NaN a rating that it lacks.

    With ratings of 0 and 1 it is also the alpha for nominal data.
    """
    ratings = ratings[np.isfinite(ratings).sum(axis=1) > 1]
    given = np.isfinite(ratings)
    if not given.any() or not (expected := ratings[given].var(ddof=1)):
        return None
    observed = np.average(np.nanvar(ratings, axis=1, ddof=1), weights=given.sum(axis=1))
    return float(1 - observed / expected)
