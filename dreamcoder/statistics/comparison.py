"""Comparing two samples: Cohen's h, the customary z, a clustered test, and its corrections."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

APART = "the dreams in both groups count in the smaller one only"
LEVEL, FEW_CODES = 0.05, 5
_LARGEST_LOG = 700
_TINY = 1e-7

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
#: Variances, each with its degrees of freedom.
Parts = Sequence[tuple[Any, Any]]


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True, slots=True)
class Estimate:
    """A ratio of two sums, with its standard error and the degrees of freedom of that.

    `pulls` has how far each unit, a dream or a dreamer, moves it.
    """

    numerator: float
    denominator: float
    error: float | None = None
    freedom: float = 0
    correction: Correction | None = None
    pulls: Floats = field(default_factory=lambda: np.zeros(0), compare=False)

    @property
    def value(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None

    @property
    def counts(self) -> tuple[int, int]:
        """The two sums. Corrected ones are estimates, and are rounded."""
        return round(self.numerator), round(self.denominator)


class Basis(StrEnum):
    """How two figures were compared, or why they weren't."""

    PLAIN = ""
    LIKE_LENGTH = "compared at like length"
    NO_LENGTH = "compared as they are, since there are no reports to give their length"
    WEAK = "not compared, as the model codes it badly"
    UNLIKE = "not compared, as too few reports are of like length"
    NAMES = "not compared, as names that no report explains could move it"
    ONE_SIDED = "not compared, as the audit corrects one side only"


class Verdict(StrEnum):
    """Whether a model's own error could explain a difference."""

    NO_DIFFERENCE = "no clear difference"
    INCONCLUSIVE = "inconclusive"
    BEYOND = "beyond model error"
    UNMEASURED = "error not measured"


class Finding(StrEnum):
    """What a reader may conclude. A difference is a maybe until it passes the correction."""

    HIGHER = "higher"
    LOWER = "lower"
    MAYBE_HIGHER = "maybe higher"
    MAYBE_LOWER = "maybe lower"
    MODEL_ERROR = "may be model error"
    UNMEASURED = "error not measured"
    NONE = "no clear difference"
    TOO_FEW = "too few to test"
    NOT_COMPARED = "not compared"


@dataclass(frozen=True, slots=True)
class Comparison:
    """Shares have `h`, `z` and `p`; rates have `ratio`. `low` and `high` bound whichever it is.

    `value` is the reference's. `compared` and `compared_with` are the values that the effect rests
    on: not the plain ones at like length, or where the groups were taken `apart`. `error_low` and
    `error_high` bound the effect that the models' errors alone could give.
    """

    value: float
    h: float | None = None
    ratio: float | None = None
    z: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None
    p_resampled: float | None = None
    p_holm: float | None = None
    p_bh: float | None = None
    compared: float | None = None
    compared_with: float | None = None
    basis: Basis = Basis.PLAIN
    apart: bool = False
    verdict: Verdict | None = None
    error_low: float | None = None
    error_high: float | None = None

    @property
    def has_effect(self) -> bool:
        return self.h is not None or self.ratio is not None

    @property
    def doubted(self) -> bool:
        return self.verdict in (Verdict.INCONCLUSIVE, Verdict.UNMEASURED)

    @property
    def effect(self) -> float:
        """h, or the log of the ratio."""
        return math.log(self.ratio) if self.ratio else self.h or 0

    @property
    def finding(self) -> Finding:
        if self.p_resampled is None:
            refused = self.basis in (Basis.WEAK, Basis.NAMES, Basis.UNLIKE, Basis.ONE_SIDED)
            return Finding.NOT_COMPARED if refused else Finding.TOO_FEW
        if self.p_resampled >= LEVEL:
            return Finding.NONE
        if self.doubted:
            return Finding.UNMEASURED if self.verdict is Verdict.UNMEASURED else Finding.MODEL_ERROR
        if (self.p_bh or 0) < LEVEL:
            return Finding.HIGHER if self.effect > 0 else Finding.LOWER
        return Finding.MAYBE_HIGHER if self.effect > 0 else Finding.MAYBE_LOWER

    @property
    def stands_out(self) -> bool:
        return self.finding in (Finding.HIGHER, Finding.LOWER)

    @property
    def note(self) -> str:
        return "; ".join(filter(None, [self.basis, APART * self.apart]))

    @property
    def adjustment(self) -> str:
        """In a word, how the compared values differ from the plain ones, if they do."""
        ways = ["at like length"] * (self.basis is Basis.LIKE_LENGTH) + ["apart"] * self.apart
        return "" if self.compared is None else ", ".join(ways)


