"""Whether a model's own error could explain a difference between two samples."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.comparison import Comparison
from dreamcoder.statistics.counts import Counts
from dreamcoder.statistics.measures import FULL_CODES, MEASURES, PLACE, Measure

NO_DIFFERENCE = "no clear difference"
INCONCLUSIVE = "inconclusive"
BEYOND = "beyond model error"
UNMEASURED = "error not measured"

#: Below this F1, a model's code is more often wrong than right.
_WEAK_BELOW = 50
#: Where less of a figure than this is a weak model's word alone, the figure stands.
_SMALL_SHARE = 0.1

#: For each indicator, the lowest and the highest h or log ratio by which a model may be off.
ErrorRanges = Mapping[str, tuple[float, float]]


class Model(Protocol):
    """What the statistics need of a model's manifest."""

    @property
    def coder(self) -> str: ...

    @property
    def kind(self) -> str: ...

    @property
    def scores(self) -> Mapping[str, float]: ...

    @property
    def full_scores(self) -> Mapping[str, float]: ...

    @property
    def strict_scores(self) -> Mapping[str, float]: ...

    def error_ranges(self) -> ErrorRanges: ...


class Weakness(NamedTuple):
    """What a model codes badly. With no F1, it isn't known to do better."""

    what: str
    f1: float | None

    @property
    def score(self) -> str:
        return "not measured" if self.f1 is None else f"F1 {self.f1:.0f}"

    def __str__(self) -> str:
        verb = "may code" if self.f1 is None else "codes"
        return f"the model {verb} {self.what} badly ({self.score})"


class Known:
    """What is known of the errors of these models, by the name that tables give each."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.models = {model.coder: model for model in models}
        self.ranges = {model.coder: model.error_ranges() for model in models}
        self._weak = {
            (model.coder, measure.key): list(self._weaknesses(model, measure))
            for model in models
            for measure in MEASURES
        }

    def _weaknesses(self, model: Model, measure: Measure) -> Iterator[Weakness]:
        scores = {**model.scores, **(model.full_scores if FULL_CODES in measure.needs else {})}
        for name in filter(CATEGORIES.__contains__, measure.needs):
            found = Weakness(CATEGORIES[name].label, f1 := scores.get(name, 100))
            measured = name in scores or measure.key in self.ranges[model.coder]
            if f1 >= _WEAK_BELOW and measured and measure.asks_who(name):
                found = Weakness(f"who takes part in {found.what}", model.strict_scores.get(name))
            if found.f1 is None or found.f1 < _WEAK_BELOW:
                yield found

    def weaknesses(self, key: str, shares: Mapping[str, float]) -> list[Weakness]:
        """Why a figure can't be reported, of which each model coded this share unchecked."""
        weak = {coder: own for coder in shares if (own := self._weak.get((coder, key)))}
        if sum(shares[coder] for coder in weak) < _SMALL_SHARE:
            return []
        return list(dict.fromkeys(reason for own in weak.values() for reason in own))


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
    sides: Sequence[Mapping[str, float]],
    known: Mapping[str, ErrorRanges],
) -> Verdict | None:
    """A difference stands only if its whole interval lies outside what the models could add.

    A model needn't err alike in two groups, so its errors on the two sides add up: never cancel.
    """
    shares = [
        (c, sign * s) for sign, side in zip((1, -1), sides, strict=False) for c, s in side.items()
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
