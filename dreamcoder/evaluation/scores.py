"""Precision, recall and F1 on multisets of codes, pooled and per dream, from 0 to 100."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dreamcoder.analysis.comparison import Floats, resampled_sums
from dreamcoder.evaluation.matching import Pair
from dreamcoder.records import Code, Coding
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, EVENTS, Category
from dreamcoder.scheme.codes import CLASSES, FULL, MERGED, is_human, merge

AVERAGINGS = {"scores": "pooled", "per_dream": "per dream"}
_RATES = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Metric:
    """Two codes of `category` agree where `part` gives the same for both. None isn't scored.

    A `full` metric stands beside the merged scheme's, for dreams with full codes on both sides.
    """

    category: Category
    part: Callable[[Code], str | None]
    full: bool = False


def _class(index: int) -> Callable[[Code], str | None]:
    def part(code: Code) -> str | None:
        if is_human(code.symbol):
            return code.symbol[index]
        # An animal or a creature has a status and an identity only.
        return (code.symbol[0], None, code.symbol[1:], None)[index]

    return part


def whole(code: Code) -> str:
    """The code with its parties. It is the same event whoever is named first in a mutual one."""
    if code.symbol.endswith("="):
        return Code(code.symbol, tuple(sorted(code.parties))).written
    return Code(code.symbol, code.parties[:1]).written if "*" in code.symbol else code.written


def _metrics() -> Iterator[tuple[str, Metric]]:
    yield from ((name, Metric(CHARACTERS, _class(index))) for index, name in enumerate(CLASSES))
    for name, category in CATEGORIES.items():
        if name in EVENTS:
            yield name, Metric(category, lambda code: code.subclass)
            if category.parties:
                yield f"{name}_strict", Metric(category, whole)
        else:
            yield category.noun, Metric(category, whole)
            yield f"{category.noun}_full", Metric(category, whole, full=True)


METRICS = dict(_metrics())
#: The metric that stands for each category.
MAIN = {name: name if name in EVENTS else category.noun for name, category in CATEGORIES.items()}
#: The paper's metrics. Results always have these, and the others where both sides coded them.
PAPER_METRICS = (*CLASSES, CHARACTERS.noun, EMOTIONS.noun)


def scored_codes(coding: Coding, category: Category, scheme: str) -> list[Code]:
    """With joint parties split, and without the objects that a list of body parts may hold."""
    codes = [code for code in coding.single(category.name) if code.symbol in category.symbols]
    if scheme == FULL:
        return codes
    return [Code(merge(c.symbol), tuple(map(merge, c.parties)), c.evidence) for c in codes]


def symbols(pair: Pair, metric: str, scheme: str) -> tuple[list[str], list[str]] | None:
    """What a metric compares, gold then predicted; None where either side didn't code it."""
    rule, sides = METRICS[metric], (pair.gold, pair.predicted)
    if any(rule.category.name not in side.codes for side in sides):
        return None
    if rule.full and (scheme == FULL or any(side.scheme == MERGED for side in sides)):
        return None
    codes = (scored_codes(side, rule.category, FULL if rule.full else scheme) for side in sides)
    gold, predicted = ([p for p in map(rule.part, side) if p is not None] for side in codes)
    return gold, predicted


def tally(pair: Pair, metric: str, scheme: str) -> tuple[int, int, int] | None:
    """Agreements, predicted codes and gold codes."""
    if not (found := symbols(pair, metric, scheme)):
        return None
    gold, predicted = found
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
    bounds = np.percentile(resampled, [2.5, 97.5], axis=0).T.tolist()
    intervals = {f"{name}_interval": pair for name, pair in zip(_RATES, bounds, strict=True)}
    return dict(zip(_RATES, values.tolist(), strict=True)) | intervals


def score(pairs: Sequence[Pair], scheme: str, seed: int) -> dict[str, Any]:
    """`scores` (pooled) and `per_dream`, with 95% intervals from resampling whole dreams."""
    blank = dict.fromkeys(_RATES)
    result: dict[str, Any] = {"dreams": len(pairs), "scores": {}, "per_dream": {}}
    for metric in METRICS:
        counts = tallies(pairs, metric, scheme)
        if not len(counts):
            if metric in PAPER_METRICS:
                result["scores"][metric] = result["per_dream"][metric] = blank
            continue
        each, total = rates(counts), counts.sum(axis=0, keepdims=True)
        drawn = resampled_sums(np.hstack([counts, each]), seed)
        sizes = dict(zip(("agreed", "predicted", "gold"), map(int, total[0]), strict=True))
        # With no code on either side there is nothing to pool, in the sample or in a draw of it.
        some = drawn[drawn[:, :3].any(axis=1), :3]
        pooled = _entry(rates(total)[0], rates(some)) if total.any() else blank
        result["scores"][metric] = pooled | sizes | {"dreams": len(counts)}
        result["per_dream"][metric] = _entry(each.mean(axis=0), drawn[:, 3:] / len(counts))
    return result


def by_series(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    groups: dict[str, list[Pair]] = {}
    for pair in pairs:
        groups.setdefault(pair.dream.series, []).append(pair)
    return groups


def mean_of_series(series: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Each series that was scored for a metric weighs the same, as in the paper."""

    def means(entries: list[dict[str, Any]]) -> dict[str, float | None]:
        scored = [entry for entry in entries if entry["f1"] is not None]
        return {r: sum(e[r] for e in scored) / len(scored) if scored else None for r in _RATES}

    return {
        averaging: {
            metric: means(entries)
            for metric in METRICS
            if (entries := [s[averaging][metric] for s in series if metric in s[averaging]])
        }
        for averaging in AVERAGINGS
    }
