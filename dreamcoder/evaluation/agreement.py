"""What journals ask of coders: percent agreement, kappa, ICC, and alpha for three or more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from dreamcoder.evaluation.disagreements import aligned
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.reliability import alpha, icc, kappa, presence_kappa
from dreamcoder.evaluation.resampling import Interval
from dreamcoder.evaluation.scores import MAIN, METRICS, scored_codes, symbols, tallies
from dreamcoder.records import Coding, Dream
from dreamcoder.scheme.categories import CATEGORIES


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


def _percent_agreement(pairs: Sequence[Pair], metric: str, scheme: str) -> float | None:
    hits, predicted, gold = tallies(pairs, metric, scheme).sum(axis=0).tolist()
    return 200 * hits / (predicted + gold) if predicted + gold else None


def _of_two(pairs: Sequence[Pair], metric: str, scheme: str, seed: int) -> Agreement | None:
    if not len(counts := tallies(pairs, metric, scheme)):
        return None
    hits, predicted, gold = counts.T
    category = METRICS[metric].category
    found = filter(None, (symbols(pair, metric, scheme) for pair in pairs))
    codes = [row for sides in found for row in aligned(*sides, category)]
    return Agreement(
        _percent_agreement(pairs, metric, scheme),
        100 * float(np.mean((hits == predicted) & (hits == gold))),
        kappa(codes) if category.classes else None,
        float(gold.mean()),
        float(predicted.mean()),
        *icc(counts[:, 1:], seed),
        100 * float(np.mean((gold > 0) == (predicted > 0))),
        *presence_kappa(np.minimum(counts[:, 1:], 1), seed),
        len(counts),
    )


def agreement(pairs: Sequence[Pair], scheme: str, seed: int) -> dict[str, Agreement]:
    """For each category that both sides coded, with full codes beside the merged ones."""
    metrics = [name for name, rule in METRICS.items() if rule.full or name in MAIN.values()]
    return {m: entry for m in metrics if (entry := _of_two(pairs, m, scheme, seed))}


def among_coders(
    others: Sequence[Mapping[int, Pair]], scheme: str, seed: int
) -> dict[str, AmongCoders]:
    """Agreement of GOLD's coder and all the `others`, whose pairs are under gold rows' indices."""
    dreams: dict[int, Dream] = {i: pair.dream for pairs in others for i, pair in pairs.items()}
    coders: list[dict[int, Coding]] = [{i: p.gold for pairs in others for i, p in pairs.items()}]
    coders += [{i: pair.predicted for i, pair in pairs.items()} for pairs in others]
    every_two = [
        [Pair(dreams[i], first[i], second[i]) for i in first if i in second]
        for first, second in combinations(coders, 2)
    ]
    result = {}
    for name, category in CATEGORIES.items():
        counts = np.full((len(dreams), len(coders)), np.nan)
        for row, index in enumerate(dreams):
            for column, codings in enumerate(coders):
                if index in codings and name in codings[index].codes:
                    counts[row, column] = len(scored_codes(codings[index], category, scheme))
        counts = counts[np.isfinite(counts).sum(axis=1) > 1]
        counts = counts[:, np.isfinite(counts).any(axis=0)]
        if not counts.size:
            continue
        shares = [_percent_agreement(pairs, MAIN[name], scheme) for pairs in every_two]
        known = [share for share in shares if share is not None]
        result[MAIN[name]] = AmongCoders(
            counts.shape[1],
            len(counts),
            sum(known) / len(known) if known else None,
            alpha(counts),
            alpha(np.minimum(counts, 1)),
            *icc(counts[np.isfinite(counts).all(axis=1)], seed),
        )
    return result
