"""The evidence cells: `1FMA: my mother; D AP: scared` and `1ANI A6> D: chased; D SU: won`.

A label can have marks, which `evidence_marks` gives their meaning: `1MKA#2 AN (3): angry`.
"""

import operator
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from dreamcoder.files.formats.table import cell_text
from dreamcoder.records import Code
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EVENTS, Category
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import is_character

EVIDENCE, EVENT_EVIDENCE = "evidence", "event_evidence"
#: The categories whose words each column holds.
HOLDS = {
    EVIDENCE: [category for name, category in CATEGORIES.items() if name not in EVENTS],
    EVENT_EVIDENCE: list(EVENTS.values()),
}
#: A code's label and its words.
Item = tuple[str, str]

_MEMBER = r"(?:[DQ]|[1-8][A-Z]{3}(?:#\d{1,3})?)"
_PARTY = rf"{_MEMBER}(?:\+{_MEMBER})*"
_MARK = re.compile(r"#\d+| \(\d+\)")


def label(category: Category, code: Code) -> str:
    """The code with its category, since one cell holds several: `AD` is a setting or a door."""
    return _label(category, code.symbol, code.parties)


@lru_cache(maxsize=65_536)
def _label(category: Category, symbol: str, parties: tuple[str, ...]) -> str:
    return _heading(category) + Code(category.letters + symbol, parties).written


def _heading(category: Category) -> str:
    return f"{category.noun} " if category.optional else ""


def _label_pattern(category: Category) -> str:
    symbol = "|".join(map(re.escape, category.symbols))
    symbol = "[1-8][A-Z]{3}" if category is CHARACTERS else f"{category.letters}(?:{symbol})"
    who, to = f"{_PARTY} " * (category.parties > 0), f"(?: {_PARTY})?" * (category.parties > 1)
    return rf"{_heading(category)}(?P<{category.name}>{who}{symbol}{to}(?: \(\d{{1,5}}\))?)"


#: For a cell with `;` put before it, as a pattern that begins with a fixed sign is far faster.
_LABELS = {
    column: re.compile(rf";\s*(?:{'|'.join(map(_label_pattern, held))}):\s*", re.IGNORECASE)
    for column, held in HOLDS.items()
}


def remarks_in(column: str, cell: str) -> str:
    """What stands before the first label: a lab's own words."""
    first = _LABELS[column].search(cell := ";" + cell.strip())
    return cell[1 : first.start() if first else None]


def unmarked(written: str) -> str:
    return _MARK.sub("", written) if "#" in written or "(" in written else written


def read_evidence(column: str, cell: str, *, marks: bool = False) -> dict[str, list[Item]]:
    """The items of each category that has any. Erased evidence is a label with no words."""
    items: dict[str, list[Item]] = {}
    last: list[Item] = []
    for part in cell.strip().split(";"):
        head, colon, words = part.partition(":")
        if found := colon and _read_label(column, head, marks):
            last = items.setdefault(found[0], [])
            last.append((found[1], sys.intern(words.lstrip())))
        elif last:  # The words have a semicolon.
            last[-1] = last[-1][0], f"{last[-1][1]};{part}"
    return items


@lru_cache(maxsize=65_536)
def _read_label(column: str, head: str, marks: bool) -> tuple[str, str] | None:
    """The category of what stands before a colon, and that as we write it, if it is a label."""
    if not (found := _LABELS[column].match(f";{head}:")):
        return None
    name = str(found.lastgroup)
    written = _heading(CATEGORIES[name]) + found[name].upper()
    return name, written if marks else unmarked(written)


def row_evidence(cells: Mapping[str, object], *, marks: bool = False) -> dict[str, list[Item]]:
    first, second = (read_evidence(c, cell_text(cells.get(c)), marks=marks) for c in HOLDS)
    return first | second


def with_evidence(category: Category, codes: Sequence[Code], items: list[Item]) -> tuple[Code, ...]:
    """The codes of a cell, which have only their symbols and parties, with their words."""
    if not items:
        return tuple(codes)
    if len(items) == len(codes):
        worded = []
        for code, (written, words) in zip(codes, items, strict=True):
            if not words or written != _label(category, code.symbol, code.parties):
                break
            worded.append(
                Code(code.symbol, code.parties, words)
                if code.parties
                else _worded(code.symbol, words)
            )
        else:
            return tuple(worded)
    labels = [label(category, code) for code in codes]
    return tuple(
        Code(
            code.symbol,
            code.parties,
            words or None,
            inherited=bool(words) and (own, words) not in items,
            erased=words == "" and (own, words) in items,
        )
        for code, own, words in zip(codes, labels, match_evidence(labels, items), strict=True)
    )


@lru_cache(maxsize=65_536)
def _worded(symbol: str, words: str) -> Code:
    """Cached, so that a corpus has "my mother" only once. Codes with parties seldom repeat."""
    return Code(symbol, (), words)


def _is_beast(written: str) -> bool:
    return is_character(written) and not Character.of(written).is_human


def match_evidence(codes: Sequence[str], items: list[Item]) -> list[str | None]:
    """The words for each code of a record that may have been corrected since they were written.

    A code that was retyped in its place keeps the words of that place. After any other change,
    a code keeps its words only where it is certain which they are.
    """
    before = [code for code, _ in items]
    if list(codes) == before:
        return [words for _, words in items]
    now, then = Counter(codes), Counter(before)
    unmoved = sum(map(operator.eq, codes, before))
    if len(codes) == len(before) and unmoved == (now & then).total():
        # A person typed over an animal is someone else, not the animal corrected.
        pairs = zip(codes, items, strict=True)
        return [words if _is_beast(new) == _is_beast(old) else None for new, (old, words) in pairs]
    pools = {code: [w for c, w in items if c == code] for code in now if now[code] >= then[code]}
    return [pools[code].pop(0) if pools.get(code) else None for code in codes]
