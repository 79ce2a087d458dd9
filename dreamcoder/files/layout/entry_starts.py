"""Where a journal's entries start: at a short line with a date or a number, or that recurs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from dreamcoder.files.layout.header import DENIAL, reads_like_a_report
from dreamcoder.files.layout.journal_lines import ID, WRAPPED, Kind, Line, Sort
from dreamcoder.files.layout.names import has_role

Entry = tuple[list[Line], list[Line]]  # The lines that start it, and its others.
_ASKS = re.compile(r"[^:]{1,24}:.*\?\s*")


def find_entries(lines: Sequence[Line], counts: Counter[Kind]) -> list[Entry]:
    """The first is what stands before any start. `counts` is over all the files of a folder."""
    first = lines[0]  # A short first line that recurs is a banner, even with a stop: "Next one."
    short = first.sort == Sort.TEXT and first.rest.count(" ") < 4 and not DENIAL.match(first.rest)
    if short and first in lines[1:]:
        banner = first._replace(sort=Sort.BANNER, key=first.rest, marked=True)
        lines = [banner if line == first else line for line in lines]
    entries = list(_split(list(_speech_as_text(lines, counts))))
    opening, closing = entries[0][1], entries[-1][1]
    if entries[2:] and any(x.tells for x in opening) and not any(x.rest for x in closing):
        # Text before the first date and none after the last: each date ends its entry.
        heads_next = not opening[-1].typed.strip() and any(x.rest for x in entries[1][1][:1])
        if not heads_next and not any(line.tells for head, _ in entries for line in head):
            return [(head, body) for (_, body), (head, _) in pairwise(entries)]
    return entries


def _speech_as_text(lines: Sequence[Line], counts: Counter[Kind]) -> Iterator[Line]:
    """A label that mostly asks or answers is a speaker's, as is one among no usual fields."""
    filled = [Line(""), *(line for line in lines if line.typed.strip())]
    asking = {x.typed for x in filled if _ASKS.fullmatch(x.typed) and not x.names_an_entry}
    talk = Counter(b.kind for a, b in pairwise(filled) if {a.typed, b.typed} & asking)
    own, pairs = Counter(line.kind for line in lines), pairwise([Line(""), *lines])
    for is_field, group in groupby(pairs, lambda pair: pair[1].sort == Sort.FIELD):
        run = list(group)
        recurs = any(counts[x.kind] > 1 and x.typed[-1:] not in ".!?" for _, x in run)
        known = is_field and any(x.names_an_entry or has_role(x.key, "remarks") for _, x in run)
        usual = not is_field or recurs or known
        for above, line in run:
            label = (is_field or ID in line.fields) and line.key not in ("", "date")
            speaks = label and not line.is_sure and 2 * talk[line.kind] >= own[line.kind]
            wrapped = line.rest and line.sort == Sort.DATE and WRAPPED.search(above.typed[-20:])
            yield Line(line.typed, line.typed + ".") if speaks or wrapped or not usual else line


def _starting(lines: Sequence[Line]) -> set[Kind]:
    """The kinds that recur from the top on, or are sure. Failing those, any that stand apart."""
    places: dict[Kind, list[int]] = {}
    for index, line in enumerate(lines):
        if line.sort not in (Sort.TEXT, Sort.FIELD) or line.names_an_entry:
            places.setdefault(line.kind, []).append(index)
    first_report = next((index for index, line in enumerate(lines) if line.tells), len(lines))
    kinds, apart = set(), set()
    for kind, (first, *later) in places.items():
        line, led_in = lines[first], "".join(x.typed for x in lines[first - 2 : first])[-1:] == ":"
        later = later or (places.get((Sort.DATE, ""), [])[1:] if line.sort == Sort.DATE else [])
        from_the_top = first <= first_report and (later or line.is_sure or line.names_an_entry)
        spaced = not any(lines[index - 1].typed.strip() for index in (first, *later))
        stands_out = line.marked or line.names_an_entry or line.typed == line.typed.upper()
        if from_the_top or (later and line.is_sure):
            kinds.add(kind)
        elif later and (spaced or stands_out) and not led_in:
            apart.add(kind)
    given = places.keys() & {(Sort.GIVEN, "")}
    return given or (kinds if any(places[kind][1:] for kind in kinds) else kinds | apart)


def _split(lines: Sequence[Line]) -> Iterator[Entry]:
    """A start joins the head, unless the entry has `told` something or has its like already."""
    kinds, head, body, told = _starting(lines), list[Line](), list[Line](), False
    numbers = [line.fields[ID] for line in lines if line.kind == (Sort.NUMBER, "")] or ["1"]
    step, last, inner = -1 if numbers[-1] == "1" != numbers[0] else 1, 0, 0
    ruled = [any(x.tells for x in run) for _, run in groupby(lines, lambda x: x.sort == Sort.RULE)]
    boxed = Sort.RULE if 3 * sum(ruled) < len(ruled) else None  # Rules stand round the headings.
    for above, line in pairwise([Line(""), *lines]):
        starts = line.kind in kinds or (line.sort == Sort.LABEL and not told)
        if starts and line.fields.get(ID, "").isdecimal():
            # A list within a report, or a line that happens to begin with a number, starts nothing.
            n, spaced = int(line.fields[ID]), not above.typed.strip()
            if last and told and (not line.key or line.rest[:1].islower()):
                goes_on = 0 < (n - last) * step < 100 and (spaced or not inner or n != inner + 1)
                starts = goes_on or (spaced and reads_like_a_report(line.rest))
            last, inner = (n, 0) if starts else (last, n)
        again = starts and line.sort != boxed and any(x.kind == line.kind for x in head)
        if starts and (told or again or not head):
            cut = len(body)  # A title or a field on the lines just above belongs to the start.
            while cut and body[cut - 1].sort in (Sort.BANNER, Sort.FIELD):
                cut -= 1
            if body[cut - 1].typed.strip() or (head and not told) if cut else head:
                cut = len(body)
            yield head, body[:cut]
            head, body, told = [], body[cut:], False
        body.append(line)
        told = told or line.tells
        if starts:
            head, body = head + body, []
    yield head, body
