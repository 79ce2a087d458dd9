"""Gathering the marks that stand for one and the same code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dreamcoder.coders.pieces import Span
from dreamcoder.coders.tagger.heads import Floats, Mark
from dreamcoder.coders.tagger.layout import LENGTH, Layout, ends_at_anchor
from dreamcoder.coders.tagger.words import PREFIX_WORDS, Words

#: Marks this many words apart, whose probabilities add up to no more than this, are one code.
_REACH, _MOST = 10, 1.2
_TWO_THINGS = re.compile(r"['\u2019]s? |,| (?:and|or|with) ")


@dataclass(frozen=True)
class Candidate:
    """Rival marks for one code, the likeliest first, whose evidence is at `span`."""

    marks: list[Mark]
    span: Span

    @property
    def probability(self) -> float:
        return min(sum(mark.probability for mark in self.marks), 1)

    def mean(self, field: str) -> Floats:
        total = sum(mark.probability for mark in self.marks)
        return np.asarray(sum(getattr(m, field) * (m.probability / total) for m in self.marks))


def candidates(marks: Sequence[Mark], words: Words, layout: Layout) -> Iterator[Candidate]:
    """Marks of one category are rivals if they share their words, or are near and unsure."""
    rest = [(m, _span(m, words, layout)) for m in sorted(marks, key=lambda m: -m.probability)]
    while rest:
        (best, span), others = rest[0], []
        rivals, total = [best], best.probability
        for mark, own in rest[1:]:
            near = abs(mark.word - best.word) <= _REACH and total + mark.probability <= _MOST
            if near or _one_phrase(words.recased, span, own):
                rivals.append(mark)
                total += mark.probability
            else:
                others.append((mark, own))
        rest = others
        yield Candidate(rivals, span)


def _span(mark: Mark, words: Words, layout: Layout) -> Span:
    length = int(mark.shares[layout.slices[mark.category][LENGTH]].argmax())
    other = mark.word - length if ends_at_anchor(mark.category) else mark.word + length
    other = min(max(other, PREFIX_WORDS), len(words.spans) - 1)
    while other != mark.word and not words.recased[words.spans[other][0]].isalnum():
        other += 1 if other < mark.word else -1
    first, last = sorted((mark.word, other))
    return words.spans[first][0], words.spans[last][1]


def _one_phrase(text: str, one: Span, other: Span) -> bool:
    """Whether they overlap. "My sister's baby" holds two people, and so may a list."""
    (_, inner), (start, end) = (one, other) if one[1] < other[1] else (other, one)
    return start < inner and not _TWO_THINGS.search(text, max(inner - 2, 0), end)
