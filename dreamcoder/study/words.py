"""Choosing the reports that mention a word."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing, log, plural
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.grouping import Group
from dreamcoder.text.dialogue import telling
from dreamcoder.text.letters import blank_markup

_BRIEF = 20


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\u2019", "'")


class Words:
    """Whole words in any letter case. Commas part them, or else spaces; `swim*` has any ending."""

    def __init__(self, typed: Sequence[str]) -> None:
        parts = (re.split("[,;|]" if re.search("[,;|]", own) else r"\s", own) for own in typed)
        self.words = list(
            dict.fromkeys(word.strip() for own in parts for word in own if word.strip())
        )
        if not self.words or not all(re.search(r"\w", word) for word in self.words):
            raise DreamcoderError("--mentions takes words, as in --mentions sea,lake.")
        patterns = (r"\s+".join(map(re.escape, _folded(word).split())) for word in self.words)
        either = "|".join(patterns).replace(r"\*", r"\w*")
        self._pattern = re.compile(rf"(?<!\w)(?:{either})(?!\w)")
        self.are_in = cache(self._are_in)

    def __str__(self) -> str:
        *first, last = (f"'{word}'" for word in self.words)
        return f"{listing(first, 30)} or {last}" if first else last

    @property
    def briefly(self) -> str:
        return str(self) if len(str(self)) <= _BRIEF else "the words"

    def _are_in(self, text: str) -> bool:
        """An interviewer's words don't count."""
        text = blank_markup(text)
        return bool(
            self._pattern.search(_folded(text)) and self._pattern.search(_folded(telling(text)))
        )

    def choose(self, corpus: Corpus, groups: list[Group]) -> None:
        """Each group keeps the reports with the words, and has all that have a text as its pool."""
        for group in groups:
            group.pool = [index for index in group.members if corpus.words[index]]
            group.members = [i for i in group.pool if self.are_in(corpus.rows[i].dream.text)]
        looked = len({index for group in groups for index in group.pool})
        if not (kept := len({index for group in groups for index in group.members})):
            raise DreamcoderError(
                f"None of the {plural(looked, 'chosen report')} mentions {self}. Words are matched "
                "whole: end one with * for any ending."
            )
        log.info(f"Kept the {kept:,} of {plural(looked, 'report')} that mention {self}.")
