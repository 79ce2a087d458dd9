"""Codes as people type them: `1fma, 1MKA`, `AP D`, `AP, D`, `D+1FKA HA`, `[u'1FMA']`."""

import re
from functools import lru_cache

from dreamcoder.scheme.codes import DREAMER, EMOTIONS, UNIDENTIFIED, is_character

#: What a cell says where its category was not coded, since an empty cell means "none".
NOT_CODED = "not coded"

_SLIPS = {"CCZ": "CZZ"}
_NOTHING = frozenset(
    {"", "-", "--", "\u2013", "\u2014", "0", "NONE", "NA", "N/A", "#N/A", "NAN", "NULL"}
)
_LIST_MARKS = re.compile(r"\bU(?=['\"])|[\[\]{}()'\"\u2018\u2019\u201c\u201d]")
_ITEM_BREAK = re.compile(r"[;|\n]")
_TOKEN = re.compile(r"[^\s,;:|/.=\-\u2013]+")
_JOIN = re.compile(r"\s*[+&]\s*")
_EMOTION_NAMES = {name.upper(): code for code, name in EMOTIONS.items()} | {e: e for e in EMOTIONS}


class NotationError(ValueError):
    """A cell that can't be read as codes. The message says what to type."""


def _plain(cell: str) -> str:
    cell = _LIST_MARKS.sub(" ", cell.upper()).strip()
    return "" if cell in _NOTHING else cell


def read_character(token: str) -> str:
    code = token.strip().upper()
    code = code[:1] + _SLIPS.get(code[1:], code[1:])
    if code == DREAMER:
        raise NotationError("the dreamer (D) is never listed as a character; remove the D")
    if not is_character(code):
        raise NotationError(f"'{token[:30]}' is not a character code such as 1FMA, 2JSA or 1ANI")
    return code


def read_party(text: str) -> str:
    """`D + 1fka` as `D+1FKA`."""
    parts = (part.strip().upper() for part in _JOIN.split(text))
    return "+".join(p if p in (DREAMER, UNIDENTIFIED) else read_character(p) for p in parts)


@lru_cache(maxsize=65_536)
def read_characters(cell: str) -> tuple[str, ...]:
    return tuple(map(read_character, _TOKEN.findall(_JOIN.sub(" ", _plain(cell)))))


@lru_cache(maxsize=65_536)
def read_emotions(cell: str) -> tuple[tuple[str, str], ...]:
    """Pairs of who and emotion. Either may be typed first."""
    cell = _JOIN.sub("+", _plain(cell))
    # Semicolons part the items where that works; else the items are simply neighbouring pairs.
    items = [_TOKEN.findall(item) for item in _ITEM_BREAK.split(cell)]
    if any(len(item) % 2 for item in items) and any(len(item) > 1 for item in items):
        raise _unpaired(next(item for item in items if len(item) % 2))
    tokens = [token for item in items for token in item]
    if len(tokens) % 2:
        raise _unpaired(tokens)
    pairs = []
    for first, second in zip(tokens[::2], tokens[1::2], strict=True):
        who, emotion = (second, first) if first in _EMOTION_NAMES else (first, second)
        if emotion not in _EMOTION_NAMES or who in _EMOTION_NAMES:
            raise _unpaired([first, second])
        pairs.append((read_party(who), _EMOTION_NAMES[emotion]))
    return tuple(pairs)


def _unpaired(tokens: list[str]) -> NotationError:
    return NotationError(
        f"'{' '.join(tokens)[:40]}' is not who feels it plus one of {', '.join(EMOTIONS)}, "
        "as in 'D AP; 1MKA AN'"
    )
