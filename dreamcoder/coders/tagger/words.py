"""A report as the tagger sees it: a short prefix, then its words, each with its first token."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dreamcoder.coders.tagger.typing_habits import Speller
from dreamcoder.records import Dream
from dreamcoder.text.letters import blank_markup, for_model, without_possessive

#: The words of "Dream of adult:". A party can point at the first two, for `D` and for `Q`.
PREFIX_WORDS = 4
DREAMER_WORD, UNIDENTIFIED_WORD = 0, 1
MOST_REPEATS = 2

_WORD = re.compile(r"\w+(?:['\u2019]\w+)*|[^\w\s]")


@dataclass(frozen=True)
class Words:
    """`spans` are offsets in the report, and empty for the prefix.

    `repeats` counts each word's earlier uses. A character is anchored where it is first named,
    and the encoder is poor at seeing that a name has come before. `recased` is the report with
    the capitals that the model is shown.
    """

    spans: list[tuple[int, int]]
    ids: list[int]
    first_tokens: NDArray[np.int64]
    repeats: NDArray[np.int64]
    recased: str


@lru_cache(maxsize=4)
def _speller(tokenizer: Tokenizer) -> Speller:
    return Speller(tokenizer)


def split_words(dream: Dream, tokenizer: Tokenizer) -> Words:
    """The model is shown no emphasis and no emoji, and a stop at the end."""
    shown = f"Dream of {dream.age}:"
    starts = [match.start() for match in _WORD.finditer(shown)]
    spans, repeats, uses = [(0, 0)] * PREFIX_WORDS, [0] * PREFIX_WORDS, Counter[str]()
    matches = [*_WORD.finditer(blank_markup(dream.text))]
    typed = [m[0] if m[0].isascii() and m[0].isalnum() else _readable(m[0]) for m in matches]
    end, recased = -1, list(dream.text)
    for match, word in zip(matches, _speller(tokenizer).plain(typed), strict=True):
        if not word:
            continue
        shown += " " * (match.start() > end and word not in ".,?")
        starts.append(len(shown))
        shown, end = shown + word, match.end()
        if word.lower() == match[0].lower() and len(word) == len(match[0]):
            recased[match.start() : end] = word
        key = without_possessive(word.lower())
        spans.append(match.span())
        repeats.append(min(uses[key], MOST_REPEATS))
        uses[key] += 1
    shown += "." * shown[-1].isalnum()
    tokens = tokenizer.encode(shown)
    ends = [end for _, end in tokens.offsets[:-1]]
    # A bare space can be a token of its own, with the same offsets as the word's first letter.
    first = np.searchsorted(ends, np.array(starts) + 1, "right") - 1
    first = np.maximum(first, np.searchsorted(ends, starts, "right")).clip(max=len(ends) - 1)
    return Words(spans, tokens.ids, first, np.array(repeats), "".join(recased))


def _readable(word: str) -> str:
    """Empty for an emoji, and for the marks of emphasis in *this* and _this_."""
    word = for_model(word).strip("*_")
    return word if word.isascii() or any(map(str.isalnum, word)) else ""
