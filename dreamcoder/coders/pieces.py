"""Cutting a long report at sentences, and joining the codings of its pieces."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from dreamcoder.records import Code, Coding
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.scheme.codes import is_human
from dreamcoder.scheme.pairing import contradict
from dreamcoder.text import without_possessive

Span = tuple[int, int]

#: Room in the window for what a coder adds to a report.
PROMPT_TOKENS = 8

_BREAKS = [
    re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?]+[\"'\u201d\u2019)]*\s+|\n\s*"),
    re.compile(r"[,;:]\s+"),
    re.compile(r"\s+"),
    re.compile(r".{8}", re.DOTALL),
]
_PRONOUNS = frozenset("he him his she her they them their we us our it".split())
_NEWCOMER = frozenset("a an another some other several two three four someone somebody".split())
_DEFINITE = frozenset("the this that these those everyone everybody".split())
_ONE_OF_A_KIND = frozenset("FMXHW")
_UNSPECIFIC = frozenset("KSU")
#: A later piece lacks its context, so its doubtful characters are mostly old ones or none.
_LEAST_SURE_NEWCOMER = 0.25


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
        indices = _met_before(cast, coding.characters)
        involved = {link for code in coding.items for party in code.links for link in party}
        for index, character in enumerate(coding.characters):
            doubtful = number > 0 and (character.confidence or 1) < _LEAST_SURE_NEWCOMER
            if index not in indices and (index in involved or not doubtful):
                indices[index] = len(cast)
                cast.append(character)
        for name, codes in coding.codes.items():
            joined[name] += [code.relinked(cast, indices) for code in codes]
    joined[CHARACTERS.name] = cast
    ratings = [coding.confidence for _, coding in pieces if coding.confidence is not None]
    confidence = math.prod(ratings) if ratings else None
    return Coding({n: tuple(codes) for n, codes in joined.items()}, pieces[0][1].scheme, confidence)


def _met_before(cast: Sequence[Code], characters: Sequence[Code]) -> dict[int, int]:
    """The index in `cast` of each of a piece's characters who is there already."""
    indices, taken = dict[int, int](), set[int]()
    for matches in _same, _may_refer_to:
        for index, new in enumerate(characters):
            free = [i for i in range(len(cast)) if i not in taken or _is_pronoun(new)]
            if index not in indices and (found := [i for i in free if matches(cast[i], new)]):
                indices[index] = found[-1]
                if not _is_pronoun(new):
                    taken.add(found[-1])
    return indices


def _moved(coding: Coding, offset: int) -> Coding:
    return coding.mapped(lambda c: c if c.start is None else replace(c, start=c.start + offset))


def _words(character: Code) -> list[str]:
    return re.findall(r"\w+", without_possessive(character.evidence or ""))


def _is_pronoun(character: Code) -> bool:
    return (character.evidence or "").lower() in _PRONOUNS


def _same(known: Code, new: Code) -> bool:
    """Whether a character of a later piece is one that was met before."""
    old, words = _words(known), _words(new)
    if not old or not words:
        return known.symbol == new.symbol
    if contradict(known.symbol, new.symbol) or new.symbol[0] == "8":
        return False
    if _is_pronoun(new):
        return is_human(known.symbol) == is_human(new.symbol)
    if words[0].lower() in _NEWCOMER:
        return False
    if (
        is_human(new.symbol)
        and known.symbol[2] == new.symbol[2]
        and new.symbol[2] in _ONE_OF_A_KIND
    ):
        return True
    owners = {w[0].lower() for w in (old, words)} & {"my", "his", "her", "their", "your"}
    if len(owners) > 1:
        return False  # My mother is not his mother.
    named = len(words) == 1 and words[0].istitle() and words[0] in old and "s" not in old
    return named or old[-1].lower() == words[-1].lower()


def _may_refer_to(known: Code, new: Code) -> bool:
    """Whether words such as "the fellow" can point back to someone who had other words."""
    words = [word.lower() for word in _words(new)]
    if not words or words[0] not in _DEFINITE or "other" in words or new.symbol[0] == "8":
        return False
    people = is_human(known.symbol) and is_human(new.symbol)
    return people and new.symbol[2] in _UNSPECIFIC and not contradict(known.symbol, new.symbol)
