"""How plain text writes markup, dates and front matter, whatever a line is for."""

import json
import re
from contextlib import suppress

import yaml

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
#: The marks that close a label, or join it to what follows.
JOINT = re.compile(r"^(?:[\s*_.,:;)\]|=~\u2013\u2014-]|</\w+>)+")
_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_UNQUOTED = re.compile(r"""^(\w+): +([^"'\[{\s].*(?:: | #).*)$""", re.MULTILINE)
_LONGEST_HEADING, _LONGEST_BLOCK = 120, 20_000


def without_markup(line: str) -> tuple[str, str, bool]:
    """The marks before a line's words, the words, and whether it is all set as a heading."""
    lead, bare = _LEAD.findall(line)[0]
    if len(line) > _LONGEST_HEADING or not _MARKED.fullmatch(line):
        return lead, bare, False
    return lead, re.sub(r"</\w+>$|[\s*_=~+#-]+$", "", bare), True


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """The values of a YAML block at the top, as typed, and the text below. Any other stays text."""
    block = _BLOCK.match(text[:_LONGEST_BLOCK])
    if not block or re.search(r"\n---\s*\n\w+:", text[block.end() :]):  # One for each entry.
        return {}, text
    # People leave a colon in a title unquoted.
    source = _UNQUOTED.sub(lambda m: f"{m[1]}: {json.dumps(m[2], ensure_ascii=False)}", block[1])
    found = None
    with suppress(yaml.YAMLError, RecursionError):
        if yaml.AliasEvent not in map(type, yaml.parse(source)):  # A few can stand for gigabytes.
            found = yaml.load(source, yaml.BaseLoader)
    if not isinstance(found, dict):
        return {}, text
    cells = {k: ", ".join(map(str, v)) if isinstance(v, list) else str(v) for k, v in found.items()}
    return cells, text[block.end() :]
