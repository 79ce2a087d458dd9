"""Whether a model's own error could explain a difference between two samples."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from dreamcoder.analysis.comparison import Comparison
from dreamcoder.analysis.counts import Counts
from dreamcoder.analysis.measures import PLACE, Measure
from dreamcoder.records import CodedDream

NO_DIFFERENCE = "no clear difference"
INCONCLUSIVE = "inconclusive"
BEYOND = "beyond model error"
UNMEASURED = "error not measured"

#: For each coder and indicator, the lowest and the highest h or log ratio by which it may be off.
ErrorRanges = Mapping[str, Mapping[str, tuple[float, float]]]


class Model(Protocol):
    """What the statistics need of a model's manifest."""

    @property
    def coder(self) -> str: ...

    @property
    def scores(self) -> Mapping[str, float]: ...

    @property
    def weak_categories(self) -> Mapping[str, float]: ...

    def error_ranges(self) -> Mapping[str, tuple[float, float]]: ...


@dataclass(frozen=True)
class Verdict:
    """`low` and `high` bound the h, or the ratio, that the models' errors alone could give."""

    words: str
    low: float | None = None
    high: float | None = None

    @property
    def is_doubt(self) -> bool:
        return self.words in (INCONCLUSIVE, UNMEASURED)


def model_shares(rows: Sequence[CodedDream], counts: Counts) -> dict[str, dict[str, float]]:
    """For each measure, the share of a group that each model coded and nobody checked.

    It is the share of the dreams or of what is counted, whichever is larger, so that checking
    the dreams that hold nothing gains nothing.
    """
    guessed: dict[str, list[int]] = {}
    for index, row in enumerate(rows):
        if row.is_model_guess:
            guessed.setdefault(row.coder, []).append(index)
    shares: dict[str, dict[str, float]] = {key: {} for key in PLACE}
    for coder, own in guessed.items():
        parts = [
            (cells[own].sum(axis=0) / cells.sum(axis=0).clip(1)).tolist()
            for cells in (counts.coded, counts.denominators)
        ]
        for key, share in zip(PLACE, map(max, *parts), strict=True):
            if share:
                shares[key][coder] = share
    return shares


def verdict(
    measure: Measure,
    result: Comparison,
    sides: tuple[Mapping[str, float], Mapping[str, float]],
    known: ErrorRanges,
) -> Verdict | None:
    """A difference stands only if its whole interval lies outside what the models could add.

    A model needn't err alike in two groups, so its errors on the two sides add up: never cancel.
    """
    shares = [
        (c, sign * s) for sign, side in zip((1, -1), sides, strict=True) for c, s in side.items()
    ]
    if not shares or (result.h is None and result.ratio is None):
        return None
    bounds: list[float] = []
    if all(measure.key in known.get(coder, ()) for coder, _ in shares):
        ends = [sorted(share * h for h in known[coder][measure.key]) for coder, share in shares]
        bounds = [math.exp(sum(e)) if measure.is_rate else sum(e) for e in zip(*ends, strict=True)]
    if result.low is None or result.high is None:
        return Verdict(INCONCLUSIVE if bounds else UNMEASURED, *bounds)
    if result.low <= (1 if measure.is_rate else 0) <= result.high:
        return Verdict(NO_DIFFERENCE, *bounds)
    if not bounds:
        return Verdict(UNMEASURED)
    beyond = result.low > bounds[1] or result.high < bounds[0]
    return Verdict(BEYOND if beyond else INCONCLUSIVE, *bounds)
