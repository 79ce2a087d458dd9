"""Precision, recall and F1 on multisets of codes, pooled and per dream, from 0 to 100."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.resampling import Interval, interval, resampled_sums
from dreamcoder.records import Code, Coding
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, EVENTS, Category
from dreamcoder.scheme.codes import CLASSES, FULL, MERGED, merge
from dreamcoder.statistics.comparison import Floats


class Score(msgspec.Struct, omit_defaults=True):
    """The rates are None where there is nothing to count. Only a pooled score has the sizes."""

    precision: float | None
    recall: float | None
    f1: float | None
    precision_interval: Interval | None = None
    recall_interval: Interval | None = None
    f1_interval: Interval | None = None
    agreed: int | None = None
    predicted: int | None = None
    gold: int | None = None
    dreams: int | None = None


@dataclass
class Scores:
    """Each metric's score: `scores` are pooled over all codes, `per_dream` means over dreams."""

    scores: dict[str, Score]
    per_dream: dict[str, Score]

    @property
    def averagings(self) -> dict[str, dict[str, Score]]:
        return {"pooled": self.scores, "per dream": self.per_dream}


@dataclass(frozen=True)
class Metric:
    """Two codes of `category` agree where `part` gives the same for both. None isn't scored.

    A `full` metric stands beside the merged scheme's, for dreams with full codes on both sides.
    """

    label: str
    category: Category
    part: Callable[[Code], str | None]
    full: bool = False


def _class(name: str) -> Callable[[Code], str | None]:
    """An animal or a creature has a status and an identity only."""
    return lambda code: getattr(code.character, name) or None


def whole(code: Code) -> str:
    """The code with its parties. It is the same event whoever is named first in a mutual one."""
    if code.symbol.endswith("="):
        return Code(code.symbol, tuple(sorted(code.parties))).written
    return Code(code.symbol, code.parties[:1]).written if "*" in code.symbol else code.written


def _metrics() -> Iterator[tuple[str, Metric]]:
    yield from ((name, Metric(name, CHARACTERS, _class(name))) for name in CLASSES)
    for name, category in CATEGORIES.items():
        noun, label = category.noun, name.replace("_", " ")
        if name in EVENTS:
            yield name, Metric(label, category, lambda code: code.subclass)
            if category.parties:
                yield f"{name}_strict", Metric(f"{label}, strict", category, whole)
        else:
            yield noun, Metric(noun, category, whole)
            yield f"{noun}_full", Metric(f"{noun}, full codes", category, whole, full=True)


METRICS = dict(_metrics())
#: The metric that stands for each category.
MAIN = {name: name if name in EVENTS else category.noun for name, category in CATEGORIES.items()}
#: The paper's metrics. Results always have these, and the others where both sides coded them.
PAPER_METRICS = (*CLASSES, CHARACTERS.noun, EMOTIONS.noun)


def scored_codes(coding: Coding, category: Category, scheme: str) -> list[Code]:
    """With joint parties split."""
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
    shares = [hits / np.maximum(n, 1e-12) for n in (predicted, gold)]
    shares.append(2 * hits / np.maximum(predicted + gold, 1e-12))
    return 100 * np.where(predicted + gold == 0, 1.0, np.array(shares)).T


def score_counts(counts: Floats, seed: int) -> tuple[Score, Score]:
    """The pooled score and that per dream, of each dream's `tally`."""

    def columns(rows: Floats) -> Floats:
        return np.column_stack([rows, rates(rows), np.ones(len(rows))])

    def bounded(values: Floats, resampled: Floats) -> Score:
        return Score(*values.tolist(), *map(interval, resampled.T, values))

    # A dream may have a code that both sides gave, or either alone.
    possible = np.array([[1.0, 1, 1], [0, 1, 0], [0, 0, 1]])
    drawn, total = resampled_sums(columns(counts), columns(possible), seed), counts.sum(axis=0)
    pooled = bounded(rates(total), rates(drawn[:, :3])) if total.any() else Score(None, None, None)
    pooled.agreed, pooled.predicted, pooled.gold, pooled.dreams = *map(int, total), len(counts)
    return pooled, bounded(rates(counts).mean(axis=0), drawn[:, 3:6] / drawn[:, 6:])


def score(pairs: Sequence[Pair], scheme: str, seed: int) -> Scores:
    result = Scores({}, {})
    for metric in METRICS:
        if len(counts := tallies(pairs, metric, scheme)):
            result.scores[metric], result.per_dream[metric] = score_counts(counts, seed)
        elif metric in PAPER_METRICS:
            result.scores[metric] = result.per_dream[metric] = Score(None, None, None)
    return result


def mean_of_series(series: Sequence[Scores]) -> Scores:
    """Each series that was scored for a metric weighs the same, as in the paper."""

    def mean(entries: list[Score]) -> Score:
        scored = [(e.precision, e.recall, e.f1) for e in entries if e.f1 is not None]
        return Score(*np.array(scored).mean(axis=0).tolist()) if scored else Score(None, None, None)

    def means(parts: list[dict[str, Score]]) -> dict[str, Score]:
        return {m: mean(own) for m in METRICS if (own := [p[m] for p in parts if m in p])}

    return Scores(means([s.scores for s in series]), means([s.per_dream for s in series]))
