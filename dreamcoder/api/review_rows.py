"""What a person can do to one row, and what that makes of its status and its coder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.wording import occurrences
from dreamcoder.records import (
    CHECKED,
    SKIPPED,
    UNFINISHED,
    Code,
    CodedBy,
    CodedDream,
    Coding,
    Member,
    Status,
)
from dreamcoder.scheme import editing
from dreamcoder.scheme.categories import CATEGORIES, Category
from dreamcoder.text.span_finder import SpanFinder

Span = tuple[int, int]


@dataclass(frozen=True)
class Person:
    """Who is coding, and the categories that they code in a row that has no codes yet."""

    name: str = ""
    categories: tuple[str, ...] = ()


class Put(msgspec.Struct, tag="put"):
    """A new code, or one for that at `index`, which keeps its words unless given a `span`."""

    category: str
    symbol: str
    parties: list[list[Member]]
    span: Span | None = None
    index: int | None = None


class Remove(msgspec.Struct, tag="remove"):
    category: str
    index: int


class Include(msgspec.Struct, tag="include"):
    """Says that a category is coded in this row, or that an empty one is not."""

    category: str
    coded: bool


class Accept(msgspec.Struct, tag="accept"): ...


class Skip(msgspec.Struct, tag="skip"): ...


Action = Put | Remove | Include | Accept | Skip


def working_coding(row: CodedDream, person: Person) -> Coding:
    """The codes to work on. A stale row's lose their words, which were of another report."""
    coding = row.coding or row.held or editing.with_categories(Coding({}), person.categories)
    if row.stale:
        coding = coding.mapped(lambda code: replace(code, evidence=None, start=None, erased=False))
    codes = {name: _placed(own, row.dream.text) for name, own in coding.codes.items()}
    return editing.linked(replace(coding, codes=codes))


def _placed(codes: Sequence[Code], text: str) -> tuple[Code, ...]:
    """A table has words, not places. Codes that are alike, and have like words, take one each."""
    placed, finder = list(codes), SpanFinder(text)
    for index, code in enumerate(codes):
        if code.start is None and (words := code.own_evidence):
            spans = [(s, s + len(words)) for s in occurrences(text, words)] or finder.spans(words)
            taken = {other.start for other in placed if other.written == code.written}
            for start, end in [span for span in spans if span[0] not in taken][:1] or spans[:1]:
                placed[index] = replace(code, evidence=text[start:end], start=start)
    return tuple(placed)


def after(row: CodedDream, action: Action, person: Person) -> CodedDream:
    """A row that a person began counts only once they accept it."""
    if isinstance(action, Skip):
        coded_by = replace(row.coded_by, edited=False) if row.coder else _signed(row, person)
        return CodedDream(row.dream, None, Status(SKIPPED, "not a dream"), coded_by)
    before = working_coding(row, person)
    if isinstance(action, Accept):
        for character in before.characters:
            editing.check_character(character.symbol)
        coded_by = row.coded_by if row.coding else _signed(row, person, before)
        if not before.codes:
            raise DreamcoderError("Choose at least one category to code.")
        return CodedDream(row.dream, before, Status(CHECKED), coded_by)
    coding, coded_by = _changed(before, action, row.dream.text), _signed(row, person, before)
    if row.coding:
        return CodedDream(row.dream, coding, row.status, coded_by)
    return CodedDream(row.dream, None, UNFINISHED, coded_by, held=coding)


def _signed(row: CodedDream, person: Person, kept: Coding | None = None) -> CodedBy:
    if kept and (row.coding or row.held) and (row.began_with_a_model or kept.confidence):
        return replace(row.coded_by, is_model=True, edited=True)
    coded_by = CodedBy.read(" ".join(person.name.split()))
    if coded_by.is_model or not coded_by.name.isprintable() or len(coded_by.name) > 100:
        raise DreamcoderError("That can't be told from a model's name, or is too long for one.")
    return coded_by if coded_by.name or row.began_with_a_model else row.coded_by


def _changed(coding: Coding, action: Put | Remove | Include, text: str) -> Coding:
    if action.category not in CATEGORIES:
        raise DreamcoderError(f"There is no category '{action.category[:30]}'.")
    category, own = CATEGORIES[action.category], coding.codes.get(action.category, ())
    if isinstance(action, Include):
        others = [name for name in coding.codes if name != category.name]
        if not (others or action.coded):
            raise DreamcoderError("A coded report needs at least one category.")
        return editing.with_categories(coding, [*others, *[category.name] * action.coded])
    if action.index is not None and not 0 <= action.index < len(own):
        raise DreamcoderError("That code is no longer there.")
    if isinstance(action, Remove):
        return editing.without_code(coding, category, action.index)
    return editing.with_code(coding, category, action.index, _code(category, own, action, text))


def _code(category: Category, own: Sequence[Code], put: Put, text: str) -> Code:
    code = Code(put.symbol).with_members(put.parties)
    if put.span:
        start, end = put.span
        if not 0 <= start < end <= len(text):
            raise DreamcoderError(f"Those words for the {category.noun} are not in the report.")
        return replace(code, evidence=text[start:end], start=start)
    if put.index is None:
        return code
    return replace(code, evidence=own[put.index].own_evidence, start=own[put.index].start)
