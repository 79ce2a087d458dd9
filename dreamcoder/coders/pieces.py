"""Cutting a long report at sentences, and joining the codings of its pieces."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from dreamcoder.records import Character, Coding, Emotion
from dreamcoder.scheme.codes import is_human
from dreamcoder.scheme.pairing import contradict
from dreamcoder.text import without_possessive

Span = tuple[int, int]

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
    cast: list[Character] = []
    emotions: list[Emotion] = []
    for number, (offset, coding) in enumerate(pieces):
        characters = coding.characters or ()
        places = _met_before(cast, characters)
        feeling = {emotion.character for emotion in coding.emotions or ()}
        for index, character in enumerate(characters):
            doubtful = number > 0 and (character.confidence or 1) < _LEAST_SURE_NEWCOMER
            if index not in places and (index in feeling or not doubtful):
                places[index] = len(cast)
                cast.append(replace(character, start=_moved(character.start, offset)))
        for emotion in coding.emotions or ():
            link = None if emotion.character is None else places[emotion.character]
            who = emotion.who if link is None else cast[link].code
            start = _moved(emotion.start, offset)
            emotions.append(replace(emotion, who=who, character=link, start=start))
    ratings = [coding.confidence for _, coding in pieces if coding.confidence is not None]
    confidence = math.prod(ratings) if ratings else None
    return Coding(tuple(cast), tuple(emotions), pieces[0][1].scheme, confidence)


def _met_before(cast: Sequence[Character], characters: Sequence[Character]) -> dict[int, int]:
    """The place in `cast` of each of a piece's characters who is there already."""
    places, taken = dict[int, int](), set[int]()
    for matches in _same, _may_refer_to:
        for index, new in enumerate(characters):
            free = [i for i in range(len(cast)) if i not in taken or _is_pronoun(new)]
            if index not in places and (found := [i for i in free if matches(cast[i], new)]):
                places[index] = found[-1]
                if not _is_pronoun(new):
                    taken.add(found[-1])
    return places


def _moved(start: int | None, offset: int) -> int | None:
    return None if start is None else start + offset


def _words(character: Character) -> list[str]:
    return re.findall(r"\w+", without_possessive(character.evidence or ""))


def _is_pronoun(character: Character) -> bool:
    return (character.evidence or "").lower() in _PRONOUNS


def _same(known: Character, new: Character) -> bool:
    """Whether a character of a later piece is one that was met before."""
    old, words = _words(known), _words(new)
    if not old or not words:
        return known.code == new.code
    if contradict(known.code, new.code) or new.code[0] == "8":
        return False
    if _is_pronoun(new):
        return is_human(known.code) == is_human(new.code)
    if words[0].lower() in _NEWCOMER:
        return False
    if is_human(new.code) and known.code[2] == new.code[2] and new.code[2] in _ONE_OF_A_KIND:
        return True
    owners = {w[0].lower() for w in (old, words)} & {"my", "his", "her", "their", "your"}
    if len(owners) > 1:
        return False  # My mother is not his mother.
    named = len(words) == 1 and words[0].istitle() and words[0] in old and "s" not in old
    return named or old[-1].lower() == words[-1].lower()


def _may_refer_to(known: Character, new: Character) -> bool:
    """Whether words such as "the fellow" can point back to someone who had other words."""
    words = [word.lower() for word in _words(new)]
    if not words or words[0] not in _DEFINITE or "other" in words or new.code[0] == "8":
        return False
    people = is_human(known.code) and is_human(new.code)
    return people and new.code[2] in _UNSPECIFIC and not contradict(known.code, new.code)
