"""One side of a comparison: a group's dreams, their units, and its own figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dreamcoder.files.layout.names import has_role
from dreamcoder.messages import log
from dreamcoder.records import Coding
from dreamcoder.scheme.codes import FULL, MERGED
from dreamcoder.statistics.coherence import coherent
from dreamcoder.statistics.comparison import Estimate, Floats
from dreamcoder.statistics.correction import FEWEST_ROWS
from dreamcoder.statistics.counts import count
from dreamcoder.statistics.estimation import Observed, Sampled, estimates
from dreamcoder.statistics.measures import MEASURES, PLACE, WORDS, Measure
from dreamcoder.statistics.model_error import model_shares
from dreamcoder.study.grouping import Group
from dreamcoder.study.study import DREAMS, Study, Summary

#: Each measure's estimate, with how far each unit moves it.
Figures = dict[str, tuple[Estimate, Floats]]
#: A column names dreamers if at least this share of a group's rows repeat another's cell.
_REPEATS = 0.1


@dataclass(frozen=True)
class Side:
    """`guessed` has the measures to which a model's unchecked codes add, corrected or not."""

    summary: Summary
    dreams: Observed
    figures: Figures
    guessed: set[str]


def figures(dreams: Observed, measures: Sequence[Measure]) -> Figures:
    """`dreams` has a column for each of `measures`."""
    found, pulls = estimates(dreams, [measure.is_rate for measure in measures])
    pairs = zip(coherent(measures, found), pulls.T, strict=True)
    return {measure.key: pair for measure, pair in zip(measures, pairs, strict=True)}


class Sides:
    """Makes a Side of any group of a study. `codings` has the codes that count for each row."""

    def __init__(self, study: Study, codings: list[Coding]) -> None:
        self.study, self._codings = study, codings
        corpus = study.corpus
        names = [] if study.choice.dreamer_column else corpus.columns
        self._columns = {
            name: corpus.values(name)
            for name in names
            if name == "id" or (name != "series" and has_role(name, "series"))
        }
        self._said: set[str] = set()

    def of(self, group: Group) -> Side:
        study, members = self.study, group.members
        counts = study.counts.take(members)
        scheme = FULL if all(self._codings[i].scheme == FULL for i in members) else MERGED
        names, owners = np.unique(self._dreamers(members), return_inverse=True)
        if len(names) < 2:
            names, owners = names[:0], np.arange(len(members))
        words = np.array([study.corpus.words[index] for index in members], np.float64)
        dreams = Observed(counts, owners, words, self._sampled(members, scheme))
        coded = [m for m, own in zip(MEASURES, counts.anywhere(), strict=True) if own]
        found = figures(dreams.mapped(lambda own, _: own.of(coded)), coded)
        values = {key: found[key][0] if key in found else None for key in PLACE}

        shares = model_shares(study.rows(members), counts)
        shares[WORDS.key] = {}
        guessed = {key for key, own in shares.items() if own}
        shares |= {key: {} for key, (estimate, _) in found.items() if estimate.correction}
        weak = {key: why for key in guessed if (why := study.known.weaknesses(key, shares[key]))}
        summary = Summary(group, scheme, names.tolist(), values, shares, weak)
        if audit := study.audit:
            summary.sampled = sum(index in audit.codings for index in members)
            summary.uncorrected = {
                key: self._why_uncorrected(dreams.sampled, key)
                for key, (estimate, _) in found.items()
                if estimate.denominator and not estimate.correction and key != WORDS.key
                # Codes that are a person's need no audit.
                if summary.sampled or key in guessed
            }
        return Side(summary, dreams, found, guessed)

    def _dreamers(self, members: list[int]) -> list[str]:
        """Within one series, a column such as the id may tell dreamers apart by repeating."""
        if self.study.choice.resample == DREAMS:
            return [""]
        names = [self.study.dreamers[index] for index in members]
        if len(set(names)) > 1:
            return names
        numbered = any(row.dream.numbered for row in self.study.rows(members))
        for column, cells in self._columns.items():
            own = [cells[index] for index in members]
            if 1 < len(set(own)) <= (1 - _REPEATS) * len(own) and not (column == "id" and numbered):
                if column not in self._said:
                    self._said.add(column)
                    log.info(f"Values of '{column}' repeat, so each is taken for a dreamer.")
                return [f"{names[0]} {cell}" for cell in own]
        return names

    def _sampled(self, members: list[int], scheme: str) -> Sampled | None:
        if not (audit := self.study.audit) or not audit.is_random:
            return None
        if not (drawn := {n: index for n, index in enumerate(members) if index in audit.codings}):
            return None
        hand = [audit.codings[index] for index in drawn.values()]
        hand = [coding.merged() for coding in hand] if scheme == MERGED else hand
        weights = [audit.weights[index] for index in drawn.values()]
        return Sampled(np.array(list(drawn)), count(hand), weights)

    def _why_uncorrected(self, sampled: Sampled | None, key: str) -> str:
        if self.study.audit and not self.study.audit.is_random:
            return "the audit isn't random"
        if sampled is None or len(sampled.indices) < FEWEST_ROWS:
            return f"the audit has under {FEWEST_ROWS} of this group's reports"
        if sampled.counts.coded[:, PLACE[key]].sum() < FEWEST_ROWS:
            return "the audit lacks these codes"
        return "the audit has nothing to divide by"
