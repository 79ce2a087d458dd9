"""Whether a phrase is still in a report, and if not, whether a name or a typo explains that."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher
from enum import IntEnum, auto
from functools import cached_property
from itertools import pairwise

_WORD = re.compile(r"[^\W_]+")
_PLACEHOLDER = re.compile(r"[\[<{*_#]")
#: A word this long may have had two letters wrong. "Mother" is no typo for "brother".
_LONG_WORD = 7
#: Nobody mends this many phrases of a report, where they are also most of its evidence.
_MANY_PHRASES = 5


class Fate(IntEnum):
    FOUND = auto()
    MENDED = auto()
    NAME = auto()
    GONE = auto()


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def occurrences(text: str, words: str) -> Iterator[int]:
    """Where the words begin, each time that they stand whole in the text."""
    start = -1
    while words and (start := text.find(words, start + 1)) >= 0:
        end = start + len(words)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start


def _is_capitalised(word: str) -> bool:
    """As a name or initials are, and a word in a report in capitals is not."""
    return word[0].isupper() and word != "I" and (len(word) < 4 or not word.isupper())


def _is_typo(old: str, new: str) -> bool:
    allowed = 1 + (min(len(old), len(new)) >= _LONG_WORD)
    if abs(len(old) - len(new)) > allowed or len(set(old) ^ set(new)) > 2 * allowed:
        return False
    shared = sum(block.size for block in SequenceMatcher(None, old, new).get_matching_blocks())
    return shared > 1 and max(len(old), len(new)) - shared <= allowed


class Wording:
    """A report's words, whatever stands between them."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _typed(self) -> list[str]:
        return words_of(self._text)

    @cached_property
    def _line(self) -> str:
        return f" {' '.join(self._typed).lower()} "

    def has(self, phrase: str) -> bool:
        for _ in occurrences(self._text, phrase):
            return True
        words = words_of(phrase)
        if len(words) == 1 and words[0].istitle():  # "Will" is not in "we will".
            return words[0] in self._typed or words[0].upper() in self._typed
        return not words or f" {' '.join(words).lower()} " in self._line

    def fates(self, phrases: Mapping[str, bool]) -> dict[str, Fate]:
        """`phrases` says of each whether it stands for one person who may have a name."""
        missing = [phrase for phrase in phrases if not self.has(phrase)]
        few = len(missing) < max(_MANY_PHRASES, len(phrases) / 2)
        explained = {p: self._explain(p, of_one_person=phrases[p], try_typos=few) for p in missing}
        return dict.fromkeys(phrases, Fate.FOUND) | explained

    def has_name(self, vocabulary: Collection[str]) -> bool:
        """Whether it has a placeholder, or a word that `vocabulary` has only with its capital."""
        capitals = (w.lower() for w in self._typed if w[0].isupper() and w not in ("I", "A"))
        return bool(_PLACEHOLDER.search(self._text)) or any(w not in vocabulary for w in capitals)

    def _explain(self, phrase: str, *, of_one_person: bool, try_typos: bool) -> Fate:
        """Why a phrase is missing. A name that was typed small shows by standing for a person."""
        words, present = words_of(phrase), self._line.split()
        missing = [word for word in words if not self.has(word) and word != "s"]
        capitals = list(filter(_is_capitalised, missing))
        if capitals and (capitals == missing or capitals != words[:1]):
            return Fate.NAME
        if try_typos and (
            (len(words) > 1 and "".join(words).lower() in "".join(present))
            or all(_is_mended(word.lower(), present) for word in missing)
        ):
            return Fate.MENDED
        # One word alone, or the last after "my friend". In "my friend" it is not a name.
        bare = [word for word in words if word != "s"]
        named = of_one_person and missing == bare[-1:] and len(bare) != 2
        return Fate.NAME if named else Fate.GONE


def _is_mended(word: str, present: list[str]) -> bool:
    joined = map("".join, pairwise(present))
    return word in joined or any(_is_typo(word, other) for other in present)
