"""What `stats` works out, as the tables, figures and documents read it."""

from collections.abc import Sequence
from dataclasses import dataclass

from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing, log, plural, quietly
from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics.measures import CORE, INDICATORS, PER_DREAM, Measure
from dreamcoder.statistics.model_error import Known, Model
from dreamcoder.study.audit import Audit, match_sample
from dreamcoder.study.cautions import cautions
from dreamcoder.study.choice import Choice
from dreamcoder.study.contrast import AGAINST, SEXES, against_group, against_norms
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.grouping import count_once, make_groups, reference_group
from dreamcoder.study.summary import Summariser, Summary
from dreamcoder.study.usable_rows import with_models


@dataclass
class Study:
    """`chosen` are the input's rows that the options chose, the uncoded ones too.

    `reference` is the group that the others are compared with, and `sides` are the groups with
    it. `margin` is the half-width of the interval that the user wants from an audit.
    """

    corpus: Corpus
    chosen: list[CodedDream]
    summaries: list[Summary]
    reference: Summary | None
    sides: list[Summary]
    known: Known
    audit: Audit | None
    cautions: list[str]
    margin: float

    @property
    def indicators(self) -> list[Measure]:
        """The eight from characters and emotions, or all where other categories were coded."""
        return INDICATORS if any(map(self._has, INDICATORS[len(CORE) :])) else CORE

    @property
    def rates(self) -> list[Measure]:
        """Characters and emotions per dream, and the other categories that were coded."""
        return [m for m in PER_DREAM if m.needs[0] not in EVENTS or self._has(m)]

    def _has(self, measure: Measure) -> bool:
        return any(measure.key in summary.values for summary in self.summaries)

    @property
    def references(self) -> list[str]:
        used = {name for summary in self.summaries for name in summary.comparisons}
        return [name for name in (*SEXES, AGAINST) if name in used]

    @property
    def counted(self) -> list[int]:
        """The indices of the rows of `sides`."""
        return sorted({index for summary in self.sides for index in summary.group.members})

    def rows(self, indices: list[int]) -> list[CodedDream]:
        return [self.corpus.rows[index] for index in indices]

    def reference_label(self, name: str) -> str:
        return self.reference.group.name if self.reference else f"{name} norms"

    def refuse_over(self, most: int, output: str) -> None:
        if len(self.summaries) > most:
            raise DreamcoderError(
                f"{output} {most} groups, and there are {len(self.summaries):,}. "
                "Choose some with --series or --where, or pool them with --by."
            )


def analyse(
    rows: Sequence[CodedDream],
    choice: Choice,
    models: Sequence[Model] = (),
    sample: Sequence[CodedDream] | None = None,
    margin: float = 0.05,
) -> Study:
    """`sample` is a blind hand-coded draw that corrects the rows."""
    known = Known(models)
    corpus = Corpus(with_models(rows, known.models), choice)
    groups, chosen = make_groups(corpus)
    other = reference_group(corpus, groups, choice.against) if choice.against else None
    corpus.refuse_unused()
    if other:
        if all({*group.members} == {*other.members} for group in groups):
            raise DreamcoderError(
                f"'{other.name}' has the very dreams that were chosen. Name others."
            )
        series = listing(dict.fromkeys(corpus.rows[i].dream.series for i in other.members))
        log.info(f"Comparing with {plural(len(other.members), 'dream')} of series {series}.")
    every = [*groups, other] if other else groups
    count_once(corpus, every)
    audit = None
    if sample is not None:
        own = {index for group in groups for index in group.members}
        audit = match_sample(corpus, every, own, with_models(sample, known.models))

    summariser = Summariser(corpus, every, audit, known)
    reference = summariser.of(other) if other else None
    summaries = list(map(summariser.of, groups))
    if reference:
        against_group(summaries, reference, summariser)
    elif choice.norms != "none":
        against_norms(summaries, corpus, known)
    sides = [*summaries, reference] if reference and other not in groups else summaries
    if not (choice.dreamer_column or choice.resample) and any(side.dreamers for side in sides):
        log.info(
            "Where a group has several dreamers, the result speaks of people like them. If you "
            "mean only these dreamers, or the series aren't people, add --resample dreams."
        )
    said = list(cautions(sides, corpus, audit, known))
    return Study(corpus, chosen, summaries, reference, sides, known, audit, said, margin)


def overview(rows: Sequence[CodedDream], models: Sequence[Model] = ()) -> Study | None:
    """Each series' indicators with no comparison, as a coded workbook shows them."""
    if not any(row.coding for row in rows):
        return None
    with quietly():
        return analyse(rows, Choice(norms="none"), models)
