"""What `stats` works out, as the tables, figures and documents read it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dreamcoder.cast.applying import Cast
from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing, log, plural, quietly
from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics import measures
from dreamcoder.statistics.measures import CORE, INDICATORS, MENTIONS, ONE_CHARACTER, Measure
from dreamcoder.statistics.model_error import Known, Model
from dreamcoder.study import grouping
from dreamcoder.study.audit import Audit, match_sample
from dreamcoder.study.cautions import cautions
from dreamcoder.study.choice import Choice
from dreamcoder.study.contrast import AGAINST, FAMILIES, SEXES, against_group, against_norms
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.focus import Focus
from dreamcoder.study.grouping import Group
from dreamcoder.study.summary import Summariser, Summary
from dreamcoder.study.timeline import Timeline
from dreamcoder.study.titles import give_titles
from dreamcoder.study.usable_rows import with_models
from dreamcoder.study.words import Words


@dataclass
class Study:
    """`chosen` are the input's rows that the options chose, the uncoded ones too.

    `sides` are the groups with those that they are compared with. `margin` is the half-width of
    the interval that the user wants from an audit. `focus`, `words` and `timeline` are there for
    --character, --mentions and --trend.
    """

    corpus: Corpus
    chosen: list[CodedDream]
    summaries: list[Summary]
    sides: list[Summary]
    known: Known
    audit: Audit | None
    cautions: list[str]
    margin: float
    focus: Focus | None
    words: Words | None
    timeline: Timeline | None

    @cached_property
    def indicators(self) -> list[Measure]:
        """The eight from characters and emotions, or all where other categories were coded."""
        usual = INDICATORS if any(map(self._has, INDICATORS[len(CORE) :])) else CORE
        share = [replace(MENTIONS, label=f"Dreams with {self.words.briefly}")] if self.words else []
        return share + (ONE_CHARACTER if self.focus else usual)

    @property
    def asked(self) -> list[Measure]:
        """The figures of --character and --mentions."""
        return self.indicators if self.focus else self.indicators[: bool(self.words)]

    @cached_property
    def rates(self) -> list[Measure]:
        return self._in_use(measures.PER_DREAM)

    @cached_property
    def frequencies(self) -> list[Measure]:
        return self._in_use(measures.FREQUENCIES)

    def _in_use(self, own: list[Measure]) -> list[Measure]:
        """Those of characters and emotions, and of the other categories that were coded."""
        return [] if self.focus else [m for m in own if m.needs[0] not in EVENTS or self._has(m)]

    def _has(self, measure: Measure) -> bool:
        return any(measure.key in summary.values for summary in self.summaries)

    @property
    def subjects(self) -> list[Summary]:
        """The groups, but for one that the others are compared with."""
        return [summary for summary in self.summaries if summary.reference] or self.summaries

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

    def weak_for_one(self, summary: Summary) -> set[str]:
        """Which figures of any one character the group's models code too badly to report."""
        known = Known(list(self.known.models.values()), of_one=True)
        coders = Counter(
            row.coder for row in self.rows(summary.group.members) if row.is_model_guess
        )
        shares = {coder: count / len(summary.group.members) for coder, count in coders.items()}
        return {measure.key for measure in ONE_CHARACTER if known.weaknesses(measure.key, shares)}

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
    cast: Cast | None = None,
) -> Study:
    """`sample` is a blind hand-coded draw that corrects the rows. `cast` was applied to them."""
    known = Known(models, of_one=bool(choice.character))
    corpus = Corpus(with_models(rows, known.models), choice)
    words = Words(choice.mentions) if choice.mentions else None
    groups, chosen = grouping.make_groups(corpus)
    others = _references(corpus, groups, words)
    every = list({id(group): group for group in (*groups, *others) if group}.values())
    timeline = Timeline(corpus, groups) if choice.trend else None
    give_titles(corpus, groups, every[len(groups) :], words)
    counted = sorted({index for group in every for index in group.pool or group.members})
    focus = Focus.chosen(corpus, counted, cast or {}) if choice.character else None
    if applied := corpus.who.applied(counted):
        log.info(applied.note)
    audit = None
    if sample is not None:
        own = {index for group in groups for index in group.members}
        audit = match_sample(corpus, every, own, with_models(sample, known.models))

    summariser = Summariser(corpus, every, audit, known, focus)
    sides = {id(group): summariser.of(group) for group in every}
    summaries = [sides[id(group)] for group in groups]
    if words:
        chosen = [row for row in chosen if words.are_in(row.dream.text)]
        _add_pools(list(sides.values()), summariser)
    for summary, other in zip(summaries, others, strict=True):
        if other:
            _compare(summary, sides[id(other)], summariser)
        if timeline:
            timeline.add_trends(summary, known)
    if not (choice.against or focus or choice.norms == "none"):
        against_norms(summaries, corpus, known)
    if not (choice.dreamer_column or choice.resample) and any(s.dreamers for s in sides.values()):
        log.info(
            "Where a group has several dreamers, the result speaks of people like them. If you "
            "mean only these dreamers, or the series aren't people, add --resample dreams."
        )
    both = list(sides.values())
    said = [
        *(focus.cautions(corpus, counted) if focus else ()),
        *cautions(both, corpus, audit, known),
    ]
    return Study(
        corpus, chosen, summaries, both, known, audit, said, margin, focus, words, timeline
    )


