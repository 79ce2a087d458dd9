"""Comparing two samples: Cohen's h, the customary z, a resampled test, and Holm's correction."""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

RESAMPLES = 2000
NORM_DREAMERS = 100
_DRAWS_AT_ONCE = 2_000_000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A ratio of two sums, with its standard error from resampling `units` dreams or dreamers."""

    numerator: int
    denominator: int
    error: float | None = None
    units: int = 0

    @property
    def value(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None


@dataclass(frozen=True)
class Comparison:
    """Shares have `h`, `z` and `p`; rates have `ratio`. `low` and `high` bound whichever it is."""

    value: float
    h: float | None = None
    ratio: float | None = None
    z: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None
    p_resampled: float | None = None
    p_holm: float | None = None


@cache
def norms(sex: str) -> dict[str, Estimate]:
    """The indicators of the "male" or the "female" norms."""
    with (Path(__file__).parent / "norms.csv").open(encoding="utf-8") as file:
        return {
            row["indicator"]: Estimate(
                int(row["numerator"]),
                int(row["denominator"]),
                float(row["standard_error"]),
                NORM_DREAMERS,
            )
            for row in csv.DictReader(file)
            if row["series"] == f"norms-{sex[0]}"
        }


def cohens_h(first: float, second: float) -> float:
    return 2 * math.asin(math.sqrt(first)) - 2 * math.asin(math.sqrt(second))


def resampled_sums(rows: NDArray[np.generic], seed: int) -> Floats:
    """The column sums of RESAMPLES draws of the rows with replacement, whatever their order."""
    ordered = rows[np.lexsort(rows.T)].astype(np.float64)
    rng, size = np.random.default_rng(seed), len(rows)
    starts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)])
    kind = np.repeat(np.arange(len(starts)), np.diff(np.r_[starts, size]))
    # With many rows alike, it is quicker to draw how often each kind of row comes up.
    by_kind = len(starts) * 8 < size
    step, sums = max(_DRAWS_AT_ONCE // (len(starts) if by_kind else size), 1), []
    for done in range(0, RESAMPLES, step):
        draws = min(step, RESAMPLES - done)
        if by_kind:
            sums.append(rng.multinomial(size, np.bincount(kind) / size, draws) @ ordered[starts])
        else:
            picks = rng.integers(size, size=(draws, size)) + size * np.arange(draws)[:, None]
            times = np.bincount(picks.ravel(), minlength=draws * size).reshape(draws, size)
            sums.append(times @ ordered)
    return np.concatenate(sums)


def estimates(
    numerators: NDArray[np.integer], denominators: NDArray[np.integer], seed: int
) -> list[Estimate]:
    """One for each column. A row is a unit that is resampled whole: a dream or a dreamer."""
    tops, bottoms = numerators.sum(axis=0), denominators.sum(axis=0)
    units = (denominators > 0).sum(axis=0)
    errors: dict[int, float] = {}
    if len(usable := np.flatnonzero(units > 1)):
        sums = resampled_sums(np.hstack([numerators[:, usable], denominators[:, usable]]), seed)
        top, bottom = np.hsplit(sums, 2)
        drawn = bottom > 0
        spread = np.std(top / np.maximum(bottom, 1), axis=0, where=drawn)
        # Resampling n units understates a variance by (n - 1) / n.
        spread *= np.sqrt(units[usable] / (units[usable] - 1))
        errors = dict(zip(usable.tolist(), spread.tolist(), strict=True))
    return [
        Estimate(int(tops[i]), int(bottoms[i]), errors.get(i), int(units[i]))
        for i in range(len(tops))
    ]


def _variance(sample: Estimate, is_rate: bool) -> float | None:
    """On the scale of h, or of the log for a rate; never below that of independent codes.

    The floor matters at 0% and 100%, where every resample agrees however small the sample is.
    """
    value = sample.value
    if sample.error is None or value is None or (is_rate and not value):
        return None
    if is_rate:
        return max((sample.error / value) ** 2, 1 / sample.numerator)
    spread = value * (1 - value)
    return max(sample.error**2 / spread if spread else 0, 1 / sample.denominator)


def compare(sample: Estimate, reference: Estimate, is_rate: bool = False) -> Comparison | None:
    if reference.value is None:
        return None
    result = Comparison(reference.value)
    if sample.value is None or (is_rate and not reference.value):
        return result
    if is_rate:
        ratio = sample.value / reference.value
        result, effect = replace(result, ratio=ratio), math.log(ratio) if ratio else 0
    else:
        effect = cohens_h(sample.value, reference.value)
        z = effect / math.sqrt(1 / sample.denominator + 1 / reference.denominator)
        result = replace(result, h=effect, z=z, p=math.erfc(abs(z) / math.sqrt(2)))
    first, second = _variance(sample, is_rate), _variance(reference, is_rate)
    if first is None or second is None:
        return result
    # Welch's degrees of freedom keep a group of a few dreamers from looking precise.
    freedom = (first + second) ** 2 / (
        first**2 / (sample.units - 1) + second**2 / (reference.units - 1)
    )
    error = math.sqrt(first + second)
    margin = float(stdtrit(freedom, 0.975)) * error
    low, high = effect - margin, effect + margin
    return replace(
        result,
        low=math.exp(low) if is_rate else max(low, -math.pi),
        high=math.exp(high) if is_rate else min(high, math.pi),
        p_resampled=2 * float(stdtr(freedom, -abs(effect) / error)),
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(p_values[index] * (len(p_values) - rank), 1.0))
        adjusted[index] = highest
    return adjusted


def with_holm(results: dict[str, Comparison]) -> dict[str, Comparison]:
    """The comparisons of one sample with one reference, corrected as a family."""
    tested = {key: c.p_resampled for key, c in results.items() if c.p_resampled is not None}
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    return {key: replace(c, p_holm=adjusted.get(key)) for key, c in results.items()}
