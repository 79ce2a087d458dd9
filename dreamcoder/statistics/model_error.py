"""Whether a model's own error could explain a difference between two samples."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.comparison import Comparison, Verdict
from dreamcoder.statistics.measures import FULL_CODES, ONE_CHARACTER, USUAL, Measure
from dreamcoder.statistics.weakness import WEAK_BELOW, Weakness

#: Where less of a figure than this is a weak model's word alone, the figure stands.
_SMALL_SHARE = 0.1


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
    def error_ranges(self) -> Mapping[str, tuple[float, float]]:
        """For each indicator, the lowest and the highest h or log ratio by which it may be off."""


class Known:
    """What is known of the errors of these models, by the name that tables give each.

    A study `of_one` character rests on full codes and on parties throughout, and the errors that
    were measured over all characters don't hold for it.
    """

    def __init__(self, models: Sequence[Model], of_one: bool = False) -> None:
        self._of_one = of_one
        self.models = {model.coder: model for model in models}
        self.ranges = {model.coder: model.error_ranges() for model in models}
        self._weak = {
            (model.coder, measure.key): list(self._weaknesses(model, measure))
            for model in models
            for measure in (ONE_CHARACTER if of_one else USUAL)
        }

    def _weaknesses(self, model: Model, measure: Measure) -> Iterator[Weakness]:
        full = self._of_one or FULL_CODES in measure.needs
        scores = {**model.scores, **(model.full_scores if full else {})}
        for name in filter(CATEGORIES.__contains__, measure.needs):
            found = Weakness(CATEGORIES[name].label, f1 := scores.get(name, 100))
            measured = name in scores or measure.key in self.ranges[model.coder]
            asks_who = measure.asks_who(name) or (self._of_one and CATEGORIES[name].parties == 2)
            if f1 >= WEAK_BELOW and measured and asks_who:
                found = Weakness(f"who takes part in {found.what}", model.strict_scores.get(name))
            if found.f1 is None or found.f1 < WEAK_BELOW:
                yield found

    def weaknesses(self, key: str, shares: Mapping[str, float]) -> list[Weakness]:
        """Why a figure can't be reported, of which each model coded this share unchecked."""
        weak = {coder: own for coder in shares if (own := self._weak.get((coder, key)))}
        if sum(shares[coder] for coder in weak) < _SMALL_SHARE:
            return []
        return list(dict.fromkeys(reason for own in weak.values() for reason in own))

    def judged(
        self, measure: Measure, result: Comparison, sides: Sequence[Mapping[str, float]]
    ) -> Comparison:
        """A difference stands only if its whole interval lies outside what the models could add.

        A model needn't err alike in two groups, so its errors on the two `sides` never cancel.
        """
        signs = zip((1, -1), sides, strict=False)
        shares = [(coder, sign * share) for sign, side in signs for coder, share in side.items()]
        if not shares or not result.has_effect:
            return result
        verdict, low, high = Verdict.UNMEASURED, result.low, result.high
        if not self._of_one and all(
            measure.key in self.ranges.get(coder, ()) for coder, _ in shares
        ):
            ends = [sorted(share * h for h in self.ranges[c][measure.key]) for c, share in shares]
            sums = map(sum, zip(*ends, strict=True))
            least, most = map(math.exp, sums) if measure.is_rate else sums
            beyond = low is not None and high is not None and (low > most or high < least)
            verdict = Verdict.BEYOND if beyond else Verdict.INCONCLUSIVE
            result = replace(result, error_low=least, error_high=most)
        if low is not None and high is not None and low <= (1 if measure.is_rate else 0) <= high:
            verdict = Verdict.NO_DIFFERENCE
        return replace(result, verdict=verdict)
