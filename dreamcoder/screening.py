"""Telling a dream report from a missing-value code, "no recall" and another language."""

import re
from functools import cache
from typing import Any

from dreamcoder.text import blank_markup, search_key

NO_WORDS = "no words"
NO_RECALL = "no recall"
NOT_ENGLISH = "not English"

_WORD = re.compile(r"[^\W\d_]+")
_PLACEHOLDER = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}|\([^()]*\)")
_PLACEHOLDER_WORDS = 8
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+")
_MISSING = frozenset(
    "na nan null nil missing blank empty x xx xxx nr nd true false yes notapplicable noanswer "
    "noresponse nodata notavailable unknown".split()
)
_DENIAL = frozenset(
    "no not none nope nothing never dont didnt cant cannot couldnt havent forgot forgotten "
    "forget unable white idk".split()
)
# A report made of these words alone, with a denial among them, tells nothing of a dream.
_RECALL_TALK = _DENIAL | frozenset(
    "i im ive a an any anything the my this that it its them of to at all about from in on or but "
    "and what if do did can could have had has was were am is there one sure know think really "
    "just much more else sorry unfortunately remember remembered remembering recall recalled "
    "recollection recollect memory memories dream dreams dreamt dreamed dreaming content details "
    "detail report reported last night nights today tonight morning time week "
    "woke wake up when sleep slept n na".split()
)
_ENGLISH = frozenset(
    "the and of my with that it he she they were had you his her there this at from but not have "
    "about some very then".split()
)


def no_report(text: str) -> str | None:
    """Why a cell holds no report, if it doesn't."""
    text = blank_markup(text).strip().strip("'\"")
    if len(text) > 400 and _WORD.search(text):
        return None
    words = _WORD.findall(re.sub("['`\u00b4\u2019]", "", text.lower()))
    if not words or search_key(text) in _MISSING or _SPREADSHEET_ERROR.fullmatch(text):
        return NO_WORDS
    if _RECALL_TALK.issuperset(words) and _DENIAL.intersection(words):
        return NO_RECALL
    if _PLACEHOLDER.fullmatch(text) and len(words) <= _PLACEHOLDER_WORDS:
        return NO_WORDS
    return None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def is_english(text: str) -> bool:
    """False only on strong signs: a few English words are easily taken for another language."""
    words = _WORD.findall(blank_markup(text).lower())
    if len(search_key(text)) < sum(map(len, words)) / 2:
        return False
    if len(words) < 2 or sum(word in _ENGLISH for word in words) > len(words) / 8:
        return True
    ranking = _identifier().rank(" ".join(words))
    odds = dict(ranking)["en"] / ranking[0][1]
    return bool(odds > (0.005 if "i" in words or _ENGLISH.intersection(words) else 0.05))


def skip_reason(text: str) -> str | None:
    """Why the model should not be given this text, if it shouldn't."""
    return no_report(text) or (None if is_english(text) else NOT_ENGLISH)
