"""The names that labs give their columns."""

import re

from dreamcoder.scheme.categories import EVENTS

_REPORT = "(?:text|report|narrative|content|description|transcript)"
_NUMBER = "(?:id|no|nr|num|number)"
_CODES = "(?:interactions?)?(?:codes?|coding)?"

#: For each role, patterns of normalised names, the surest first.
ROLES = {
    "text": ["text", f"dreams?|(?:dream)?{_REPORT}s?|{_REPORT}(?:of)?(?:report|dream|text)"],
    "series": [
        "series",
        f"(?:dreamer|participant|subject|respondent|subj|series)(?:{_NUMBER}|code)?|pp?id",
        "(?:dreamer|participant|subject|respondent|series)(?:name|initials|pseudonym|alias)|nameof(?:the)?dreamer",
    ],
    "id": [
        "id",
        f"(?:dream|report){_NUMBER}",
        f"(?:unique|response|record|entry){_NUMBER}",
        f"{_NUMBER}|n",
    ],
    "age": ["dreamerage", "(?:dreamers?|participant|subject)?age(?:group|years|inyears)?"],
    "sex": ["dreamersex", "(?:dreamers?|participant|subject)?sex", "(?:dreamers?)?gender"],
    "remarks": [".*(?:notes?|comments?|remarks?)"],
    "characters": ["characters", "(?:hvdc)?(?:characters?|chars?)(?:codes?|coding)?"],
    "emotions": ["emotions", "(?:hvdc)?(?:emotions?|emots?)(?:codes?|coding)?"],
    **{
        name: [f"(?:hvdc)*{name.replace('_', '').removesuffix('s')}(?:s|ses|es)?{_CODES}"]
        for name in EVENTS
    },
}
_PATTERNS = {role: [re.compile(p) for p in patterns] for role, patterns in ROLES.items()}


def normal(name: object) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold().replace("#", "no"))


def with_role(names: list[str], role: str) -> list[str]:
    """The names that fit the surest pattern of a role that any of them fits."""
    keys = [normal(name) for name in names]
    for pattern in _PATTERNS[role]:
        if found := [n for n, key in zip(names, keys, strict=True) if pattern.fullmatch(key)]:
            return found
    return []


def has_role(name: str, *roles: str) -> bool:
    key = normal(name)
    return any(pattern.fullmatch(key) for role in roles for pattern in _PATTERNS[role])


def find_name(names: list[str], wanted: str) -> str | None:
    """The name that a user means: the same, else the same but for case and punctuation."""
    if wanted in names:
        return wanted
    close = [name for name in names if normal(name) == normal(wanted)]
    return close[0] if len(close) == 1 else None
