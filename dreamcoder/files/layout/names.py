"""What a column's name says of it. The last words say what it holds, whatever stands before."""

import re
from functools import lru_cache
from math import inf

from dreamcoder.files.formats.plain_text import DATE
from dreamcoder.scheme.categories import EVENTS

_DREAMER = "dreamer|participant|subject|respondent|subj|sub|user|author|ppt?|vp|person"
PERSON = f"{_DREAMER}|patient|student|child|client|volunteer|sleeper|worker|prolific"
NUMBER, KEY = "no|nr|num|number", "id|uid|identifier|code|key|hash"
NAME = "name|initials|pseudonym|alias|nickname"
_REPORT = "text|report|narrative|content|description|transcript"
#: A name with one of these words is about someone other than the dreamer.
OTHERS = "characters?|parent|mother|father|partner|coder|rater|interviewer|experimenter|researcher"
_ANY, _OWN = r"(?:\w+ )*", rf"(?!.*\b(?:{OTHERS})\b)(?:\w+ )*"
_WHEN = r"(?:[a-z] )?\d+|baseline|bl|pre"
_NOW = rf"at (?:the )?(?:{_WHEN}|(?:time|test|enrol|consent|visit|study|dream|last).*)"
_CODES = "(?:interactions?)?(?:codes?|coding)?"

#: For each role, patterns of a name's words (for codes, of its letters), the surest first.
ROLES = {
    "text": ["text", rf"dreams?|(?:(?:\w+ ){{0,2}}dream )?(?:{_REPORT})s?"
             rf"|(?:{_REPORT})(?: of)? (?:report|dream|text)"],
    "series": [
        "series",
        f"{_DREAMER}|series (?:{KEY}|{NUMBER})|{_OWN}(?:(?:{PERSON}) (?:{KEY}|{NUMBER})|pp?id)"
        f"|(?:{KEY}|{NUMBER}) (?:of )?(?:the )?(?:{PERSON})",
        rf"{_OWN}(?:{PERSON}|series) (?:{NAME})|name of (?:the )?(?:{PERSON})"
        rf"|{_OWN}your (?:\w+ ){{0,2}}(?:{KEY})(?<!zip code)(?<!post code)(?<!postal code)"
        rf"|{_OWN}(?:{PERSON}) (?:id \w+|(?:{KEY}|{NUMBER}) (?=.*\byour?\b).*|code .*)",
    ],
    "id": [
        "id",
        f"{_ANY}(?:dream|report) (?:id|{NUMBER})",
        f"(?:unique|response|record|entry) (?:id|{NUMBER})",
        f"{NUMBER}|n",
        rf"(?!.*\b(?:{PERSON}|{OTHERS}|your)\b){_ANY}id",
    ],
    "age": ["dreamer age", f"age|{_OWN}how old are you.*",
            f"(?!.*(?:first|onset)){_OWN}age"
            f"(?: (?:group|range|in|years|yrs|months|of dreamer|{_NOW}|{_WHEN}))*"],
    "sex": ["dreamer sex", "sex", "gender", f"(?!dream |had ){_OWN}(?:sex|gender|male or female)"
            f"(?: (?:{_WHEN})| are you|.* birth| id.*)?"],
    "remarks": [".*(?:notes?|comments?|remarks?|interpretation|analysis|associations)"],
    "characters": ["characters", "(?:hvdc)?(?:characters?|chars?)(?:codes?|coding)?"],
    "emotions": ["emotions", "(?:hvdc)?(?:emotions?|emots?)(?:codes?|coding)?"],
    **{
        name: [f"(?:hvdc)*{name.replace('_', '').removesuffix('s')}(?:s|ses|es)?{_CODES}"]
        for name in EVENTS
    },
}  # fmt: skip
OF_THE_DREAMER = "series", "age", "sex"
_OCCASION = "dream|report|entry|night|day|week|wave|session|trial|awakening|instance"
#: Names that may be a count of a dreamer's reports, may be the dreamer, and can't be.
COUNTER = rf"\b(?:{_OCCASION}|{NUMBER})\b"
A_PERSON = rf"\b(?:{PERSON}|{KEY}|{NAME}|case|owner|poster|account|e ?mail.*)$|^who\b|nickn"
_STATE = r"file|event|date|time\w*|stage|group|condition|mood|emotion|type|place|location|weather"
NO_PERSON = rf"^(?!.*\byour (?:\w+ ){{3}}).*\b(?:{_OCCASION}|{OTHERS}|{_STATE})(?: \w+)?$"
_KNOWN = f"{PERSON}|{NUMBER}|{KEY}|{NAME}|{_REPORT}|dream|series|study|unique|response|record|entry"
_KNOWN += "|case|file|demo|pid|age|sex|gender|group|years|in|of|the"
#: Names that say nothing (`Q3`, a journal's heading), or are formed as words for people are.
OPEN = r"(?:\w{1,3}|question|field|column|unnamed)(?: \d+)+|\w?|source|heading|.*(?:ee|ant|er| by)"
_PART = re.compile("|".join(sorted(_KNOWN.split("|"), key=len, reverse=True)))
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


def normal(name: object) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold().replace("#", "no"))


def words(name: str) -> str:
    """`StudyPID`, `study_pid` and `studypid (required)` are all "study pid"."""
    name = re.sub(r"(?<=\w)\s*(?:\(.*\)|\[.*\])|['\u2019]s\b", " ", name[:300]).replace("#", " no ")
    found = (word.casefold() for word in _WORD.findall(name))
    return " ".join(w if _PART.sub("", w) else " ".join(_PART.findall(w)) for w in found)


@lru_cache(4096)
def rank(name: str, role: str) -> float:
    """The place of the first pattern of a role that a name fits, or infinity."""
    key = (words if role in ("text", "series", "id", "age", "sex") else normal)(name[:300])
    return next((i for i, pattern in enumerate(ROLES[role]) if re.fullmatch(pattern, key)), inf)


def with_role(names: list[str], role: str) -> list[str]:
    """The names that fit the surest pattern of a role that any of them fits."""
    best = min((rank(name, role) for name in names), default=inf)
    return [name for name in names if rank(name, role) == best < inf]


def has_role(name: str, *roles: str) -> bool:
    return any(rank(name, role) < inf for role in roles)


def find_name(names: list[str], wanted: str) -> str | None:
    """The name that a user means: the same, else the same but for case and punctuation."""
    close = [name for name in names if normal(name) == normal(wanted)]
    return wanted if wanted in names else close[0] if len(close) == 1 else None


def name_starts(names: list[str]) -> list[str]:
    """`sub01` of `sub01_n1.txt`: numbered names up to where they first differ, or to a date."""
    turned = (re.sub(r"^([\d-]{8,10})[_ ]([^\W\d_]\w+)$", r"\2_\1", name) for name in names)
    cut = [re.split(r"(?<!\d)(?:19|20)\d\d", DATE.split(name)[0])[0] for name in turned]
    parts = [re.findall(r"[\W_]*(?:[^\W\d_]{0,2}\d+(?:-?[a-z]$)?|[^\W\d_]+)", c) for c in cut]
    parts = [own if re.search(r"\d", name) else [] for own, name in zip(parts, names, strict=True)]
    differ = [len({*each}) > 1 for each in zip(*filter(None, parts), strict=False)]
    return ["".join(own[: [*differ, True].index(True) + 1]) for own in parts]
