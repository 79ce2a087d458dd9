"""A report as the tagger sees it: a short prefix, then its words, each with its first token."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dreamcoder.records import Dream
from dreamcoder.text import blank_markup, for_model, without_possessive

#: The words of "Dream of adult:". A party can point at the first two, for `D` and for `Q`.
PREFIX_WORDS = 4
DREAMER_WORD, UNIDENTIFIED_WORD = 0, 1
MOST_REPEATS = 2

_WORD = re.compile(r"\w+(?:['\u2019]\w+)*|[^\w\s]")


@dataclass(frozen=True)
class Words:
    """`spans` are offsets in the report, and empty for the prefix.

    `repeats` counts each word's earlier uses. A character is anchored where it is first named,
    and the encoder is poor at seeing that a name has come before.
    """

    spans: list[tuple[int, int]]
    ids: list[int]
    first_tokens: NDArray[np.int64]
    repeats: NDArray[np.int64]


def split_words(dream: Dream, tokenizer: Tokenizer) -> Words:
    shown = f"Dream of {dream.age}:"
    starts = [match.start() for match in _WORD.finditer(shown)]
    spans, repeats, uses = [(0, 0)] * PREFIX_WORDS, [0] * PREFIX_WORDS, Counter[str]()
    end = -1
    for match in _WORD.finditer(blank_markup(dream.text)):
        word = match[0]
        if not (word.isascii() and word.isalnum()):
            word = for_model(word) or "-"
        shown += " " * (match.start() > end)
        starts.append(len(shown))
        shown, end = shown + word, match.end()
        key = without_possessive(word.lower())
        spans.append(match.span())
        repeats.append(min(uses[key], MOST_REPEATS))
        uses[key] += 1
    tokens = tokenizer.encode(shown)
    ends = [end for _, end in tokens.offsets[:-1]]
    # A bare space can be a token of its own, with the same offsets as the word's first letter.
    first = np.searchsorted(ends, np.array(starts) + 1, "right") - 1
    first = np.maximum(first, np.searchsorted(ends, starts, "right")).clip(max=len(ends) - 1)
    return Words(spans, tokens.ids, first, np.array(repeats))
