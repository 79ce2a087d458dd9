"""What analysts report of two coders: agreement, ICC, indicators from both sides, confusions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dreamcoder.analysis.comparison import Floats, cohens_h, resampled_sums
from dreamcoder.analysis.counts import count
from dreamcoder.analysis.measures import CORE, PLACE
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.scores import symbols, tallies
from dreamcoder.scheme.pairing import character_likeness, emotion_likeness, pair_up

NOTHING = "(none)"
DISAGREEMENT_COLUMNS = ("series", "id", "kind", "gold", "predicted", "evidence", "text")
_LIKENESS = {"character": character_likeness, "emotion": emotion_likeness}


def icc(ratings: Floats) -> float | None:
    """ICC(2,1): two-way random effects, absolute agreement, one rater. A row is a dream."""
    dreams, raters = ratings.shape
    if dreams < 2:
        return None
    between = raters * ratings.mean(axis=1).var(ddof=1)
    bias = dreams * ratings.mean(axis=0).var(ddof=1)
    total = ratings.var() * ratings.size
    error = (total - between * (dreams - 1) - bias * (raters - 1)) / ((dreams - 1) * (raters - 1))
    whole = between + (raters - 1) * error + raters * (bias - error) / dreams
    return float((between - error) / whole) if whole > 1e-12 else None


def agreement(pairs: Sequence[Pair], scheme: str) -> dict[str, dict[str, float | None]]:
    result = {}
    for metric in _LIKENESS:
        if len(counts := tallies(pairs, metric, scheme)):
            hits, predicted, gold = counts.T
            codes = float((predicted + gold).sum())
            result[metric] = {
                "perfect_agreement": 200 * float(hits.sum()) / codes if codes else None,
                "identical_dreams": 100 * float(np.mean((hits == predicted) & (hits == gold))),
                "icc": icc(counts[:, 1:]),
                "gold_per_dream": float(gold.mean()),
                "predicted_per_dream": float(predicted.mean()),
            }
    return result


def indicators(pairs: Sequence[Pair], seed: int) -> dict[str, dict[str, Any]]:
    """Each side's value as `stats` would give it, and h for predicted minus gold."""
    sides = count([pair.gold for pair in pairs]), count([pair.predicted for pair in pairs])
    result = {}
    for measure in CORE:
        place = PLACE[measure.key]
        both = sides[0].coded[:, place] & sides[1].coded[:, place]
        rows = np.stack(
            [part[both, place] for side in sides for part in (side.numerators, side.denominators)],
            1,
        )
        sums = rows.sum(axis=0).tolist()
        gold, predicted = (sums[i] / sums[i + 1] if sums[i + 1] else None for i in (0, 2))
        entry: dict[str, Any] = {
            "gold": gold,
            "predicted": predicted,
            "h": None,
            "h_interval": None,
        }
        if gold is not None and predicted is not None:
            drawn = resampled_sums(rows, seed)
            drawn = drawn[(drawn[:, 1::2] > 0).all(axis=1)]
            angles = 2 * np.arcsin(np.sqrt(drawn[:, ::2] / drawn[:, 1::2]))
            entry["h"] = cohens_h(predicted, gold)
            entry["h_interval"] = np.percentile(angles[:, 1] - angles[:, 0], [2.5, 97.5]).tolist()
        result[measure.key] = entry
    return result


def disagreements(pairs: Sequence[Pair], scheme: str) -> Iterator[list[object]]:
    """A row for each code that only one side has, beside the likeliest one of the other side."""
    for pair in pairs:
        for metric, likeness in _LIKENESS.items():
            gold = symbols(pair.gold, metric, scheme)
            predicted = symbols(pair.predicted, metric, scheme)
            if gold is None or predicted is None:
                continue
            missed = list((Counter(gold) - Counter(predicted)).elements())
            extra = list((Counter(predicted) - Counter(gold)).elements())
            partners = pair_up(missed, extra, likeness)
            rows = [
                (g, extra[partners[i]] if i in partners else NOTHING) for i, g in enumerate(missed)
            ]
            rows += [(NOTHING, code) for j, code in enumerate(extra) if j not in partners.values()]
            guess = pair.predicted
            items = guess.single(f"{metric}s")
            for ours, theirs in rows:
                words = [items[i].evidence for i, code in enumerate(predicted) if code == theirs]
                evidence = " / ".join(filter(None, words))
                yield [
                    pair.dream.series,
                    pair.dream.id,
                    metric,
                    ours,
                    theirs,
                    evidence,
                    pair.dream.text,
                ]


def confusions(rows: Sequence[Sequence[object]], most: int = 10) -> list[dict[str, object]]:
    """The commonest rows of `disagreements`, for characters and for emotions."""
    return [
        {"kind": metric, "gold": gold, "predicted": predicted, "times": times}
        for metric in _LIKENESS
        for (gold, predicted), times in Counter(
            (row[3], row[4]) for row in rows if row[2] == metric
        ).most_common(most)
    ]
