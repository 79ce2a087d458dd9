"""Plain text as entries: numbered, dated, under headings or `Key: value` lines, or paragraphs."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count, pairwise, takewhile

from dreamcoder.errors import Note, listing, plural, warning
from dreamcoder.files.layout.header import reads_like_a_report
from dreamcoder.files.layout.names import has_role, normal
from dreamcoder.text import natural_key

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_DATE = re.compile(
    r"(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b[., ]*)?"
    rf"\b(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}\b"
    rf"|(?:{_MONTH}[, ]*{_DAY}|{_DAY}[. ]*(?:of )?{_MONTH})(?:[, ]+\d{{4}}\b)?)",
    re.IGNORECASE,
)
_BRACKETED_DATE = r"[^\S\n]*(?:\((?P<date>[^()\n]{0,30}[\d?-][^()\n]{0,30})\))?[:.]?"
_HASH, _DREAM, _LIST, _NIGHT, _DATED = (
    re.compile(rf"^[^\S\n]*{start}", re.MULTILINE | re.IGNORECASE)
    for start in (
        rf"#[^\S\n]?(?P<id>[a-z]{{0,3}}\d+(?:[-.]\d+)*(?:-?[a-z]\b)?){_BRACKETED_DATE}",
        rf"dream[^\S\n]*(?:#|no\.?)?[^\S\n]*(?P<id>\d+)\b{_BRACKETED_DATE}",
        rf"(?P<id>\d{{1,4}})(?:[.):](?=\s)|(?=[^\S\n]+\(\d)){_BRACKETED_DATE}",
        rf"(?:night|day|entry|report) ?#?(?P<id>\d+)\b(?= ?[-:.(\u2013]){_BRACKETED_DATE}",
        rf"(?P<date>{_DATE.pattern})(?:[:.]| [-\u2013\u2014]|(?= +(?-i:[A-Z]))|$)(?=[ \n])",
    )
)
_FIELD = re.compile(r"([^\W\d_][^\d:\t\n,]{0,24}):[^\S\n]*([^\t\n]{0,200})(?:\n|\Z)")
_FIELDS = re.compile(rf"(?:\A|^[^\S\n]*\n)(?:{_FIELD.pattern})+", re.MULTILINE)
_TITLE_WORDS, _HEADING_WORDS = 15, 8


@dataclass(frozen=True)
class Entry:
    """`fields` are what its heading says of it, such as the date."""

    text: str
    id: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Mark:
    """The characters of a journal that start an entry and are no part of its report."""

    start: int
    end: int
    id: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)


def _tidy(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).strip()


def read_paragraphs(text: str, name: str, split_blank_lines: bool, note: Note) -> list[Entry]:
    text = _tidy(text)
    paragraphs = re.split(r"\n\s*\n", text)
    if split_blank_lines:
        return [Entry(paragraph.strip()) for paragraph in paragraphs]
    if len(paragraphs) > 1:
        advice = f"To read it as {plural(len(paragraphs), 'report')}, add --split-blank-lines."
        note(warning(f"{name} has blank lines and is read as one report. {advice}"))
    return [Entry(text)]


def find_entries(text: str, name: str, note: Note) -> list[Entry]:
    """The entries of a journal; none if nothing marks where they start."""
    text = _tidy(text)
    marks = _field_blocks(text) or _headings(text)
    for style in _HASH, _DREAM, _LIST, _NIGHT, _DATED:
        marks = marks or _starts(text, style)
    if not marks:
        return []
    ends = [mark.start for mark in marks[1:]] + [len(text)]
    blank = {"date": ""} if any("date" in mark.fields for mark in marks) else {}
    entries = [
        Entry(text[mark.end : end].strip(), mark.id, {**blank, **mark.fields})
        for mark, end in zip(marks, ends, strict=True)
    ]
    ids = [mark.id for mark in marks if mark.id]
    if odd := [b for a, b in pairwise(ids) if natural_key(b) <= natural_key(a)]:
        advice = "If such a line is part of a dream, join it to the line above."
        note(warning(f"{name}: the numbers go back or repeat at {listing(odd, 5)}. {advice}"))
    if len(marks) > 1:
        first = " ".join(text[marks[0].start : marks[0].end].split())[:60]
        note(f"{name}: {len(marks):,} entries, each begun by the likes of '{first}'.")
    opening = text[: marks[0].start].strip()
    if len(opening.split()) > _TITLE_WORDS:
        note(warning(f"{name}: the text before the first entry is read as a report, with id 0."))
        return [Entry(opening, "0", blank), *entries]
    if opening:
        note(warning(f"{name}: '{opening[:60]}' is taken for a title, not a report."))
    return entries


def _starts(text: str, style: re.Pattern[str]) -> list[_Mark]:
    """The numbers or dates that begin lines."""
    found = list(style.finditer(text))
    if not found or (len(found) == 1 and style in (_NIGHT, _DATED)):
        return []
    opening = text[: found[0].start()].strip()
    if len(found) == 1 and opening and not found[0]["date"]:
        return []
    if style not in (_HASH, _DREAM) and _leads_in(opening):
        return []
    return [
        _Mark(m.start(), m.end(), m.groupdict().get("id"), {"date": m["date"]} if m["date"] else {})
        for m in found
    ]


def _leads_in(opening: str) -> bool:
    """Whether what follows is a list inside one report."""
    long = len(opening.split()) > _TITLE_WORDS
    return long or opening.endswith(":") or reads_like_a_report(opening)


def _field_blocks(text: str) -> list[_Mark]:
    """Runs of `Key: value` lines that name a date, an id or the like, from the first line on."""
    marks = []
    for block in _FIELDS.finditer(text) if _FIELD.match(text) else ():
        fields, end = {}, block.start()
        for line in _FIELD.finditer(text, block.start(), block.end()):
            key = line[1].strip()
            if has_role(key, "text") or reads_like_a_report(line[2]):
                end = line.start(2) if has_role(key, "text") else end
                break
            fields["date" if normal(key) == "date" else key], end = line[2].strip(), line.end()
        if any(key == "date" or has_role(key, "id", "series", "age", "sex") for key in fields):
            marks.append(_Mark(block.start(), end, None, fields))
    return marks if marks and not marks[0].start else []


def _shape(line: str) -> str | None:
    """A short line without what changes from one heading to the next."""
    words = line.split()
    if not 0 < len(words) <= _HEADING_WORDS or reads_like_a_report(line):
        return None
    return re.sub(r"\d+", "#", "".join(_DATE.sub("@", line).casefold().split()))


def _headings(text: str) -> list[_Mark]:
    """A short line that recurs with another number or date, and those that recur around it."""
    lines = list(re.finditer(r"^.*\S.*$", text, re.MULTILINE))
    shapes = [_shape(line[0]) for line in lines]
    spellings = Counter(shape for shape, _ in {*zip(shapes, (m[0] for m in lines), strict=True)})
    counts = Counter(s for s in shapes if s and {"#", "@"} & set(s) and spellings[s] > 1)
    if not counts:
        return []
    commonest = max(counts, key=counts.__getitem__)
    anchors = [index for index, shape in enumerate(shapes) if shape == commonest]

    def recurs(offset: int) -> bool:
        around = {shapes[i + offset] if 0 <= i + offset < len(shapes) else None for i in anchors}
        return len(around) == 1 and around.isdisjoint({None, commonest})

    before = len(list(takewhile(recurs, count(-1, -1))))
    after = len(list(takewhile(recurs, count(1))))
    spans = [(lines[i - before].start(), lines[i + after].end()) for i in anchors]
    first = text[slice(*spans[0])].strip()
    gaps = [b - a - before - after - 1 for a, b in pairwise([*anchors, len(lines) + before])]
    if _leads_in(text[: spans[0][0]].strip()) or sum(gap > 0 for gap in gaps) <= len(gaps) / 2:
        return []
    for style in _HASH, _DREAM, _LIST:
        # Where numbers alone start the entries, "#3 No dream" is no heading.
        if style.fullmatch(first) or (style.match(first) and len(style.findall(text)) > len(spans)):
            return []
    marks = []
    for start, end in spans:
        date = _DATE.search(text[start:end])
        numbers = re.findall(r"(?<![\w:])\d+(?![\w]|:\d)", _DATE.sub("", text[start:end]))
        marks.append(
            _Mark(
                start,
                end,
                numbers[0] if len(numbers) == 1 else None,
                {"date": date[0]} if date else {},
            )
        )
    return marks
