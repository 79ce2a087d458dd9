"""A journal's entries as rows. Every word ends in a report, in a column or is passed over."""

import re
from itertools import pairwise

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout.entry_starts import Entry
from dreamcoder.files.layout.journal_lines import ID, Line, Sort
from dreamcoder.files.layout.names import has_role, with_role
from dreamcoder.messages import listing
from dreamcoder.text.dialogue import telling

_THE = re.compile(r"(?i)\bthe( \w{4,})")
_JOINS = "then|later|next|suddenly|finally|eventually|after|and|but|so|he|she|they|it|this|that"
_GOES_ON = re.compile(rf"(?i)\W*(?:{_JOINS}|(?:when )?i woke)\b")


def _cells(head: list[Line], body: list[Line], table: Table) -> dict[str, str]:
    """An entry's text, and a cell for each field at either end and for its heading's words."""
    cells = {}
    for index, line in enumerate(body):  # All that stands under "Notes:" is that field's.
        if list(line.fields.values()) == [""] and any(above.tells for above in body[:index]):
            notes = "\n".join(below.typed for below in body[index + 1 :]).strip()
            cells, body = dict.fromkeys(line.fields, notes), body[:index]
            break
    in_report = [(x.rest and not x.marked) or x.is_sure or ID in x.fields for x in body]
    own = [index for index, inside in enumerate(in_report) if inside]
    first, end = (0 if head and head[-1].tells else own[0], own[-1] + 1) if own else (0, 0)
    head, body = [*head, *body[:first], *body[end:]], body[first:end]
    for line in head:
        table.passed += [cells[k] for k, cell in line.fields.items() if cells.get(k, cell) != cell]
        cells |= line.fields
    left = [x for x in body if x.is_sure or x.marked or x.names_an_entry or x.sort == Sort.RULE]
    for line in left[:1]:
        doubt = f"'{listing([line.typed])}' is inside a report"
        table.doubts.append(f"{doubt}. If such lines start entries, use --entry-start.")
    text, titles = [line.typed for line in body], [line for line in head if line.rest]
    # What follows a date or a number is a title, unless it tells something or is all there is.
    for line in [line for line in titles if not line.marked][-1:]:
        runs_on = not text or (text[0][:1].islower() and line.rest.count(" ") > 3)
        if line.tells or runs_on or line.sort == Sort.LABEL:
            text.insert(0, titles.pop(titles.index(line)).rest)
    cells |= {"heading": " / ".join(line.rest for line in titles)} if titles else {}
    return cells | {"text": "\n".join(text).strip()}


def entry_rows(entries: list[Entry], table: Table, *, settled: bool) -> list[dict[str, str]]:
    """`settled` says that the user has said who the dreamers are."""
    heads = [[line for line in head if line.rest or line.fields] for head, _ in entries]
    banners = [h[0] for h in heads if h[1:] and h[0].sort == Sort.BANNER and h[0].marked]
    rows, above = list[dict[str, str]](), dict[str, str]()
    for head, (start, body) in zip(heads, entries, strict=True):
        row = _cells(start, body, table) | ({ID: "0"} if entries[1:] and not start else {})
        # A dreamer, and a date or a banner above several entries, hold until the next.
        above |= {key: cell for key, cell in row.items() if has_role(key, "series")}
        if head and head[0].sort == Sort.DATE:
            above["date"] = row["date"]
        elif head and 1 < len(banners) < len(entries) - 1 and head[0] in banners:
            above["name"] = head[0].rest
        begun = any(ID in x.fields or x.kind == (Sort.DATE, "") for x in head)
        told = any(x.tells for x in body) or row["text"][:1].islower()
        if begun or told or (row["text"] and (start or not entries[1:])):
            rows.append(above | row)
            if row.get(ID) == "0":
                table.notes.append("the text above the first entry is a report.")
        else:
            table.passed += [x.typed.strip() for x in (*head, *body) if x.rest or x.fields]
    ids = [row.get(ID) for row in rows]
    again = any(ids[:1]) and ids[0] in ids[1:] and not with_role(list(above), "series")
    if again and not above and not settled:
        raise DreamcoderError(
            f"{table.name}: the numbers start again at {ids[0]}, as another dreamer's would. Put a "
            "line such as 'Dreamer: Ann' above each one's entries, or add --series-column none."
        )
    for row in rows if again or None in ids else ():  # Such numbers are no ids.
        row |= {"as numbered": number} if (number := row.pop(ID, "0")) != "0" else {}
    return rows


def check_one_report(text: str, table: Table) -> None:
    """Text in which nothing marks an entry is one report, unless its parts each begin afresh."""
    parts, option = re.split(r"\n\s*\n", text), "--split-blank-lines"
    if not parts[1:] and not re.search(r"[^.!\s] *\n", text):
        parts, option = text.split("\n"), "--entry-start ^"
    advice = f"To read it as {len(parts):,} reports, add {option}"
    # A part goes on if it opens with a joining word, or with "the" something of the part before.
    known = (any(noun in a for noun in _THE.findall(b[:80])) for a, b in pairwise(parts))
    links = sum(map(any, zip(known, map(_GOES_ON.match, parts[1:]), strict=True)))
    if parts[2:] and 4 * links < len(parts) and telling(text) == text:
        problem = f"{table.name} has no date, number or heading to start its reports"
        raise DreamcoderError(f"{problem}. {advice}; as one, add --entry-start none.")
    table.notes += [f"read as one report. {advice}."] if parts[1:] else []
