"""Cutting a long report at sentences, and joining the codings of its pieces."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from dreamcoder.coders.identity import met_before
from dreamcoder.records import Code, Coding
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.scheme.codes import NO_SETTING

Span = tuple[int, int]

#: Room in the window for what a coder adds to a report.
PROMPT_TOKENS = 8

_BREAKS = [
    re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?]+[\"'\u201d\u2019)]*\s+|\n\s*"),
    re.compile(r"[,;:]\s+"),
    re.compile(r"\s+"),
    re.compile(r".{8}", re.DOTALL),
]
#: A later piece lacks its context, so its doubtful characters are mostly old ones or none.
_LEAST_SURE_NEWCOMER = 0.25
#: A place or a thing that goes on into the next piece is still one.
_LASTING = ("settings", "body_parts", "objects")


def cut(text: str, window: int, count: Callable[[str], int]) -> list[Span]:
    """Pieces of like length that cover `text`, each at most `window` tokens by `count`."""
    units = list(_units(text, (0, len(text)), window, count, 0))
    left = sum(size for _, size in units)
    goal = left / math.ceil(left / window) if left else 0
    pieces, start, filled = [], 0, 0
    for (begin, _), size in units:
        if filled and (filled + size > window or (filled + size / 2 > goal and left > window)):
            pieces.append((start, begin))
            left, start, filled = left - filled, begin, 0
        filled += size
    return [*pieces, (start, len(text))]


def _units(
    text: str, span: Span, window: int, count: Callable[[str], int], level: int
) -> Iterator[tuple[Span, int]]:
    """Sentences with their sizes. One that is too long is cut at commas, then between words."""
    ends = [match.end() for match in _BREAKS[level].finditer(text, *span)]
    for part in zip([span[0], *ends], [*ends, span[1]], strict=True):
        size = count(text[slice(*part)])
        if size > window and level + 1 < len(_BREAKS):
            yield from _units(text, part, window, count, level + 1)
        elif part[0] < part[1]:
            yield part, size


def join(pieces: Sequence[tuple[int, Coding]]) -> Coding:
    """One coding from those of the pieces, given with their offsets in the report."""
    cast: list[Code] = []
    joined: dict[str, list[Code]] = {name: [] for name in pieces[0][1].codes}
    for number, (offset, coding) in enumerate(pieces):
        coding = _moved(coding, offset)
        indices = met_before(cast, coding.characters)
        involved = {link for code in coding.items for party in code.links for link in party}
        for index, character in enumerate(coding.characters):
            doubtful = number > 0 and (character.confidence or 1) < _LEAST_SURE_NEWCOMER
            if index not in indices and (index in involved or not doubtful):
                indices[index] = len(cast)
                cast.append(character)
        for name, codes in coding.codes.items():
            earlier = set(map(_mention, joined[name])) if name in _LASTING else set()
            joined[name] += [c.relinked(cast, indices) for c in codes if _mention(c) not in earlier]
    joined = {n: [c for c in own if c.symbol != NO_SETTING] or own for n, own in joined.items()}
    joined[CHARACTERS.name] = cast
    ratings = [coding.confidence for _, coding in pieces if coding.confidence is not None]
    confidence = math.prod(ratings) if ratings else None
    whole = {name: tuple(codes) for name, codes in joined.items()}
    return Coding(whole, pieces[0][1].scheme, confidence).without_doubles()


def _moved(coding: Coding, offset: int) -> Coding:
    return coding.mapped(lambda c: c if c.start is None else replace(c, start=c.start + offset))


def _mention(code: Code) -> tuple[str, str]:
    return code.symbol[:1], (code.evidence or "").lower().rpartition(" ")[2]
