"""The numerator and denominator of every measure, dream by dream."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dreamcoder.records import Coding
from dreamcoder.statistics import measures
from dreamcoder.statistics.measures import CODED, MEASURES, PLACE, WORDS, Item, Measure, Tally

#: Whole numbers, unless the dreams are weighted.
Cells = NDArray[Any]


@dataclass(frozen=True)
class Counts:
    """A row for each dream and a column for each of MEASURES. What is not coded adds nothing."""

    numerators: Cells
    denominators: Cells
    coded: NDArray[np.bool_]

    def anywhere(self) -> list[bool]:
        """For each measure, whether any dream was coded for it."""
        return list(self.coded.max(axis=0, initial=False).tolist())

    def take(self, rows: Sequence[int]) -> "Counts":
        index = np.asarray(rows, dtype=np.intp)
        return Counts(self.numerators[index], self.denominators[index], self.coded[index])

    def of(self, wanted: Sequence[Measure]) -> "Counts":
        """Only the columns of these."""
        return self.columns([PLACE[measure.key] for measure in wanted])

    def columns(self, index: list[int] | slice) -> "Counts":
        return Counts(self.numerators[:, index], self.denominators[:, index], self.coded[:, index])

    def put(self, measure: Measure, numerators: Sequence[int], words: Sequence[int]) -> None:
        """Fills in a measure that is counted from the reports, where there are any."""
        column = PLACE[measure.key]
        self.numerators[:, column] = numerators
        self.denominators[:, column] = self.coded[:, column] = np.array(words) > 0


def adds(found: Iterable[Item], tallies: Sequence[Tally]) -> Cells:
    """What each item adds to each sum."""
    return np.array([[k in t and t[k](code) for t in tallies] for k, code in found], np.int32)


def count(codings: Sequence[Coding], words: Sequence[int] = ()) -> Counts:
    """`words` has the length of each report, where that is wanted too."""
    needs = list(dict.fromkeys(need for measure in MEASURES for need in measure.needs))
    places: dict[Item, int] = {(CODED, need): place for place, need in enumerate(needs)}
    columns, ends = [], [0]
    for coding in codings:
        columns += [places.setdefault(item, len(places)) for item in measures.items(coding)]
        ends.append(len(columns))
    shape = len(codings), len(places)
    found = csr_array((np.ones(len(columns), np.int32), columns, ends), shape=shape)
    has = dict(zip(needs, found[:, : len(needs)].toarray().T > 0, strict=True))
    coded = np.stack([np.all([has[need] for need in m.needs], axis=0) for m in MEASURES], axis=1)
    # Half the memory, wherever the counts allow.
    kind = np.int16 if max([*words, *np.diff(ends), 0]) < 2**14 else np.int32
    tops, bottoms = (
        (found @ adds(places, tallies)).astype(kind) * coded
        for tallies in ([m.numerator for m in MEASURES], [m.denominator for m in MEASURES])
    )
    counts = Counts(tops, bottoms, coded)
    if words:
        counts.put(WORDS, words, words)
    return counts


def totals(codings: Iterable[Coding], wanted: Sequence[Measure]) -> dict[str, tuple[int, int]]:
    """The two sums of a few measures, with no row for each dream. Quick where many are alike."""
    sums = np.zeros((len(wanted), 2), int)
    tallies = [tally for m in wanted for tally in (m.numerator, m.denominator)]
    for found, times in Counter(tuple(measures.items(coding)) for coding in codings).items():
        coded = [[all((CODED, need) in found for need in m.needs)] for m in wanted]
        sums += times * adds(found, tallies).reshape(-1, *sums.shape).sum(axis=0) * coded
    return {m.key: (part, whole) for m, (part, whole) in zip(wanted, sums.tolist(), strict=True)}
