"""How plain text writes markup and dates, whatever a line is for."""

import re

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)"
#: The group `figures` marks a whole date in figures, and `part` a month or a weekday alone.
DATE = re.compile(
    rf"""(?<![^\W_])(?:(?:{_WEEKDAY}(?:day)?[.,\ ]+)?
    (?: \d{{1,4}}(?P<figures>[-/.])\d\d?(?P=figures)\d{{1,4}} | \d\d?/\d\d?(?:\d\d)?
      | \d\d?\.\d\d?\.(?=\s|$) | \d{{4}}[-,\ ]+{_MONTH}[-\ ]{_DAY}
      | (?:{_MONTH}[,\ ]*{_DAY} | {_DAY}[-.]?\ ?(?:of\ )?{_MONTH})(?:[-,\ ]+\d{{4}})?
      | {_DAY}\.?\ [^\W\d]{{3,10}}\ [12]\d{{3}} )(?!\d)
    | (?P<part>{_MONTH}\ \d{{4}} | {_WEEKDAY}day(?=\ *[-:\u2013]|[\W_]*$)))""",
    re.IGNORECASE | re.VERBOSE,
)
TIME = r"\d\d?:\d\d(?::\d\d)?Z?(?: ?[ap]\.?m\b)?(?: (?-i:[A-Z]{3,4})\b)?"

_LEAD = re.compile(r"((?:</?\w+>|[^\w\"'\u201c\u2018]|_)*)(.*)", re.DOTALL)
_MARKED = re.compile(r"#+ +\w.*|([*_=~+<-])\S* ?\w.*(?<![.!])(?:\1|>)")
_JOINT = re.compile(r"^(?:[\s*_.,:;)\]|=~\u2013\u2014-]|</\w+>)+")
_LONGEST_HEADING = 120


def without_markup(line: str) -> tuple[str, str, bool]:
    """The marks before a line's words, the words, and whether it is all set as a heading."""
    lead, bare = _LEAD.findall(line)[0]
    if len(line) > _LONGEST_HEADING or not _MARKED.fullmatch(line):
        return lead, bare, False
    return lead, re.sub(r"</\w+>$|[\s*_=~+#-]+$", "", bare), True


def without_joint(rest: str) -> str:
    """What follows a label, less the marks that close the label or join the two."""
    return _JOINT.sub("", rest)
