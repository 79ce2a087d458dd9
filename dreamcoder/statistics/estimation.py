"""One group's value of every measure, with its error, and corrected where an audit allows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dreamcoder.statistics import comparison
from dreamcoder.statistics.coherence import coherent
from dreamcoder.statistics.comparison import Estimate, Floats, Indices, jackknife
from dreamcoder.statistics.correction import Sampled, correct, unit_sums
from dreamcoder.statistics.counts import Counts
from dreamcoder.statistics.measures import Measure

#: The most cells that are worked on at once, which bounds the memory.
_CELLS = 250_000
_NONE = np.zeros(0)


@dataclass(frozen=True)
class Observed:
    """A group's dreams. `owners` numbers each one's unit from 0: its dreamer, or else itself.

    Only the pulls of a group that is `pairable` are kept, since they take much memory.
    """

    counts: Counts
    owners: Indices
    words: Floats
    sampled: Sampled | None = None
    pairable: bool = True

    def mapped(self, change: Callable[[Counts, Indices], Counts]) -> "Observed":
        """`change` gets the counts of some rows and their indices: all rows, then the audit's."""
        audit = self.sampled
        audit = audit and replace(audit, counts=change(audit.counts, audit.indices))
        return replace(self, counts=change(self.counts, np.arange(len(self.owners))), sampled=audit)

    def of(self, measures: Sequence[Measure]) -> "Observed":
        return self.mapped(lambda counts, _: counts.of(measures))

    def columns(self, index: slice) -> "Observed":
        return self.mapped(lambda counts, _: counts.columns(index))


def figures(dreams: Observed, measures: Sequence[Measure]) -> dict[str, Estimate]:
    """`dreams` has a column for each of `measures`."""
    is_rate, found = [measure.is_rate for measure in measures], list[Estimate]()
    step = _CELLS // (len(dreams.owners) + 1) + 1
    for part in (slice(start, start + step) for start in range(0, len(measures), step)):
        some = estimates(dreams.columns(part), is_rate[part])
        found += some if dreams.pairable else [replace(own, pulls=_NONE) for own in some]
    found = coherent(measures, found)
    return {measure.key: estimate for measure, estimate in zip(measures, found, strict=True)}


def estimates(dreams: Observed, is_rate: Sequence[bool]) -> list[Estimate]:
    counts = dreams.counts
    tops, bottoms = (unit_sums(c, dreams.owners) for c in (counts.numerators, counts.denominators))
    whole = bottoms.sum(axis=0)
    part = np.clip(tops.sum(axis=0), 0, np.where(is_rate, np.inf, whole))
    divisor = np.where(whole, whole, 1)
    pulls, freedom = jackknife((tops - bottoms * (part / divisor)) / divisor, bottoms)
    columns = np.array([part, whole, np.sqrt((pulls**2).sum(axis=0)), freedom]).T.tolist()
    found = [
        Estimate(top, bottom, error if df else None, df, pulls=own)
        for (top, bottom, error, df), own in zip(columns, pulls.T, strict=True)
    ]
    audit = dreams.sampled
    return correct(found, counts, dreams.owners, audit, np.array(is_rate)) if audit else found


def rows_needed(estimate: Estimate, is_rate: bool, margin: float) -> float | None:
    """How many more hand-coded rows would bring the interval within `margin` either way.

    Infinite where coding every report wouldn't, and None where nothing can be said.
    """
    if not (audit := estimate.correction) or not (
        ways := comparison.dispersions(estimate, is_rate)
    ):
        return None
    sizes = np.arange(audit.rows, audit.reports + 1)
    unseen = 1 / sizes - 1 / audit.reports
    left, freedom = audit.dispersion * unseen / (unseen[0] or 1), audit.freedom * sizes / audit.rows
    ways = [[own, (left, np.minimum(freedom, own[1]))] for own, _ in ways]
    low, high = comparison.widest_interval(estimate.value, ways, is_rate)
    enough = np.flatnonzero(high - low <= 2 * margin)
    return int(enough[0]) if len(enough) else math.inf
