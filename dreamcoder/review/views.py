"""All that reaches the browser. Of a blind table that is the reports, the ages and own codes."""

from dataclasses import dataclass
from typing import Literal

from dreamcoder.api.review import Review, version_of
from dreamcoder.api.review_rows import Person, Span, working_coding
from dreamcoder.cast.mentions import name_in
from dreamcoder.files.coded.evidence_cell import label
from dreamcoder.messages import plural
from dreamcoder.records import CHECKED, REVIEW, SKIPPED, Code, CodedDream, Coding, Member
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS
from dreamcoder.scheme.codes import is_character
from dreamcoder.scheme.plain_words import in_words

Stage = Literal["uncoded", "unfinished", "doubtful", "unchecked", "done", "skipped"]
_OPENING = 70


@dataclass(frozen=True)
class Line:
    """A report in the list."""

    key: str
    series: str
    id: str
    opening: str
    stage: Stage
    confidence: float | None


@dataclass(frozen=True)
class Clash:
    clash: str
    key: str | None
    mine: str
    theirs: str


@dataclass(frozen=True)
class State:
    revision: int
    unwritten: int
    problem: str
    clashes: list[Clash]


@dataclass(frozen=True)
class Table:
    title: str
    blind: bool
    person: Person
    lines: list[Line]
    state: State


@dataclass(frozen=True)
class Shown:
    """A code. `tag` marks its words, and `name` is a character's, which can be settled."""

    symbol: str
    parties: list[list[Member]]
    written: str
    tag: str
    meaning: str
    words: str
    span: Span | None
    doubt: str
    name: str | None


@dataclass(frozen=True)
class Report:
    line: Line
    version: str
    text: str
    age: str
    remarks: list[str]
    by_model: bool
    codes: dict[str, list[Shown]]


@dataclass(frozen=True)
class Saved:
    step: int
    report: Report
    state: State
    note: str


def table(review: Review) -> Table:
    lines = [_line(review, key, row) for key, row in review.table.rows.items()]
    title = "Blind coding" if review.blind else review.table.path.name
    return Table(title, review.blind, review.last_person, lines, state(review))


def state(review: Review) -> State:
    opened, clashes = review.table, []
    for clash, edit in list(opened.clashes.items())[:3]:
        key = review.row_of_clash(clash)
        theirs = opened.rows[key].coding or opened.rows[key].held if key else None
        clashes.append(Clash(clash, key, _listed(edit.coding or edit.held), _listed(theirs)))
    return State(opened.revision, opened.unwritten, discreet(review, review.problem), clashes)


def discreet(review: Review, message: str) -> str:
    """A file's name can tell the condition."""
    path = review.table.path
    for name in (path.resolve(), path, path.name) if review.blind else ():
        message = message.replace(str(name), "[the table]")
    return message


def settled(review: Review, recoded: int) -> str:
    return f"That recoded {plural(recoded, 'report')}, and is in the cast list {review.cast.name}."


def report(review: Review, key: str, person: Person) -> Report:
    row, stored = review.row(key), review.table.rows[key]
    coding = working_coding(row, person)
    named = row.coding is not None and not review.blind
    codes = {n: [_shown(n, c, coding, named) for c in own] for n, own in coding.codes.items()}
    remarks = []
    if row.stale and row.held:
        remarks.append("These codes were made for other words, and count once you accept them.")
    elif row.status.reason and not row.held and not review.blind:
        remarks.append(f"Why: {row.status.reason}.")
    if row is not stored:
        remarks.append("Names are coded as this series' reports explain them.")
    version, line = version_of(stored), _line(review, key, row)
    return Report(
        line,
        version,
        row.dream.text,
        row.dream.age,
        remarks,
        bool(row.coding and row.began_with_a_model),
        codes,
    )


def _stage(row: CodedDream) -> Stage:
    if row.state == SKIPPED:
        return "skipped"
    if row.coding is None:
        return "unfinished" if row.held else "uncoded"
    if row.state == CHECKED or not row.is_model_guess:
        return "done"
    return "doubtful" if row.state == REVIEW else "unchecked"


def _line(review: Review, key: str, row: CodedDream) -> Line:
    series, ident = ("", "") if review.blind else (row.dream.series, row.dream.id)
    confidence = row.coding.confidence if row.coding else None
    return Line(key, series, ident, row.dream.text[:_OPENING], _stage(row), confidence)


def _listed(coding: Coding | None) -> str:
    codes = coding.codes if coding else {}
    return "; ".join(label(CATEGORIES[n], c) for n, own in codes.items() for c in own) or "no codes"


def _shown(name: str, code: Code, coding: Coding, named: bool) -> Shown:
    category, words = CATEGORIES[name], code.own_evidence or ""
    return Shown(
        code.symbol,
        code.members,
        code.written,
        category.letters + code.symbol,
        in_words(name, code, coding),
        words,
        (code.start, code.start + len(words)) if words and code.start is not None else None,
        _doubt(name, code, coding),
        name_in(words) if named and category is CHARACTERS else None,
    )


def _doubt(name: str, code: Code, coding: Coding) -> str:
    if name == CHARACTERS.name and (why := code.character.impossibility):
        return f"Impossible: {why}."
    cast = [character.symbol for character in coding.characters]
    for member, link in (member for party in code.members for member in party):
        if link is None and is_character(member) and CHARACTERS.name in coding.codes:
            return f"Which {member}?" if member in cast else f"{member} is not a character here."
    return ""
