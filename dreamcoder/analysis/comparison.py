"""Comparing two samples: Cohen's h, the customary z, a resampled test, and Holm's correction."""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

RESAMPLES = 2000
NORM_DREAMERS = 100
_DRAWS_AT_ONCE = 2_000_000
_LARGEST_LOG = 700
_FEW_CODES = 5

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Correction:
    """How a value was corrected by `rows` of its `reports` that were also coded by hand.

    `dispersion` is what the draw of those rows adds, with `freedom` degrees of freedom. `worth`
    is how many reports, coded by hand with no model, would be as exact.
    """

    uncorrected: float | None
    rows: int
    reports: int
    dispersion: float
    freedom: float
    worth: float


@dataclass(frozen=True)
class Estimate:
    """A ratio of two sums, with its standard error from resampling `units` dreams or dreamers."""

    numerator: float
    denominator: float
    error: float | None = None
    units: int = 0
    correction: Correction | None = None

    @property
    def value(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None

    @property
    def counts(self) -> tuple[int, int]:
        """The two sums. Corrected ones are estimates, and are rounded."""
        return round(self.numerator), round(self.denominator)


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
        deviations = np.std(top / np.maximum(bottom, 1), axis=0, where=drawn)
        # Resampling n units understates a variance by (n - 1) / n.
        deviations *= np.sqrt(units[usable] / (units[usable] - 1))
        errors = dict(zip(usable.tolist(), deviations.tolist(), strict=True))
    return [
        Estimate(int(tops[i]), int(bottoms[i]), errors.get(i), int(units[i]))
        for i in range(len(tops))
    ]


def spread(value: Any, is_rate: Any) -> Any:
    """The variance of one independent code. A variance divided by it is a dispersion."""
    return value * (1 - value * (1 - is_rate))


def sampling_dispersion(value: Any, error: Any, denominator: Any, is_rate: Any) -> Any:
    """Never below that of independent codes. For a share, it is also the variance of h.

    The floor matters at 0% and 100%, where every resample agrees however small the sample is.
    """
    own = spread(value, is_rate)
    return np.maximum(error**2 * (own > 0) / (own + (own == 0)), 1 / denominator)


def combined(parts: Sequence[tuple[Any, Any]]) -> tuple[Any, Any]:
    """The sum of variances, each given with its degrees of freedom, and Welch's for the sum.

    They keep a group of a few dreamers, or an audit of a few rows, from looking precise.
    """
    total = sum(variance for variance, _ in parts)
    return total, total**2 / sum(variance**2 / freedom for variance, freedom in parts)


def score_interval(value: Any, parts: Sequence[tuple[Any, Any]], is_rate: Any) -> tuple[Any, Any]:
    """Wilson's 95% interval, and its like for a rate: it has a width even at 0% and 100%.

    `parts` are as `dispersions` gives them. Wilson's error shrinks towards 0% and 100%, and a
    model's false finds don't, so the interval also takes in an audit's plain one.
    """
    dispersion, freedom = combined(parts)
    square, own = stdtrit(freedom, 0.975) ** 2, spread(value, is_rate)
    reach = square * dispersion
    margin = np.sqrt(reach * own + reach**2 / 4)
    low, high = ((value + reach / 2 + m) / (1 + reach * (1 - is_rate)) for m in (-margin, margin))
    plain = np.sqrt(square * own * sum(part for part, _ in parts[1:]))
    low, high = np.minimum(low, value - plain), np.maximum(high, value + plain)
    return np.maximum(low, 0), np.minimum(high, np.where(is_rate, np.inf, 1))


def dispersions(sample: Estimate, is_rate: bool) -> list[tuple[float, float]]:
    """That of the dreams or dreamers, then an audit's, each with its degrees of freedom."""
    if sample.error is None or sample.value is None:
        return []
    own = float(sampling_dispersion(sample.value, sample.error, sample.denominator, is_rate))
    audit = sample.correction
    return [(own, sample.units - 1), *([(audit.dispersion, audit.freedom)] if audit else [])]


def value_interval(sample: Estimate, is_rate: bool) -> tuple[float, float] | tuple[None, None]:
    if not (parts := dispersions(sample, is_rate)):
        return None, None
    low, high = score_interval(sample.value, parts, is_rate)
    return float(low), float(high)


def _effect_scale(sample: Estimate, is_rate: bool) -> float:
    """What turns a dispersion into the variance of h, or of a rate's log."""
    value, audit = sample.value or 0, sample.correction
    if is_rate:
        return 1 / value
    rarer = min(sample.numerator, sample.denominator - sample.numerator)
    if rarer >= _FEW_CODES and not (audit and audit.dispersion):
        return 1
    # Near 0% or 100%, h looks surer than a few codes make it. Wilson's interval doesn't.
    variance, freedom = combined(parts := dispersions(sample, False))
    reach = max(abs(cohens_h(end, value)) for end in score_interval(value, parts, False))
    return max(float((reach / stdtrit(freedom, 0.975)) ** 2 / variance), 1)


def _independent(sample: Estimate) -> float:
    """The dispersion if codes were independent, as the customary test takes them to be."""
    return 1 / sample.denominator + (sample.correction.dispersion if sample.correction else 0)


def _paired_variance(
    sides: tuple[Estimate, Estimate], pulls: Floats, is_rate: bool
) -> tuple[float, float]:
    """From each dreamer's pull on one value less that on the other: their own level drops out."""
    values = np.array([side.value for side in sides])
    scales = values if is_rate else np.sqrt(spread(values, False))
    differences = (pulls / np.where(scales, scales, 1)) @ [1, -1]
    dreamers = min(side.units for side in sides)
    least = sum(_independent(side) * _effect_scale(side, is_rate) for side in sides)
    audits = [c.freedom for side in sides if (c := side.correction) and c.dispersion]
    variance = (differences**2).sum() * dreamers / (dreamers - 1)
    return max(variance, least), min([dreamers - 1, *audits])


def compare(
    sample: Estimate, reference: Estimate, is_rate: bool = False, pulls: Floats | None = None
) -> Comparison | None:
    """For a paired test, `pulls` has a row for each dreamer: how far they move each value."""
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
        z = effect / math.sqrt(_independent(sample) + _independent(reference))
        result = replace(result, h=effect, z=z, p=math.erfc(abs(z) / math.sqrt(2)))
    if sample.error is None or reference.error is None or (is_rate and not sample.value):
        return result
    if pulls is None:
        variance, freedom = combined(
            [
                (dispersion * _effect_scale(side, is_rate), freedom)
                for side in (sample, reference)
                for dispersion, freedom in dispersions(side, is_rate)
            ]
        )
    else:
        variance, freedom = _paired_variance((sample, reference), pulls, is_rate)
    error = math.sqrt(variance)
    margin = float(stdtrit(freedom, 0.975)) * error
    low, high = effect - margin, effect + margin
    return replace(
        result,
        low=math.exp(low) if is_rate else max(low, -math.pi),
        high=math.exp(min(high, _LARGEST_LOG)) if is_rate else min(high, math.pi),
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
