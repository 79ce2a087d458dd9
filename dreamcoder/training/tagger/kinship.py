"""Kinship that a coder knew from the rest of a series, and that the report doesn't tell."""

import re
from dataclasses import replace

from dreamcoder.records import Code

_KIN = re.compile(
    r"mother|father|parent|brother|sister|sibling|husband|wife|daughter|child|baby|famil|relative"
    r"|cousin|uncle|aunt|niece|nephew|in-law|\b(gran|gram|mom|mum|mam|dad|pop|papa|kid|twin)"
    r"|\b(ma|pa|sons?|sis|folks|nana)\b",
    re.IGNORECASE,
)
_REACH = 25


def as_told(code: Code, text: str) -> str:
    """The symbol, but merely `known` for a relative who has a name and no word of kinship by it."""
    symbol, name = code.symbol, code.evidence or ""
    if not (code.character.is_family and name[:1].isupper()):
        return symbol
    for mention in re.finditer(rf"\b{re.escape(name)}", text):
        if _KIN.search(text, max(mention.start() - _REACH, 0), mention.end() + _REACH):
            return symbol
    return replace(code.character, identity="K").symbol