def cohens_h(first: float, second: float) -> float:
    return 2 * math.asin(math.sqrt(first)) - 2 * math.asin(math.sqrt(second))


def jackknife(pulls: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The pulls, scaled so that their squares add up to a variance, and its degrees of freedom.

    A row is a unit, a dream or a dreamer, and `sizes` is what it adds to the denominator. A large
    unit draws the value to itself, and so hides how far off it is. So a pull becomes how far the
    value moves without that unit (CR3), and the degrees of freedom are Bell and McCaffrey's:
    one less than the units if they are equal, and near 1 if one outweighs the rest.
    """
    units = (sizes > 0).sum(axis=0)
    share = sizes / np.maximum(sizes.sum(axis=0), _TINY)
    rest = np.maximum(1 - share, _TINY)
    own = share**2 / rest
    inverse = (share**2).sum(axis=0) + own.sum(axis=0) ** 2 - (own**2).sum(axis=0)
    freedom = (units > 1) / np.maximum(inverse, _TINY)
    return pulls / rest * np.sqrt(1 - 1 / np.maximum(units, 1)), freedom


def spread(value: Any, is_rate: Any) -> Any:
    """The variance of one independent code. A variance divided by it is a dispersion."""
    return value * (1 - value * (1 - is_rate))


def combined(parts: Parts) -> tuple[Any, Any]:
    """The sum of the variances, and Welch's degrees of freedom for it."""
    total = doubt = 0.0
    for variance, freedom in parts:
        total, doubt = total + variance, doubt + variance**2 / freedom
    return total, total**2 / doubt


def score_interval(value: Any, parts: Parts, is_rate: Any) -> tuple[Any, Any]:
    """Wilson's 95% interval, and its like for a rate: it has a width even at 0% and 100%.

    `parts` is one of `dispersions`. Wilson's error shrinks towards 0% and 100%, and a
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


def dispersions(sample: Estimate, is_rate: bool) -> list[Parts]:
    """The dispersion as the dreams or dreamers show it, and as independent codes would have it.

    For a share, it is also the variance of h. The less sure reading counts, since a few units can
    agree by chance. At 0% and 100% they all agree, however few they are. An audit's part follows
    each, which is what that leaves of the whole, so the whole is no surer than it.
    """
    if sample.error is None or sample.value is None:
        return []
    size, audits = sample.denominator, [sample.correction] if sample.correction else []
    shown = sample.error**2 / max(spread(sample.value, is_rate), _TINY)
    clustered = shown if shown * size > _TINY else 1 / size, sample.freedom
    return [
        [(dispersion, df), *((audit.dispersion, min(audit.freedom, df)) for audit in audits)]
        for dispersion, df in (clustered, (1 / size, max(size - 1, sample.freedom)))
    ]


def widest_interval(value: Any, ways: Sequence[Parts], is_rate: Any) -> tuple[Any, Any]:
    lows, highs = zip(*(score_interval(value, parts, is_rate) for parts in ways), strict=True)
    return np.minimum(*lows), np.maximum(*highs)


def value_interval(sample: Estimate, is_rate: bool) -> tuple[float, float] | tuple[None, None]:
    if not (ways := dispersions(sample, is_rate)):
        return None, None
    low, high = widest_interval(sample.value, ways, is_rate)
    return float(low), float(high)


@lru_cache(maxsize=4096)  # The norms come again for every group.
def _effect_variances(sample: Estimate, is_rate: bool) -> list[Parts]:
    """Each of `dispersions`, as variances of h or of a rate's log."""
    value, audit = sample.value or 0, sample.correction
    rarer = min(sample.numerator, sample.denominator - sample.numerator)
    found: list[Parts] = []
    for parts in dispersions(sample, is_rate):
        scale = 1 / value if is_rate else 1
        if not is_rate and (rarer < FEW_CODES or (audit and audit.dispersion)):
            # Near 0% or 100%, h looks surer than a few codes make it. Wilson's interval doesn't.
            variance, freedom = combined(parts)
            reach = max(abs(cohens_h(end, value)) for end in score_interval(value, parts, False))
            scale = max(float((reach / stdtrit(freedom, 0.975)) ** 2 / variance), 1)
        found.append([(dispersion * scale, freedom) for dispersion, freedom in parts])
    return found


def _unpaired(ours: Parts, theirs: Parts) -> tuple[float, float]:
    """A few dreamers who agree by chance don't get the other side's degrees of freedom."""
    units = [ours[0], theirs[0]]
    variance, freedom = combined(units)
    _, if_alike = combined([(1 / (own + 1), own) for _, own in units])
    return combined([(variance, min(freedom, if_alike)), *ours[1:], *theirs[1:]])


def _paired(sides: Sequence[Estimate], places: Indices, is_rate: bool) -> tuple[float, float]:
    """From each dreamer's pull on one value less that on the other: their own level drops out."""
    values = np.array([side.value for side in sides])
    scales = values if is_rate else np.sqrt(spread(values, False))
    ours, theirs = (side.pulls / (scale or 1) for side, scale in zip(sides, scales, strict=True))
    differences = np.bincount(places, np.r_[ours, -theirs])
    audits = [c.freedom for side in sides if (c := side.correction) and c.dispersion]
    return max((differences**2).sum(), _TINY**2), min([*(side.freedom for side in sides), *audits])


def compare(
    sample: Estimate, reference: Estimate, is_rate: bool = False, places: Indices | None = None
) -> Comparison:
    """For a paired test, `places` numbers the sample's dreamers and then the reference's."""
    ours, theirs, sides = sample.value, reference.value, (sample, reference)
    if ours is None or theirs is None or (is_rate and not theirs):
        return Comparison(theirs or 0)
    h = ratio = z = customary = None
    if is_rate:
        effect = math.log(ratio) if (ratio := ours / theirs) else 0
    else:
        effect = h = cohens_h(ours, theirs)
        # The customary test takes codes to be independent.
        audits = sum(side.correction.dispersion for side in sides if side.correction)
        z = effect / math.sqrt(1 / sample.denominator + 1 / reference.denominator + audits)
        customary = math.erfc(abs(z) / math.sqrt(2))
    result = partial(
        Comparison, theirs, h, ratio, z, customary, compared=ours, compared_with=theirs
    )
    if sample.error is None or reference.error is None or (is_rate and not ours):
        return result()
    clustered, independent = zip(*(_effect_variances(s, is_rate) for s in sides), strict=True)
    tests = [
        _unpaired(*clustered) if places is None else _paired(sides, places, is_rate),
        combined([*independent[0], *independent[1]]),
    ]
    margin = max(float(stdtrit(freedom, 0.975)) * variance**0.5 for variance, freedom in tests)
    low, high = effect - margin, effect + margin
    low = math.exp(low) if is_rate else max(low, -math.pi)
    high = math.exp(min(high, _LARGEST_LOG)) if is_rate else min(high, math.pi)
    p = max(2 * float(stdtr(freedom, -abs(effect) / variance**0.5)) for variance, freedom in tests)
    return result(low=low, high=high, p_resampled=p)


def as_family(results: dict[str, Comparison]) -> dict[str, Comparison]:
    """The comparisons, with p corrected by Holm's method and by Benjamini and Hochberg's.

    The libraries that have these take longer to load than a small study takes to count.
    """
    tested = sorted((c.p_resampled, key) for key, c in results.items() if c.p_resampled is not None)
    p, size = np.array([p for p, _ in tested]), len(tested)
    holm = np.maximum.accumulate(p * np.arange(size, 0, -1)).clip(max=1).tolist()
    bh = np.minimum.accumulate((p * size / np.arange(1, size + 1))[::-1])[::-1].tolist()
    return results | {
        key: replace(results[key], p_holm=holm[rank], p_bh=bh[rank])
        for rank, (_, key) in enumerate(tested)
    }
