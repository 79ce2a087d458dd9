"""One group's own figures, and how far they can be trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from dreamcoder.cast.who_is_who import Doubt
from dreamcoder.files.layout.names import has_role
from dreamcoder.messages import listing, log
from dreamcoder.records import Coding
from dreamcoder.scheme.codes import FULL, MERGED
from dreamcoder.statistics.comparison import Basis, Comparison, Estimate
from dreamcoder.statistics.correction import FEWEST_ROWS, Sampled
from dreamcoder.statistics.counts import Counts, count
from dreamcoder.statistics.estimation import Observed, figures
from dreamcoder.statistics.measures import (
    FULL_CODES,
    INDICATORS,
    MEASURES,
    ONE_CHARACTER,
    PLACE,
    TEXT,
    USUAL,
    WORDS,
    Measure,
)
from dreamcoder.statistics.model_error import Known
from dreamcoder.statistics.trend import Trend
from dreamcoder.statistics.weakness import Weakness
from dreamcoder.study.audit import Audit
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.focus import Focus
from dreamcoder.study.grouping import Group

#: A column names dreamers if at least this share of a group's rows repeat another's cell.
_REPEATS = 0.1
_FROM_TEXT = {measure.key for measure in MEASURES if TEXT in measure.needs}


@dataclass
class Summary:
    """`values` lacks what isn't coded. `comparisons` is keyed by "male", "female" or "against".

    `dreamers` is empty where single dreams are the units, and `paired` counts those who are in the
    reference group too. `guessed` has, for each measure, the share that each model coded with no
    one's check, and `weak` why that makes it unfit to report. `sampled` counts the audit's rows,
    and `uncorrected` says why they leave a measure as it was. `reference` is the group that it
    is compared with, and `pool` has the share of reports that --mentions kept. `doubt` is there
    where unexplained names could move family and friends percent.
    """

    group: Group
    scheme: str
    dreamers: list[str]
    dreams: Observed
    values: dict[str, Estimate]
    guessed: dict[str, dict[str, float]]
    weak: dict[str, list[Weakness]] = field(default_factory=dict)
    sampled: int = 0
    uncorrected: dict[str, str] = field(default_factory=dict)
    paired: int = 0
    comparisons: dict[str, Mapping[str, Comparison]] = field(default_factory=dict)
    reference: "Summary | None" = None
    pool: "Summary | None" = None
    doubt: Doubt | None = None
    trends: dict[str, Trend] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        """What the errors take to be independent."""
        return "dreamers" if self.dreamers else "dreams"

    @property
    def corrected(self) -> list[Measure]:
        """The indicators that an audit corrected."""
        every = {m.key: m for m in (*INDICATORS, *ONE_CHARACTER)}.values()
        return [m for m in every if (own := self.values.get(m.key)) and own.correction]

    @property
    def results(self) -> list[Comparison]:
        found = [result for own in self.comparisons.values() for result in own.values()]
        return found + [trend.result for trend in self.trends.values()]

    def reference_title(self, name: str) -> str:
        return self.reference.group.title if self.reference else f"the {name} norms"

    def withheld(self, key: str) -> Basis | None:
        """Why a figure is compared with nothing, if it isn't."""
        return Basis.WEAK if key in self.weak else Basis.NAMES if self.range(key) else None

    def range(self, key: str) -> tuple[float, float] | None:
        """What stands in place of a value that depends on who the unexplained names are."""
        return self.doubt.ranges.get(key) if self.doubt else None

    def shares(self, key: str) -> dict[str, float]:
        """How much of a figure is each model's word alone."""
        return self.guessed[key] if key in self.guessed and not self.values[key].correction else {}

    def reason(self, measure: Measure) -> str:
        """Why a measure has no value, if it hasn't."""
        if estimate := self.values.get(measure.key):
            return "" if estimate.denominator else "nothing to divide by"
        if self.scheme == MERGED and FULL_CODES in measure.needs and "animal" in self.values:
            return "not available: the merged scheme doesn't keep these apart"
        return (
            "no text"
            if TEXT in measure.needs
            else "not coded"
            if self.group.members
            else "no dreams"
        )

    def cautions(self, measure: Measure) -> list[str]:
        """Why a measure's value deserves less trust than the others."""
        found = list(map(str, self.weak.get(measure.key, [])))
        why = self.uncorrected.get(measure.key)
        return [*found, f"not corrected: {why}"] if why else found


