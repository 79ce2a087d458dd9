"""Where a phrase stands in a report."""

import re
import unicodedata
from functools import cached_property

from dreamcoder.text.letters import blank_markup, search_key


class SpanFinder:
    """Finds the model's spelling of a phrase in the report's own characters."""

    def __init__(self, text: str) -> None:
        self._text = blank_markup(text)

    @cached_property
    def _index(self) -> tuple[str, list[int]]:
        keys = [c.lower() if c.isascii() and c.isalnum() else search_key(c) for c in self._text]
        return "".join(keys), [place for place, key in enumerate(keys) for _ in key]

    def spans(self, phrase: str) -> list[tuple[int, int]]:
        """The start and end of each occurrence of `phrase` as whole words."""
        key = search_key(phrase)
        haystack, places = self._index
        found = []
        for match in re.finditer(f"(?={key})", haystack) if key else ():
            start, end = places[match.start()], places[match.start() + len(key) - 1] + 1
            # Letters that the model cannot spell (ø, ß) belong to the word that they touch.
            while start and self._unspellable(start - 1):
                start -= 1
            while end < len(self._text) and self._unspellable(end):
                end += 1
            beside = self._text[max(start - 1, 0) : start] + self._text[end : end + 1]
            if not any(map(str.isalnum, beside)):
                found.append((start, end))
        return found

    def _unspellable(self, place: int) -> bool:
        char = self._text[place]
        return bool(unicodedata.combining(char)) or (char.isalpha() and not search_key(char))
