"""The numerator and denominator of every measure, dream by dream."""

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
        return list(self.coded.max(axis=0).tolist())

    def take(self, rows: Sequence[int]) -> "Counts":
        index = np.asarray(rows, dtype=np.intp)
        return Counts(self.numerators[index], self.denominators[index], self.coded[index])

    def of(self, wanted: Sequence[Measure]) -> "Counts":
        """Only the columns of these."""
        index = [PLACE[measure.key] for measure in wanted]
        return Counts(self.numerators[:, index], self.denominators[:, index], self.coded[:, index])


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
    tops = (found @ adds(places, [m.numerator for m in MEASURES])) * coded
    bottoms = (found @ adds(places, [m.denominator for m in MEASURES])) * coded
    if words:
        column = PLACE[WORDS.key]
        tops[:, column] = words
        bottoms[:, column] = coded[:, column] = tops[:, column] > 0
    return Counts(tops, bottoms, coded)
