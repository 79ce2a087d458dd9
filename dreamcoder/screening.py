"""Telling a dream report from a missing-value code, "no recall" and another language."""

import re
from functools import cache
from typing import Any

from dreamcoder.text import blank_markup, search_key

NO_WORDS = "no words"
NO_RECALL = "no recall"
NOT_ENGLISH = "not English"
MAYBE_NO_REPORT = "may be no report"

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
_NO = (
    r"(?:no|not|never|none|nothing|zero|dont|didnt|cant|cannot|couldnt|havent|hadnt"
    r"|unable|rarely|seldom|hardly)"
)
_DREAMS = r"(?:dreams?|dreamt|dreamed|dreaming|nightmares?)"
# Said of dreams, not within one: "I couldn't remember my lines" is a report.
_DENIES_RECALL = re.compile(
    rf"\b(?:{_NO}|forg[eo]t\w*)(?: \w+){{0,5}} {_DREAMS}\b|\bno (?:\w+ )?(?:recall|recollection)\b"
    rf"|\b{_DREAMS}(?: \w+){{0,3}} (?:forg[eo]t\w*|faded|gone|slipped|escapes?|{_NO} recalled)\b"
    rf"|\b(?:{_NO}(?: \w+){{0,3}} (?:remember|recall|recollect|report)\w*|forg[eo]t\w*)"
    r"(?: (?:any\w*|it|them|much|a thing|a single|everything"
    r"|last night|this|today|tonight)\b|$| \.)"
)
_DECLINES = re.compile(
    r"(?:\w+ ){0,3}(?:(?:prefer|rather|choose) not|(?:dont|do not) (?:want|wish) to|decline[ds]?"
    r"|(?:not|dont feel) comfortable)"
    r"(?: (?:to|say|share|sharing|answer|tell|disclose|describe|discuss|talk|about|it|this|that"
    r"|my|the|one|dreams?))*"
    r"|(?:\w+ ){0,2}too (?:personal|private)(?: to \w+)?|no comment|skip(?:ped)?"
)
_BUT = re.compile(r"\b(?:but|only|except|though|although|apart|besides|other than|just that)\b")
# Beside a denial of recall, these tell of the night and not of a dream.
_NIGHT_TALK = _RECALL_TALK | frozenset(
    "usually normally generally often rarely seldom hardly ever always almost barely zero single "
    "lately recently past previous few couple two three four several days day weeks month months "
    "year years ago since for during over these those yesterday now right moment badly poorly well "
    "good bad fine deeply deep soundly heavily little too so very enough late early hours sleeping "
    "asleep awake waking woken awoke awakening alarm clock noise tired exhausted insomnia restless "
    "bed nap nightmare nightmares thing things everything specific particular clear clearly vivid "
    "recent honestly actually unfortunately seem able be been having by with after before as soon "
    "immediately already faded gone slipped away mind me comes came because due got".split()
)
_SHORT_ANSWER = 30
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
    if _NIGHT_TALK.issuperset(words) and _DENIES_RECALL.search(_clauses(text)):
        return NO_RECALL
    if _DECLINES.fullmatch(" ".join(words)):
        return NO_WORDS
    if _PLACEHOLDER.fullmatch(text) and len(words) <= _PLACEHOLDER_WORDS:
        return NO_WORDS
    return None


def _clauses(text: str) -> str:
    """The words in lower case, with a full stop for whatever parts two clauses."""
    parts = re.split(r"[.,;:!?()\n]| - ", re.sub("['`\u00b4\u2019]", "", text.lower()))
    return " . ".join(" ".join(words) for part in parts if (words := _WORD.findall(part)))


def may_be_no_report(text: str) -> bool:
    """Whether a short answer denies recalling a dream, in words too free to skip it on."""
    if len(text.split()) > _SHORT_ANSWER:
        return False
    clauses = _clauses(text)
    return bool(_DENIES_RECALL.search(clauses)) and not _BUT.search(clauses)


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


def skip_reason(text: str, screen: bool = True) -> str | None:
    """Why a coder should not be given this text. Without `screen`, only for having no words."""
    if not screen:
        return None if _WORD.search(blank_markup(text)) else NO_WORDS
    return no_report(text) or (None if is_english(text) else NOT_ENGLISH)
