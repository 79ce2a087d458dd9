"""What a code column can't say, kept in the evidence's labels: `1MKA#2 AN (3): angry`.

`#2` is the second character with that symbol, and `(3)` the third place where the words stand.
Only a row that a person has worked on has marks, and only where they tell something apart.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dreamcoder.files.coded.evidence_cell import HOLDS, label, row_evidence, unmarked
from dreamcoder.files.coded.wording import occurrences
from dreamcoder.files.formats.table import cell_text
from dreamcoder.records import Code, CodedDream, Coding, Member
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, Category

_MEMBER = re.compile(r"\b(?:[DQ]|[1-8][A-Z]{3})\b(?:#(\d+))?")
_PLACE = re.compile(r"\((\d+)\)$")


def _namesakes(cast: Sequence[Code], symbol: str) -> list[int]:
    return [index for index, character in enumerate(cast) if character.symbol == symbol]


def _marked_label(category: Category, code: Code, coding: Coding, text: str) -> str:
    def member(name: str, link: int | None) -> str:
        alike = _namesakes(coding.characters, name)
        return f"{name}#{alike.index(link) + 1}" if alike[1:] and link in alike else name

    parties = tuple("+".join(member(*m) for m in party) for party in code.members)
    starts = list(occurrences(text, code.own_evidence or ""))
    # With no mark, codes that are alike would be taken to have a place each.
    sharing = [c for c in coding.codes[category.name] if c.start == code.start]
    shared = starts[1:] and sum(other.written == code.written for other in sharing) > 1
    marked = starts if shared else starts[1:]
    place = f" ({starts.index(code.start) + 1})" if code.start in marked else ""
    return label(category, replace(code, parties=parties)) + place


def evidence_items(column: str, row: CodedDream) -> Iterator[str]:
    """The labels and words of one evidence cell."""
    if not (coding := row.coding or row.held):
        return
    by_a_person = not row.is_model_guess or row.coded_by.edited
    marking = by_a_person and any(code.links or code.start is not None for code in coding.items)
    for category in HOLDS[column]:
        codes = coding.codes.get(category.name, ())
        labels = [label(category, code) for code in codes]
        for code, plain in zip(codes, labels, strict=True):
            own = plain
            if marking:
                own = _marked_label(category, code, coding, row.dream.text)
            # A label with no words keeps the others of its kind in their places.
            needed = marking and (own != plain or labels.count(plain) > 1)
            if code.own_evidence or code.erased or needed:
                yield f"{own}: {code.own_evidence or ''}"


def with_marks(coding: Coding, cells: Mapping[str, object], text: str) -> Coding:
    """The coding with the links and places that its marks give.

    A mark is passed over where codes with its label, or characters with its symbol, have been
    added or removed since, as it could then mean another.
    """
    both = "".join(cell_text(cells.get(column)) for column in HOLDS)
    if "#" not in both and "):" not in both:
        return coding
    evidence = row_evidence(cells, marks=True)
    listed = Counter(unmarked(written) for written, _ in evidence.get(CHARACTERS.name, ()))

    def linked(member: Member, number: str) -> Member:
        alike = _namesakes(coding.characters, name := member[0])
        sure = number and len(alike) == listed[name] and 0 < int(number) <= len(alike)
        return (name, alike[int(number) - 1]) if sure else member

    def marked(code: Code, written: str) -> Code:
        if "#" in written:
            numbers = iter(_MEMBER.findall(written))
            code = code.with_members([[linked(m, next(numbers)) for m in p] for p in code.members])
        if place := _PLACE.search(written):
            starts = dict(enumerate(occurrences(text, code.own_evidence or ""), 1))
            code = replace(code, start=starts.get(int(place[1])))
        return code

    def of_category(name: str, codes: Sequence[Code]) -> Iterator[Code]:
        labels = [label(CATEGORIES[name], code) for code in codes]
        for index, (code, plain) in enumerate(zip(codes, labels, strict=True)):
            own = [written for written, _ in evidence.get(name, ()) if unmarked(written) == plain]
            unchanged = len(own) == labels.count(plain)
            yield marked(code, own[labels[:index].count(plain)]) if unchanged else code

    return replace(coding, codes={n: tuple(of_category(n, c)) for n, c in coding.codes.items()})
