"""What each line of a journal could be: a date, a number, a field, a banner or text."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from dreamcoder.files.formats.plain_text import DATE, JOINT, TIME, without_markup
from dreamcoder.files.layout.header import DENIAL, reads_like_a_report
from dreamcoder.files.layout.names import OF_THE_DREAMER, has_role, words

Sort = Enum("Sort", "TEXT DATE NUMBER FIELD LABEL BANNER RULE GIVEN")
Kind = tuple[Sort, str]
ID = "dream no"
#: How a line ends that was wrapped in the middle of a sentence.
WRAPPED = re.compile(r"\w (?:on|of|the|and|since|until)$")

_BEFORE_DATE = re.compile(rf"(?i)(?:({TIME})|(?:dream|night|entry)(?: of| on| from)?)?\W*")
_AFTER_DATE = re.compile(rf"(?is)(?:[T, ]+(?:at )?({TIME})(?:\W+(\w+(?: \w+)?): )?)?(.*)")
_NUMBER = re.compile(
    r"(?i)(?:(?P<word>[^\W\d_]+)[ _]*(?:#|n[or]\.?)? *)?(?P<id>\d{1,8}(?:[-.]\d+)*(?:-?[a-z])?)"
    r"(?![^\W_]|:\d)(?: *\((?P<date>[\d\W]{2,20}|[^()]{0,20}\d{4}[^()]{0,20})\))?"
)
_FIELD = re.compile(r"([^\W\d_][^\d:,]{0,24}?)[*_]*:(?!//)[*_:]*\s*(.*)")


class Line(NamedTuple):
    """`rest` follows the date, number or label. `marked` says that it is set as a heading."""

    typed: str
    rest: str = ""
    sort: Sort = Sort.TEXT
    key: str = ""  # A field's name, the word before a number, a banner's shape.
    fields: Mapping[str, str] = {}
    marked: bool = False

    @property
    def kind(self) -> Kind:
        return self.sort, self.key

    @property
    def tells(self) -> bool:
        return not self.marked and not _is_title(self.rest)

    @property
    def is_sure(self) -> bool:
        """Whether its kind starts entries even if a report stands above the first of them."""
        named = self.sort == Sort.NUMBER and self.key in ("#", "dream", "night", "entry", "report")
        return named or self.sort in (Sort.DATE, Sort.GIVEN)

    @property
    def names_an_entry(self) -> bool:
        if self.sort != Sort.FIELD:
            return self.sort == Sort.LABEL
        return self.key.endswith(("date", "title")) or has_role(self.key, "id", *OF_THE_DREAMER)


def _is_title(text: str) -> bool:
    short = len(text.split(maxsplit=9)) <= 8 and not re.search(r"[.!?,:]\W?$|[.!?] \w+ \w+ ", text)
    return short and not (reads_like_a_report(text) or DENIAL.match(text) or WRAPPED.search(text))


def read_line(typed: str, start: re.Pattern[str] | None) -> Line:
    """`start` is the user's own pattern, beside which no date, number or banner counts."""
    lead, bare, marked = without_markup(text := typed.strip())
    date, short = DATE.search(bare[:100]), marked or _is_title(bare)
    dated = {"date": date[0]} if date else {}

    def line(sort: Sort, key: str, rest: str, fields: Mapping[str, str]) -> Line:
        return Line(typed, JOINT.sub("", rest), sort, key, fields, marked)

    m = start and text and (start.match(text) or (start.search if short else start.match)(bare))
    if m:
        fields = (dated if short or DATE.search(m[0]) else {}) | m.groupdict("")
        return line(Sort.GIVEN, "", bare if m.start() else m.string[m.end() :].rstrip(":"), fields)
    if not bare and re.search(r"([^.?! ]) ?\1|^<", text):
        return line(Sort.RULE, text[0], "", {})
    if date and not start and (before := _BEFORE_DATE.fullmatch(bare[: date.start()])):
        time, name, rest = _AFTER_DATE.findall(bare[date.end() :])[0]  # A chat names its sender.
        dated |= {k: cell for k, cell in (("time", before[1] or time), ("name", name)) if cell}
        if date["figures"] or short or not re.match(",? [a-z]|'", rest):
            return line(Sort.DATE, "part" if date["part"] else "", rest, dated)
    key, value = m.groups() if (m := _FIELD.fullmatch(bare)) else (bare[:30], "")
    if has_role(key, "text") and (m or not bare.endswith(".")):
        return Line(typed, value, Sort.LABEL)
    is_free_text = has_role(key, "remarks") or words(key) == "title"
    sentence = re.search(r"[.!?](?!\S)", value) and not DATE.search(value)
    spoken = sentence and (has_role(key, "series") or bare.count(" ") > 2)
    is_datum = value and not spoken and not reads_like_a_report(value)
    if (m or marked) if is_free_text else is_datum:
        return line(Sort.FIELD, words(key), "", {"date" if words(key) == "date" else key: value})
    if not start and (m := _NUMBER.match(bare)):
        key, id_, rest = (m["word"] or "").lower(), m["id"], bare[m.end() :]
        if len(key) < 4 and lead.rstrip("" if key else " ").endswith("#"):
            key, id_ = "#", bare[: m.end("id")]
        if m["date"] or key == "#" or re.match(r"[*_]*(?:$|[.,:)\]](?!\d)|\s+[^a-z\s])", rest):
            when = m["date"] or (date and (short or date.start() < m.end() + 5) and date[0]) or ""
            fields = {key if has_role(key, "series") else ID: id_}
            rest = rest.replace(f"({when})", when).replace(when, "", 1)
            return line(Sort.NUMBER, key, rest, fields | {"date": when} if when else fields)
    if bare and short and not start:
        shape = lead.strip() if marked else "@" if date else re.sub(r"\d+", "#", words(bare))
        title = bare.replace(date[0], "").strip(" ,:()[]-\u2013") if date else bare
        return Line(typed, title or bare, Sort.BANNER, shape, dated, marked)
    return Line(typed, text)