def _references(corpus: Corpus, groups: list[Group], words: Words | None) -> list[Group | None]:
    """What each group is compared with. On both sides, only the reports that count are left."""
    name, is_rest = corpus.choice.against, grouping.means_the_rest(corpus, groups)
    other = grouping.reference_group(corpus, groups, name) if name and not is_rest else None
    every = groups if not other or other in groups else [*groups, other]
    if other and all({*group.members} == {*other.members} for group in groups):
        raise DreamcoderError(f"'{other.name}' has the very dreams that were chosen. Name others.")
    grouping.count_once(corpus, every)
    if words:
        words.choose(corpus, every)
    if other:
        found = (corpus.rows[index].dream.series for index in other.pool or other.members)
        series = listing(dict.fromkeys(found))
        log.info(f"Comparing with {plural(len(other.members), 'dream')} of series {series}.")
    if not is_rest:
        return [other] * len(groups)
    rests = grouping.rests(corpus, groups)
    if not any(rest.members for rest in rests):
        raise DreamcoderError("Every dream was chosen, so there is no rest to compare with.")
    grouping.count_once(corpus, rests)
    return [rest if rest.members else None for rest in rests]


def _add_pools(sides: list[Summary], summariser: Summariser) -> None:
    """The share of reports that mention the words is of all that they were looked for in."""
    kept = np.zeros(len(summariser.corpus.rows), int)
    kept[[index for side in sides if side.group.pool for index in side.group.members]] = 1
    summariser.counts.put(MENTIONS, kept.tolist(), summariser.corpus.words)
    for side in sides:
        if pool := side.group.pool:
            side.pool = summariser.of(replace(side.group, members=pool), [MENTIONS])
            side.values |= side.pool.values


def _compare(summary: Summary, reference: Summary, summariser: Summariser) -> None:
    if summary is reference:
        return
    families = [ONE_CHARACTER] if summariser.corpus.choice.character else FAMILIES
    against_group(summary, reference, summariser, families)
    if summary.reference and summary.pool and reference.pool:
        against_group(summary.pool, reference.pool, summariser, [[MENTIONS]])
        shares = summary.pool.comparisons.get(AGAINST, {})
        summary.comparisons[AGAINST] = {**shares, **summary.comparisons[AGAINST]}


def overview(rows: Sequence[CodedDream], models: Sequence[Model] = ()) -> Study | None:
    """Each series' indicators with no comparison, as a coded workbook shows them."""
    if not any(row.coding for row in rows):
        return None
    with quietly():
        return analyse(rows, Choice(norms="none"), models)
