"""The codes that only one side has, each beside its likeliest counterpart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.scores import MAIN, scored_codes, whole
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, Category
from dreamcoder.scheme.pairing import character_likeness, emotion_likeness, pair_up

NOTHING = "(none)"
_LIKENESS = {CHARACTERS: character_likeness, EMOTIONS: emotion_likeness}


class Disagreement(NamedTuple):
    series: str
    id: str
    kind: str
    gold: str
    predicted: str
    evidence: str
    text: str


@dataclass
class Confusion:
    kind: str
    gold: str
    predicted: str
    times: int


def _shared(first: str, second: str) -> int:
    return 1 + sum(a == b for a, b in zip(first.split(), second.split(), strict=False))


def aligned(gold: list[str], predicted: list[str], category: Category) -> list[tuple[str, str]]:
    """Each code of a dream beside the same one, or else the likeliest, or else NOTHING."""
    ours, theirs = Counter(gold), Counter(predicted)
    missed, extra = list((ours - theirs).elements()), list((theirs - ours).elements())
    partners = pair_up(missed, extra, _LIKENESS.get(category, _shared))
    rows = [(code, code) for code in (ours & theirs).elements()]
    rows += [(c, extra[partners[i]] if i in partners else NOTHING) for i, c in enumerate(missed)]
    return rows + [(NOTHING, code) for j, code in enumerate(extra) if j not in partners.values()]


def disagreements(pairs: Sequence[Pair], scheme: str) -> Iterator[Disagreement]:
    """In whole codes: an event differs if its parties or its sign do."""
    for pair in pairs:
        dream, sides = pair.dream, (pair.gold, pair.predicted)
        for name, category in CATEGORIES.items():
            if any(name not in side.codes for side in sides):
                continue
            gold, predicted = (scored_codes(side, category, scheme) for side in sides)
            for ours, theirs in aligned([*map(whole, gold)], [*map(whole, predicted)], category):
                if ours != theirs:
                    words = (c.evidence for c in predicted if c.evidence and whole(c) == theirs)
                    cells = MAIN[name], ours, theirs, " / ".join(words)
                    yield Disagreement(dream.series, dream.id, *cells, dream.text)


def confusions(pairs: Sequence[Pair], scheme: str, most: int = 10) -> list[Confusion]:
    """The commonest disagreements of each category."""
    found = {kind: Counter[tuple[str, str]]() for kind in MAIN.values()}
    for row in disagreements(pairs, scheme):
        found[row.kind][row.gold, row.predicted] += 1
    return [Confusion(k, *codes, n) for k in found for codes, n in found[k].most_common(most)]
