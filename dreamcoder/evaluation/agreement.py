"""What journals ask of coders: percent agreement, kappa, ICC, and alpha for three or more."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from dreamcoder.evaluation.disagreements import aligned
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.reliability import alpha, icc, kappa
from dreamcoder.evaluation.scores import MAIN, METRICS, scored_codes, symbols, tallies
from dreamcoder.records import Coding, Dream
from dreamcoder.scheme.categories import CATEGORIES


def _percent_agreement(pairs: Sequence[Pair], metric: str, scheme: str) -> float | None:
    hits, predicted, gold = tallies(pairs, metric, scheme).sum(axis=0).tolist()
    return 200 * hits / (predicted + gold) if predicted + gold else None


def _of_two(pairs: Sequence[Pair], metric: str, scheme: str) -> dict[str, Any] | None:
    if not len(counts := tallies(pairs, metric, scheme)):
        return None
    hits, predicted, gold = counts.T
    category = METRICS[metric].category
    found = filter(None, (symbols(pair, metric, scheme) for pair in pairs))
    codes = [row for sides in found for row in aligned(*sides, category)]
    presence = kappa(list(zip(gold > 0, predicted > 0, strict=True)))
    of_counts = icc(counts[:, 1:])
    return {
        "perfect_agreement": _percent_agreement(pairs, metric, scheme),
        "identical_dreams": 100 * float(np.mean((hits == predicted) & (hits == gold))),
        "icc": of_counts[0],
        "gold_per_dream": float(gold.mean()),
        "predicted_per_dream": float(predicted.mean()),
        "icc_interval": of_counts[1],
        "kappa": kappa(codes)[0] if category.classes else None,
        "presence_agreement": 100 * float(np.mean((gold > 0) == (predicted > 0))),
        "presence_kappa": presence[0],
        "presence_kappa_interval": presence[1],
        "dreams": len(counts),
    }


def agreement(pairs: Sequence[Pair], scheme: str) -> dict[str, dict[str, Any]]:
    """For each category that both sides coded, with full codes beside the merged ones."""
    metrics = [name for name, rule in METRICS.items() if rule.full or name in MAIN.values()]
    return {metric: entry for metric in metrics if (entry := _of_two(pairs, metric, scheme))}


def among_coders(others: Sequence[Mapping[int, Pair]], scheme: str) -> dict[str, dict[str, Any]]:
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
        of_counts = icc(counts[np.isfinite(counts).all(axis=1)])
        result[MAIN[name]] = {
            "coders": counts.shape[1],
            "dreams": len(counts),
            "perfect_agreement": sum(known) / len(known) if known else None,
            "alpha": alpha(counts),
            "presence_alpha": alpha(np.minimum(counts, 1)),
            "icc": of_counts[0],
            "icc_interval": of_counts[1],
        }
    return result
