"""Making an audit's corrected figures agree with each other.

Each is corrected with its own weight on the model, so shares may not add up, and a part may pass
its whole. They are moved to the nearest figures that some set of codes would really give.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.comparison import Estimate, Floats, spread
from dreamcoder.statistics.counts import adds
from dreamcoder.statistics.measures import MEASURES, OCCURS, PLACE, Counted, Measure

#: The share by which a denominator may move for the price of moving a value by its error.
_GIVE = 0.2


@cache
def _steps() -> Floats:
    """What any one code adds to the two sums of each measure, alone or as a dream's first."""
    tallies = [m.numerator for m in MEASURES] + [m.denominator for m in MEASURES]
    codes = {}
    for name, category in CATEGORIES.items():
        sides = product((False, True), repeat=category.parties)
        possible = [(name, Counted(s, *own)) for own, s in product(sides, category.symbols)]
        codes[name] = np.unique(adds(possible, tallies), axis=0)
    firsts = [
        adds([(OCCURS, frozenset(kinds))], tallies) + sum(own)
        for kinds in (m.needs for m in MEASURES if OCCURS in m.numerator)
        for own in product(*(codes[kind] for kind in kinds))
    ]
    return np.vstack([*codes.values(), *firsts]).astype(np.float64).reshape(-1, 2, len(MEASURES))


def coherent(measures: Sequence[Measure], found: Sequence[Estimate]) -> list[Estimate]:
    """Figures that count the same reports are fitted together. The surer ones move least."""
    result, families = list(found), dict[int, dict[int, float]]()
    for index, estimate in enumerate(found):
        if (audit := estimate.correction) and estimate.denominator:
            families.setdefault(audit.reports, {})[index] = audit.dispersion
    for family in families.values():
        if any(family.values()):
            own = [measures[i] for i in family], [found[i] for i in family], [*family.values()]
            for index, (top, bottom) in zip(family, _fitted(*own).tolist(), strict=True):
                result[index] = replace(found[index], numerator=top, denominator=bottom)
    return result


def _fitted(measures: list[Measure], found: list[Estimate], dispersions: list[float]) -> Floats:
    """Least squares over how often each step is taken. The number of dreams is known, and stays."""
    from scipy.optimize import nnls

    part, whole = np.array([(e.numerator, e.denominator) for e in found]).T
    is_rate, of_dreams = np.array([(m.is_rate, m.is_per_dream) for m in measures]).T
    tops, bottoms = _steps()[..., [PLACE[m.key] for m in measures]].transpose(1, 0, 2)
    softened = (part + 0.5) / (whole + 1)
    error = np.sqrt(np.array(dispersions) * spread(softened, is_rate)) * whole + 1e-3
    terms = np.hstack([(tops - bottoms * (part / whole)) / error, bottoms / (_GIVE * whole)])
    wanted = np.r_[of_dreams * part / error, ~of_dreams / _GIVE]
    times, _ = nnls(terms.T, wanted)
    top, bottom = times @ tops, np.where(of_dreams, whole, times @ bottoms)
    return np.stack([np.where(is_rate, top, np.minimum(top, bottom)), bottom], axis=1)
