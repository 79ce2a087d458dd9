"""Coefficients of agreement. Each is None where the ratings don't vary, and so can't show any."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.special import fdtri

from dreamcoder.analysis.comparison import Floats

#: A coefficient with its 95% interval.
Coefficient = tuple[float | None, list[float] | None]


def kappa(ratings: Sequence[tuple[Hashable, Hashable]]) -> Coefficient:
    """Cohen's kappa of two raters, with the large-sample interval."""
    from statsmodels.stats.inter_rater import cohens_kappa

    labels = {label: i for i, label in enumerate(dict.fromkeys(r for row in ratings for r in row))}
    if len(labels) < 2:
        return None, None
    table = np.zeros((len(labels), len(labels)))
    for first, second in ratings:
        table[labels[first], labels[second]] += 1
    with np.errstate(all="ignore"):
        result = cohens_kappa(table)
    bounds = np.clip([result.kappa_low, result.kappa_upp], -1, 1).tolist()
    return float(result.kappa), bounds if result.var_kappa > 1e-12 else None


def icc(ratings: Floats) -> Coefficient:
    """ICC(2,1): two-way random effects, absolute agreement, one rater. A row is a dream.

    The interval is Shrout and Fleiss's, with Satterthwaite's degrees of freedom.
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
    if error < 1e-9 or dreams < 1e-9:
        return value, None
    v = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / freedom)
    with np.errstate(all="ignore"):
        bounds = with_f(fdtri(v, n - 1, [0.025, 0.975]))
    return value, bounds.tolist() if np.isfinite(bounds).all() else None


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
