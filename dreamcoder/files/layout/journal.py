"""Plain text: one report, a journal of numbered entries, or paragraphs."""

import re
from dataclasses import dataclass

from dreamcoder.errors import Note, listing, plural
from dreamcoder.files.formats.table import reads_like_a_report
from dreamcoder.text import natural_key

_DATE = r"(?:\((?P<date>[^()\n]{0,30}[\d?-][^()\n]{0,30})\))?"
_STYLES = [
    re.compile(rf"^[^\S\n]*{start}[^\S\n]*{_DATE}[:.]?", re.MULTILINE | re.IGNORECASE)
    for start in (
        r"#[^\S\n]?(?P<id>[a-z]{0,3}\d+(?:[-.]\d+)*(?:-?[a-z]\b)?)",
        r"dream[^\S\n]*(?:#|no\.?)?[^\S\n]*(?P<id>\d+)\b",
        r"(?P<id>\d{1,4})(?:[.):](?=\s)|(?=[^\S\n]+\(\d))",
    )
]
_TITLE_WORDS = 15
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Entry:
    text: str
    id: str | None = None
    date: str | None = None


def read_journal(text: str, name: str, split_blank_lines: bool, note: Note) -> list[Entry]:
    text = re.sub(r"\r\n?", "\n", text).strip()
    if entries := _numbered(text, name, note):
        return entries
    paragraphs = _BLANK_LINE.split(text)
    if split_blank_lines:
        return [Entry(paragraph.strip()) for paragraph in paragraphs]
    if len(paragraphs) > 1:
        note(
            f"{name} has blank lines and is read as one report. "
            f"To read it as {plural(len(paragraphs), 'report')}, add --split-blank-lines."
        )
    return [Entry(text)]


def _numbered(text: str, name: str, note: Note) -> list[Entry]:
    for style in _STYLES:
        marks = list(style.finditer(text))
        if not marks or (len(marks) == 1 and marks[0].start() and not marks[0]["date"]):
            continue
        opening = text[: marks[0].start()].strip()
        is_title = len(opening.split()) <= _TITLE_WORDS
        if style is _STYLES[-1] and (
            not is_title or opening.endswith(":") or reads_like_a_report(opening)
        ):
            continue  # A list inside one report.
        ends = [mark.start() for mark in marks[1:]] + [len(text)]
        entries = [
            Entry(text[mark.end() : end].strip(), mark["id"], mark["date"])
            for mark, end in zip(marks, ends, strict=True)
        ]
        ids = [natural_key(mark["id"]) for mark in marks]
        if odd := [m["id"] for m, a, b in zip(marks[1:], ids, ids[1:], strict=False) if b <= a]:
            note(
                f"{name}: the numbers go back or repeat at {listing(odd, 5)}. If such a line is "
                "part of a dream, join it to the line above."
            )
        if not is_title:
            note(f"{name}: the text before the first number is read as a report, with id 0.")
            return [Entry(opening, "0"), *entries]
        if opening:
            note(f"{name}: '{opening[:60]}' is taken for a title, not a report.")
        return entries
    return []