class Summariser:
    """Counts every row once, and then makes the Summary of any of the `groups`, or a part."""

    def __init__(
        self,
        corpus: Corpus,
        groups: list[Group],
        audit: Audit | None,
        known: Known,
        focus: Focus | None = None,
    ) -> None:
        self.corpus, self.audit, self.known, self._focus = corpus, audit, known, focus
        self._codings = list(corpus.codings)
        if focus:
            self._codings = [self._focused(*pair) for pair in enumerate(self._codings)]
        if mixed := [group.name for group in groups if self._merge_if_mixed(group.members)]:
            log.info(
                f"Full and merged codes are mixed, so all count as merged, in: {listing(mixed)}."
            )
        self.counts = count(self._codings, corpus.words)
        self._dreamers = corpus.dreamers
        names = ["id", *(name for name in corpus.carried if has_role(name, "series"))]
        self._columns = {n: corpus.values(n) for n in names if not corpus.choice.dreamer_column}

    def _focused(self, index: int, coding: Coding) -> Coding:
        return self._focus.on(coding, self.corpus.rows[index].dream) if self._focus else coding

    def _merge_if_mixed(self, members: list[int]) -> bool:
        """A group with any merged codes, its audit's too, is merged whole."""
        codings, hand = self._codings, self.audit.codings if self.audit else {}
        schemes = {coding.scheme for i in members for coding in (codings[i], hand.get(i)) if coding}
        for index in members if len(schemes) > 1 else ():
            codings[index] = codings[index].merged()
        return len(schemes) > 1

    def of(self, group: Group, measures: Sequence[Measure] = ()) -> Summary:
        """By default with all the `measures` that the study has."""
        measures = measures or ([*ONE_CHARACTER, WORDS] if self._focus else USUAL)
        members, counts = group.members, self.counts.take(group.members)
        scheme = FULL if all(self._codings[i].scheme == FULL for i in members) else MERGED
        names, owners = np.unique(self._owners(members), return_inverse=True)
        if len(names) < 2:
            names, owners = names[:0], np.arange(len(members))
        words = np.array([self.corpus.words[index] for index in members], np.float64)
        dreams = Observed(counts, owners, words, self._sampled(members, scheme), bool(len(names)))
        anywhere = counts.anywhere()
        coded = [measure for measure in measures if anywhere[PLACE[measure.key]]]
        values = figures(dreams.of(coded), coded)
        # Most measures have the same shares, which a thousand groups need hold only once each.
        alike: dict[object, dict[str, float]] = {}
        shares = self._guessed(members, counts).items()
        guessed = {k: alike.setdefault((*own.items(),), own) for k, own in shares if k in values}
        summary = Summary(group, scheme, names.tolist(), dreams, values, guessed)
        reasons = {key: self.known.weaknesses(key, summary.shares(key)) for key in guessed}
        summary.weak = {key: why for key, why in reasons.items() if why}
        if (family := values.get("family")) and not family.correction:
            summary.doubt = self.corpus.who.doubt(members)
        if audit := self.audit:
            summary.sampled = sum(index in audit.codings for index in members)
            summary.uncorrected = {
                key: _why_uncorrected(audit, dreams.sampled, key)
                for key, estimate in values.items()
                if estimate.denominator and not estimate.correction and key not in _FROM_TEXT
                # Codes that are a person's need no audit.
                if summary.sampled or key in guessed
            }
        return summary

    def _guessed(self, members: list[int], counts: Counts) -> dict[str, dict[str, float]]:
        """A share is of the dreams or of what is counted, whichever is larger, so that checking
        the dreams that hold nothing gains nothing.
        """
        places: dict[str, list[int]] = {}
        for place, index in enumerate(members):
            if (row := self.corpus.rows[index]).is_model_guess:
                places.setdefault(row.coder, []).append(place)
        shares: dict[str, dict[str, float]] = {}
        for coder, own in places.items():
            sums = counts.coded, counts.denominators
            parts = [cells[own].sum(axis=0) / cells.sum(axis=0).clip(1) for cells in sums]
            for key, share in zip(PLACE, np.maximum(*parts).tolist(), strict=True):
                if share and key not in _FROM_TEXT:
                    shares.setdefault(key, {})[coder] = share
        return shares

    def _owners(self, members: list[int]) -> list[str]:
        """Within one series, a column such as the id may tell dreamers apart by repeating."""
        if self.corpus.choice.resample == "dreams":
            return [""]
        names = [self._dreamers[index] for index in members]
        if len(set(names)) > 1:
            return names
        numbered = any(self.corpus.rows[index].dream.numbered for index in members)
        for column, cells in self._columns.items():
            own = [cells[index] for index in members]
            if 1 < len(set(own)) <= (1 - _REPEATS) * len(own) and not (column == "id" and numbered):
                self.corpus.tell(f"Values of '{column}' repeat, so each is taken for a dreamer.")
                return [f"{names[0]} {cell}" for cell in own]
        return names

    def _sampled(self, members: list[int], scheme: str) -> Sampled | None:
        if not (audit := self.audit) or not audit.is_random:
            return None
        if not (drawn := {n: index for n, index in enumerate(members) if index in audit.codings}):
            return None
        hand = [self._focused(index, audit.codings[index]) for index in drawn.values()]
        hand = [coding.merged() for coding in hand] if scheme == MERGED else hand
        weights = [audit.weights[index] for index in drawn.values()]
        return Sampled(np.array(list(drawn)), count(hand), weights)


def _why_uncorrected(audit: Audit, sampled: Sampled | None, key: str) -> str:
    if not audit.is_random:
        return "the audit isn't random"
    if sampled is None or len(sampled.indices) < FEWEST_ROWS:
        return f"the audit has under {FEWEST_ROWS} of this group's reports"
    if sampled.counts.coded[:, PLACE[key]].sum() < FEWEST_ROWS:
        return "the audit lacks these codes"
    return "the audit has nothing to divide by"
