"""An evaluation's results. The names of their fields are the keys of the JSON output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from dreamcoder import __version__
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.agreement import Agreement, AmongCoders, agreement, among_coders
from dreamcoder.evaluation.disagreements import Confusion, confusions
from dreamcoder.evaluation.indicators import Indicators, compare_indicators
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.predictions import Predictions
from dreamcoder.evaluation.scores import MAIN, Scores, mean_of_series, score
from dreamcoder.evaluation.significance import SignedRank
from dreamcoder.messages import log, plural
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.scheme.codes import FULL, MERGED


@dataclass
class Scored(Indicators, Scores):
    """The figures of all dreams, or of one series."""

    dreams: int


@dataclass
class Report(Scored):
    scheme: str
    seed: int
    coder: str
    trained_on_included: int
    unmatched: Mapping[str, list[str]]
    empty_predictions: int
    weak_categories: dict[str, float]
    mean_of_series: Scores
    series: dict[str, Scored]
    agreement: dict[str, Agreement]
    confusions: list[Confusion]
    among_coders: dict[str, AmongCoders]
    version: str = __version__
    protocol: str | None = None
    paper_conditions: bool = False
    wilcoxon: dict[str, SignedRank] = field(default_factory=dict)
    paired_by: str | None = None

    def as_json(self) -> dict[str, object]:
        optional = "among_coders", "wilcoxon", "paired_by"
        return {k: v for k, v in msgspec.to_builtins(self).items() if v or k not in optional}

    @property
    def signature(self) -> str:
        parts = [f"dreamcoder {self.version}", self.coder, f"{self.scheme} scheme"]
        parts += [f"{self.dreams:,} dreams", *["the paper's conditions"] * self.paper_conditions]
        if seen := self.trained_on_included:
            parts.append(f"INCLUDES {seen:,} REPORTS THAT THE MODEL WAS TRAINED ON OR CODED FIRST")
        return " | ".join(parts)

    @property
    def weak_line(self) -> str:
        """Empty where the model has no weak category among those that were scored."""
        weak = (f"{CATEGORIES[n].label} (F1 {f1:.0f})" for n, f1 in self.weak_categories.items())
        named = ", ".join(weak)
        return named and f"In its recorded evaluation, this model coded these badly: {named}."


def build_report(coders: Sequence[Predictions], scheme: str, seed: int) -> Report:
    """The first of `coders` is scored."""

    def scored(pairs: Sequence[Pair]) -> Scored:
        parts = vars(score(pairs, scheme, seed)) | vars(compare_indicators(pairs, seed))
        return Scored(**parts, dreams=len(pairs))

    first, everyone = coders[0], [pair for coder in coders for pair in coder.pairs.values()]
    if scheme == FULL and any(MERGED in (p.gold.scheme, p.predicted.scheme) for p in everyone):
        raise DreamcoderError("One side has merged codes only. Use --scheme merged.")
    overall = scored(pairs := list(first.pairs.values()))
    if not any(entry.dreams for entry in overall.scores.values()):
        raise DreamcoderError("The two sides code different categories, so nothing can be scored.")
    if empty := sum(not pair.answered for pair in pairs):
        log.warning(f"Scored as empty: {plural(empty, 'report')} skipped or with unusable output.")
    gold = {name for pair in pairs for name in pair.gold.codes}
    lacking = gold - {name for pair in pairs for name in pair.predicted.codes}
    if labels := [category.label for name, category in CATEGORIES.items() if name in lacking]:
        log.info(f"Not scored, as only GOLD has them: {', '.join(labels)}.")
    groups: dict[str, list[Pair]] = {}
    for pair in pairs:
        groups.setdefault(pair.dream.series, []).append(pair)
    series = {name: scored(own) if len(groups) > 1 else overall for name, own in groups.items()}
    weak = (item for model in first.models for item in model.weak_categories.items())
    return Report(
        **vars(overall),
        scheme=scheme,
        seed=seed,
        coder=first.name,
        trained_on_included=first.trained_on,
        unmatched=first.unmatched,
        empty_predictions=empty,
        weak_categories={name: f1 for name, f1 in weak if MAIN.get(name) in overall.scores},
        mean_of_series=mean_of_series(list(series.values())),
        series=series,
        agreement=agreement(pairs, scheme, seed),
        confusions=confusions(pairs, scheme),
        among_coders=among_coders([c.pairs for c in coders], scheme, seed) if coders[1:] else {},
    )
