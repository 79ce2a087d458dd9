"""Change over time: a straight line through the dreams' counts, and a clustered test of it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from dreamcoder.statistics.comparison import (
    FEW_CODES,
    Basis,
    Comparison,
    Floats,
    Indices,
    cohens_h,
    jackknife,
    spread,
)
from dreamcoder.statistics.estimation import Observed

#: One dreamer's dreams are parted into this many runs, since neighbours are alike.
RUNS = 20
_FEWEST_DREAMS, _POINTS = 10, 8


@dataclass(frozen=True)
class Trend:
    """`result` compares the line's end with its start.

    `band` has rows of a time, the line there, and its 95% interval. `points` has rows of a time
    and the value of the dreams around it.
    """

    result: Comparison
    band: Floats
    points: Floats


@dataclass(frozen=True)
class Design:
    """For each dream: its time, the dreamer whose own level is taken out, and its cluster."""

    times: Floats
    levels: Indices
    units: Indices

    @classmethod
    def of(cls, times: Floats, dreamers: Indices, *, by_dreamer: bool) -> "Design":
        """An unknown time is NaN. Where most dreams are their dreamer's only ones, or all of one
        day, the line runs across dreamers.
        """
        known = np.isfinite(times)
        first = np.full(dreamers.max() + 1, np.inf)
        np.fmin.at(first, dreamers, times)
        goes_on = np.bincount(dreamers, times > first[dreamers]) > 0
        within = 2 * goes_on[dreamers[known]].sum() > known.sum()
        units = dreamers if by_dreamer else _runs(times, RUNS)
        return cls(times, dreamers * within, units)


def _runs(times: Floats, runs: int) -> Indices:
    """Numbers about equal runs of consecutive dreams. Those of one day stay together."""
    known = np.sort(times[np.isfinite(times)])
    return np.asarray(np.searchsorted(known, times) * runs // max(len(known), 1))


def _counts(dreams: Observed, column: int, corrected: bool) -> tuple[Floats, Floats, Floats]:
    """Each dream's numerator, denominator and weight.

    With an audit, a sampled dream also carries the model's error for all that it stands for.
    """
    model = dreams.counts
    top, bottom = (c[:, column].astype(np.float64) for c in (model.numerators, model.denominators))
    if not (corrected and (audit := dreams.sampled)):
        return top, bottom, bottom
    drawn, hand = audit.indices, audit.counts
    both = hand.coded[:, column] & model.coded[drawn, column]
    stands_for = np.array(audit.weights) * both
    stands_for *= model.coded[:, column].sum() / stands_for.sum()
    hand_top, hand_bottom = hand.numerators[:, column] * both, hand.denominators[:, column] * both
    value = stands_for @ hand_top / max(stands_for @ hand_bottom, 1e-9)
    its = (top - value * bottom)[drawn] * both
    trust = np.clip((its @ (hand_top - value * hand_bottom) + 1) / (its @ its + 1), 0, 1)
    weights = bottom.copy()
    weights[drawn[both]] = hand_bottom[both]
    top, bottom = trust * top, trust * bottom
    top[drawn] += stands_for * (hand_top - top[drawn])
    bottom[drawn] += stands_for * (hand_bottom - bottom[drawn])
    return top, bottom, weights


def trend(
    dreams: Observed,
    column: int,
    design: Design,
    *,
    is_rate: bool = False,
    at_like_length: bool = False,
    corrected: bool = False,
) -> Trend | None:
    """Weighted least squares within dreamers. None where there is too little to fit a line to."""
    used = np.isfinite(design.times) & dreams.counts.coded[:, column]
    if at_like_length:
        used &= dreams.words > 0
    top, bottom, weights = (own[used] for own in _counts(dreams, column, corrected))
    times, levels, units = design.times[used], design.levels[used], design.units[used]
    part, whole = top.sum(), bottom.sum()
    rarer = min(part, whole if is_rate else whole - part)
    if np.count_nonzero(weights) < _FEWEST_DREAMS or rarer < FEW_CODES:
        return None
    value, weights = part / whole, weights * whole / weights.sum()
    sizes = np.maximum(np.bincount(levels, weights), 1e-9)

    def level(sums: Floats) -> Floats:
        return np.asarray((np.bincount(levels, sums) / sizes)[levels])

    # The slope is that on what the dreamer and the report's length leave of the time.
    centred = times - level(weights * times)
    deviations = top - value * bottom
    deviations -= weights * level(deviations)
    lengths = np.zeros((len(times), 0))
    if at_like_length:
        relative = dreams.words[used] / dreams.words[used].mean()
        lengths = np.stack([own - level(weights * own) for own in (np.log(relative), relative)], 1)
    fit = (
        np.linalg.pinv(lengths.T * weights @ lengths + 1e-6 * np.eye(lengths.shape[1])) @ lengths.T
    )
    left = centred - lengths @ (fit @ (weights * centred))
    if (information := weights @ left**2) < 1e-9:
        return None
    slope = left @ deviations / information
    residuals = deviations - slope * weights * left - weights * (lengths @ (fit @ deviations))

    def errors(pulls: Floats, shares: Floats) -> list[tuple[float, float]]:
        """As the clusters show it, and as independent codes would have it. The less sure counts."""
        own, sizes = (
            np.bincount(units, cells).astype(np.float64) for cells in (pulls / shares.sum(), shares)
        )
        sums, freedom = jackknife(own, sizes)
        independent = (spread(value, is_rate) / shares.sum()) ** 0.5, max(whole - 2, 1)
        return [(max(float(sums @ sums) ** 0.5, 1e-12), max(float(freedom), 1)), independent]

    def margin(ways: list[tuple[float, float]]) -> float:
        return float(max(stdtrit(freedom, 0.975) * error for error, freedom in ways))

    of_slope = errors(left * residuals, weights * left**2)
    own_levels = top - value * bottom - deviations
    reach, level_reach = margin(of_slope), margin(errors(residuals + own_levels, weights))
    middle, grid = weights @ times / whole, np.linspace(times.min(), times.max(), 41)
    limits = (value / 100, np.inf) if is_rate else (0, 1)

    def effect(slope: float) -> float:
        start, end = np.clip(value + slope * (grid[[0, -1]] - middle), *limits).tolist()
        return float(end / start) if is_rate else cohens_h(end, start)

    line, width = value + slope * (grid - middle), np.hypot(level_reach, reach * (grid - middle))
    band = np.column_stack([grid, *np.clip([line, line - width, line + width], *limits)])
    start, end = band[[0, -1], 1].tolist()
    result = Comparison(
        start,
        low=effect(slope - reach),
        high=effect(slope + reach),
        p_resampled=max(2 * float(stdtr(df, -abs(slope) / error)) for error, df in of_slope),
        compared=end,
        compared_with=start,
        basis=Basis.LIKE_LENGTH if at_like_length else Basis.PLAIN,
    )
    result = replace(result, ratio=effect(slope)) if is_rate else replace(result, h=effect(slope))
    bins, around = _runs(times, _POINTS), residuals + weights * (value + slope * (times - middle))
    sums = np.array([np.bincount(bins, own) for own in (weights * times, around, weights)]).T
    points = sums[sums[:, 2] > 0, :2] / sums[sums[:, 2] > 0, 2:]
    points[:, 1] = points[:, 1].clip(0, limits[1])
    return Trend(result, band, points)
