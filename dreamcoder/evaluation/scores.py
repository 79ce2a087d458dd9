"""Precision, recall and F1 on multisets of codes, pooled and per dream, from 0 to 100."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from dreamcoder.analysis.comparison import Floats, resampled_sums
from dreamcoder.evaluation.matching import Pair
from dreamcoder.records import Coding
from dreamcoder.scheme.codes import MERGED, is_human

METRICS = ("status", "gender", "identity", "age", "character", "emotion")
AVERAGINGS = {"scores": "pooled", "per_dream": "per dream"}


def symbols(coding: Coding, metric: str, scheme: str) -> list[str] | None:
    """What a metric compares. An animal or a creature has a status and an identity only."""
    coding = coding.merged() if scheme == MERGED else coding
    if metric == "emotion":
        felt = [code.written for code in coding.single("emotions")]
        return felt if "emotions" in coding.codes else None
    if "characters" not in coding.codes:
        return None
    cast = [character.symbol for character in coding.characters]
    if metric == "character":
        return cast
    if metric == "identity":
        return [code[2] if is_human(code) else code[1:] for code in cast]
    place = METRICS.index(metric)
    return [code[place] for code in cast if place == 0 or is_human(code)]


def tally(pair: Pair, metric: str, scheme: str) -> tuple[int, int, int] | None:
    """Agreements, predicted codes and gold codes; None where either side didn't code it."""
    gold, predicted = symbols(pair.gold, metric, scheme), symbols(pair.predicted, metric, scheme)
    if gold is None or predicted is None:
        return None
    return (Counter(gold) & Counter(predicted)).total(), len(predicted), len(gold)


def tallies(pairs: Sequence[Pair], metric: str, scheme: str) -> Floats:
    found = [counts for pair in pairs if (counts := tally(pair, metric, scheme))]
    return np.array(found, dtype=np.float64).reshape(-1, 3)


def rates(counts: Floats) -> Floats:
    """Precision, recall and F1 for each row. No code on either side is full agreement."""
    hits, predicted, gold = counts.T
    shares = [hits / np.maximum(n, 1) for n in (predicted, gold)]
    shares.append(2 * hits / np.maximum(predicted + gold, 1))
    return 100 * np.where(predicted + gold == 0, 1.0, np.array(shares)).T


def _entry(values: Floats, resampled: Floats) -> dict[str, Any]:
    entry: dict[str, Any] = dict(zip(("precision", "recall", "f1"), values.tolist(), strict=True))
    bounds = np.percentile(resampled, [2.5, 97.5], axis=0).T.tolist()
    return entry | {
        f"{name}_interval": pair for name, pair in zip(list(entry), bounds, strict=True)
    }


def score(pairs: Sequence[Pair], scheme: str, seed: int) -> dict[str, Any]:
    """`scores` (pooled) and `per_dream`, with 95% intervals from resampling whole dreams."""
    blank = dict.fromkeys(("precision", "recall", "f1"))
    result: dict[str, Any] = {"dreams": len(pairs), "scores": {}, "per_dream": {}}
    for metric in METRICS:
        counts = tallies(pairs, metric, scheme)
        if not len(counts):
            result["scores"][metric] = result["per_dream"][metric] = blank
            continue
        each, total = rates(counts), counts.sum(axis=0, keepdims=True)
        drawn = resampled_sums(np.hstack([counts, each]), seed)
        sizes = dict(zip(("agreed", "predicted", "gold"), map(int, total[0]), strict=True))
        # With no code on either side there is nothing to pool.
        pooled = _entry(rates(total)[0], rates(drawn[:, :3])) if total.any() else blank
        result["scores"][metric] = pooled | sizes | {"dreams": len(counts)}
        result["per_dream"][metric] = _entry(each.mean(axis=0), drawn[:, 3:] / len(counts))
    return result


def by_series(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    groups: dict[str, list[Pair]] = {}
    for pair in pairs:
        groups.setdefault(pair.dream.series, []).append(pair)
    return groups


def mean_of_series(series: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Each series weighs the same, as in the paper."""

    def mean(averaging: str, metric: str, part: str) -> float | None:
        found = [value for s in series if (value := s[averaging][metric][part]) is not None]
        return sum(found) / len(found) if found else None

    return {
        averaging: {
            metric: {part: mean(averaging, metric, part) for part in ("precision", "recall", "f1")}
            for metric in METRICS
        }
        for averaging in AVERAGINGS
    }
