"""What journals ask of coders: percent agreement, kappa, ICC, and alpha for three or more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from dreamcoder.evaluation.disagreements import aligned
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.reliability import alpha, icc, kappa, presence_kappa
from dreamcoder.evaluation.resampling import Interval
from dreamcoder.evaluation.scores import MAIN, METRICS, scored_codes, symbols, tallies
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.comparison import Floats


@dataclass
class Agreement:
    """Of two coders: on the codes, on each dream's count of them, and on whether it has any."""

    perfect_agreement: float | None
    identical_dreams: float
    kappa: float | None
    gold_per_dream: float
    predicted_per_dream: float
    icc: float | None
    icc_interval: Interval | None
    presence_agreement: float
    presence_kappa: float | None
    presence_kappa_interval: Interval | None
    dreams: int


@dataclass
class AmongCoders:
    coders: int
    dreams: int
    perfect_agreement: float | None
    alpha: float | None
    presence_alpha: float | None
    icc: float | None
    icc_interval: Interval | None


def _percent_agreement(counts: Floats) -> float | None:
    hits, predicted, gold = counts.sum(axis=0).tolist()
    return 200 * hits / (predicted + gold) if predicted + gold else None


def agreement(pairs: Sequence[Pair], scheme: str, seed: int) -> dict[str, Agreement]:
    """For each category that both sides coded, with full codes beside the merged ones."""
    result = {}
    for metric, rule in METRICS.items():
        if (rule.full or metric in MAIN.values()) and len(counts := tallies(pairs, metric, scheme)):
            hits, predicted, gold = counts.T
            found = filter(None, (symbols(pair, metric, scheme) for pair in pairs))
            codes = [row for sides in found for row in aligned(*sides, rule.category)]
            result[metric] = Agreement(
                _percent_agreement(counts),
                100 * float(np.mean((hits == predicted) & (hits == gold))),
                kappa(codes) if rule.category.classes else None,
                float(gold.mean()),
                float(predicted.mean()),
                *icc(counts[:, 1:], seed),
                100 * float(np.mean((gold > 0) == (predicted > 0))),
                *presence_kappa(np.minimum(counts[:, 1:], 1), seed),
                len(counts),
            )
    return result


def among_coders(
    others: Sequence[Mapping[int, Pair]], scheme: str, seed: int
) -> dict[str, AmongCoders]:
    """Agreement of GOLD's coder and all the `others`, whose pairs are under gold rows' indices."""
    gold = {i: pair for pairs in others for i, pair in pairs.items()}
    coders = [{i: pair.gold for i, pair in gold.items()}]
    coders += [{i: pair.predicted for i, pair in pairs.items()} for pairs in others]
    every_two = [
        [Pair(gold[i].dream, first[i], second[i]) for i in first if i in second]
        for first, second in combinations(coders, 2)
    ]
    result = {}
    for name, category in CATEGORIES.items():
        each = [
            {i: len(scored_codes(c, category, scheme)) for i, c in own.items() if name in c.codes}
            for own in coders
        ]
        counts = pd.DataFrame(each, dtype=float).T.dropna(thresh=2).dropna(axis=1, how="all")
        if counts.size:
            shares = [_percent_agreement(tallies(two, MAIN[name], scheme)) for two in every_two]
            known = [share for share in shares if share is not None]
            result[MAIN[name]] = AmongCoders(
                len(counts.columns),
                len(counts),
                sum(known) / len(known) if known else None,
                alpha(counts.to_numpy()),
                alpha(counts.clip(upper=1).to_numpy()),
                *icc(counts.dropna().to_numpy(), seed),
            )
    return result
