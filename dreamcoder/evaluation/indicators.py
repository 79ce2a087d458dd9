"""The indicators as `stats` would give them from each side's codes, and how far they differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.resampling import Interval, interval, resampled_sums
from dreamcoder.statistics.comparison import Floats
from dreamcoder.statistics.counts import count
from dreamcoder.statistics.measures import CLASS_SHARES, FURTHER, INDICATORS, PLACE, Measure

#: Under this denominator, chance alone moves h too far for it to say much of a coder.
LEAST_DENOMINATOR = 50


@dataclass
class Difference:
    """A measure as each side's codes give it. `h` is that of predicted minus gold."""

    gold: float | None
    predicted: float | None
    gold_denominator: int
    dreams: int
    h: float | None = None
    h_interval: Interval | None = None


@dataclass
class RateDifference(Difference):
    log_ratio: float | None = None
    log_ratio_interval: Interval | None = None


@dataclass
class Indicators:
    """`further_measures` are the rates per dream and the classes, which `stats` tests too."""

    indicators: dict[str, Difference]
    mean_abs_h: float | None
    mean_abs_h_of: list[str]
    further_measures: dict[str, Difference]


def _difference(rows: Floats, is_rate: bool, seed: int) -> Difference:
    """A row has one dream's numerator and denominator in gold, and then in predicted."""

    def errors(sums: Floats) -> Floats:
        tops, bottoms = sums[:, ::2], sums[:, 1::2]
        if is_rate:  # A count of none is taken as a half.
            return np.diff(np.log(np.maximum(tops, 0.5) / bottoms))[:, 0]
        return np.diff(2 * np.arcsin(np.sqrt(np.minimum(tops / bottoms, 1))))[:, 0]

    sums, error, ends = rows.sum(axis=0), None, None
    gold, predicted = (float(sums[i] / sums[i + 1]) if sums[i + 1] else None for i in (0, 2))
    if gold is not None and predicted is not None and (gold or predicted or not is_rate):
        error = float(errors(sums[None])[0])
        ends = interval(errors(resampled_sums(rows, [[1, 1, 0, 1], [0, 1, 1, 1]], seed)), error)
    if is_rate:
        return RateDifference(gold, predicted, int(sums[1]), len(rows), None, None, error, ends)
    return Difference(gold, predicted, int(sums[1]), len(rows), error, ends)


def error_of(entry: Difference) -> tuple[float, float, float] | None:
    """An indicator's h or log of the ratio, with the ends of its interval."""
    error, ends = entry.h, entry.h_interval
    if isinstance(entry, RateDifference):
        error, ends = entry.log_ratio, entry.log_ratio_interval
    return (error, *ends) if error is not None and ends else None


def compare_indicators(pairs: Sequence[Pair], seed: int) -> Indicators:
    """Each indicator over the dreams that both sides coded for it, and the mean size of h."""
    sides = count([pair.gold for pair in pairs]), count([pair.predicted for pair in pairs])
    columns = [part for side in sides for part in (side.numerators, side.denominators)]
    both = sides[0].coded & sides[1].coded

    def compared(measure: Measure) -> Difference:
        index = PLACE[measure.key]
        rows = np.stack([part[both[:, index], index] for part in columns], 1).astype(np.float64)
        return _difference(rows, measure.is_rate, seed)

    entries = {measure.key: compared(measure) for measure in INDICATORS}
    large = {k: e.h for k, e in entries.items() if e.gold_denominator >= LEAST_DENOMINATOR}
    sizes = {key: abs(h) for key, h in large.items() if h is not None}
    mean = sum(sizes.values()) / len(sizes) if sizes else None
    coded = (m for m in (*FURTHER, *CLASS_SHARES) if both[:, PLACE[m.key]].any())
    further = {measure.key: compared(measure) for measure in coded}
    return Indicators(entries, mean, [*sizes], further)
