"""Telling a dream report from an answer with no dream, and from another language.

A small network, which research/screening.py trains, reads each five words in a row and keeps
the strongest signs that it finds anywhere: one phrase of a dream outweighs any number of denials.
"""

import re
import unicodedata
import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreamcoder.text.dialogue import telling
from dreamcoder.text.letters import blank_markup

NO_WORDS = "no words"
NO_RECALL = "no recall"
NOT_ENGLISH = "not English"

WEIGHTS = Path(__file__).parents[1] / "weights" / "screening" / "network.npz"
#: An answer of more words is taken for a report, unread.
LONGEST = 80
WINDOW = 5
SPELLINGS = 4096

_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_WITHIN_WORD = re.compile("['`\u2018\u2019\u0300-\u036f]")
_PLACEHOLDER = re.compile(r"\[[^\[\]]{,40}\]|<[^<>]{,40}>|\{[^{}]{,40}\}|#[\w/]+[!?]?")


def words_of(text: str) -> list[str]:
    """The words without case, accents or apostrophes, and 0 for any number."""
    text = _WITHIN_WORD.sub("", unicodedata.normalize("NFKD", text.replace("\u00b4", "")))
    return ["0" if word.isdigit() else word for word in _WORD.findall(text.casefold())]


def spelling(word: str) -> list[int]:
    """A number for each three letters in a row, by which a misspelt word is known."""
    marked = f"<{word[:20]}>"
    return [zlib.crc32(marked[i : i + 3].encode()) % SPELLINGS for i in range(len(marked) - 2)]


class Network:
    def __init__(self, path: Path) -> None:
        with np.load(path) as saved:
            self._weights = dict(saved)
        known = self._weights["vocabulary"].tobytes().decode().split()
        self.rows = {word: row for row, word in enumerate(known, 1)}
        self.threshold = float(self._weights["threshold"])
        self._edge = [np.zeros_like(self._look_up("a"))] * (WINDOW // 2)
        self._vector = lru_cache(50_000)(self._look_up)

    def _look_up(self, word: str) -> NDArray[np.float32]:
        w = self._weights
        vector = w["words"][self.rows.get(word, 0)] + w["spellings"][spelling(word)].mean(0)
        return np.asarray(vector * w["scale"], np.float32)

    def log_odds(self, words: list[str]) -> tuple[float, float]:
        """That the words tell no dream, and that they are then no answer to the question."""
        w = self._weights
        vectors = np.array([*self._edge, *map(self._vector, words), *self._edge])
        windows = np.concatenate([vectors[i : i + len(words)] for i in range(WINDOW)], axis=1)
        signs = np.maximum((windows @ w["signs"]).max(0) + w["signs_bias"], 0)
        no_dream, no_answer = signs @ w["verdict"] + w["verdict_bias"]
        return float(no_dream), float(no_answer)


@cache
def _network() -> Network:
    return Network(WEIGHTS)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def no_report(text: str) -> str | None:
    """Why a cell holds no report, if it doesn't."""
    text = blank_markup(text).strip().strip("'\"")
    if not _LETTER.search(text) or _PLACEHOLDER.fullmatch(text):
        return NO_WORDS
    if len(text.split(maxsplit=LONGEST)) > LONGEST:
        return None
    words = words_of(text)[: 2 * LONGEST]
    if 2 * sum(map(str.isascii, words)) <= len(words):  # Another alphabet.
        return None
    no_dream, no_answer = _network().log_odds(words)
    if no_dream < _network().threshold:
        return None
    return NO_WORDS if no_answer > 0 else NO_RECALL


def is_english(text: str) -> bool:
    """False only on strong signs: a few English words are easily taken for another language."""
    text = " ".join(blank_markup(text).split(maxsplit=LONGEST)[:LONGEST]).lower()
    words = [word for word in words_of(text) if word != "0"]
    if 2 * sum(map(str.isascii, words)) < len(words):
        return False
    # Most reports are settled by the network's vocabulary, at a tenth of the identifier's cost.
    if len(words) < 2 or sum(map(_network().rows.__contains__, words)) > 0.8 * len(words):
        return True
    ranking = _identifier().rank(text)
    return bool(dict(ranking)["en"] > 0.05 * ranking[0][1])


def skip_reason(text: str, screen: bool = True) -> str | None:
    """Why a coder should not be given this text. Without `screen`, only for having no words."""
    if not screen:
        return None if _LETTER.search(blank_markup(text)) else NO_WORDS
    told = telling(text)
    if told != text and not _LETTER.search(told):  # An interview whose every answer is "No".
        return NO_RECALL
    return no_report(told) or (None if is_english(told) else NOT_ENGLISH)
