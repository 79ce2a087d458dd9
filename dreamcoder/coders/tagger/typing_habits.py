"""A report's words as careful prose would have them, whatever the habits of whoever typed it."""

import json
from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

_STOPS = frozenset(".!?")
#: How much likelier, as a logarithm, a word must be with capitals before it is given them.
_CAPITALS_COST = 3.0
#: Capitals tell of names only where they begin some of the words, and less than this share.
_MOST_CAPITALS = 0.7


class Speller:
    """Chooses a word's capitals by how common each spelling is in the tokenizer's vocabulary."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._scores = [score for _, score in json.loads(tokenizer.to_str())["model"]["vocab"]]
        self.usual = lru_cache(maxsize=65_536)(self._usual)

    def _usual(self, word: str) -> str:
        def score(spelling: str) -> float:
            ids = self._tokenizer.encode(spelling, add_special_tokens=False).ids
            return float(sum(self._scores[i] for i in ids) - _CAPITALS_COST * (spelling != word))

        return max(word, word.capitalize(), word.upper(), key=score)

    def plain(self, words: Sequence[str]) -> list[str]:
        """Each word without emphasis, and empty where it only repeats a stop."""
        worded = [word for word in words if word[:1].isalpha()]
        titled = sum(word[0].isupper() for word in worded)
        telling = 0 < titled < _MOST_CAPITALS * len(worded)
        spelt, last, opening = [], ".", True
        for word in words:
            if word in _STOPS:
                word = "" if last in _STOPS else word.replace("!", ".")
            elif word[:1].isalpha():
                stem, mark, ending = word.partition("'")
                if not telling or (len(stem) > 1 and stem.isupper()):
                    stem = self.usual(stem.lower())
                if opening or stem == "i":
                    stem = stem[0].upper() + stem[1:]
                word = stem + mark + (ending.lower() if ending.isupper() else ending)
            spelt.append(word)
            last = word or last
            opening = word in _STOPS or (opening and not word[:1].isalnum())
        return spelt
