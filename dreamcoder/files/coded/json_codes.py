"""Codes as JSON objects, which keep what a cell can't: links, offsets and confidences."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.records import Code
from dreamcoder.scheme.categories import EMOTIONS, EVENTS, Category
from dreamcoder.scheme.notation import NotationError, read_codes

Json = dict[str, Any]

_PARTIES = ("who", "to")
_KINDS = {name: name for name in EVENTS} | {"body": "body_parts"}
_KINDS |= {category.noun: name for name, category in EVENTS.items() if " " not in category.noun}


def as_object(category: Category, code: Code) -> Json:
    item: Json = {"emotion" if category is EMOTIONS else "code": code.symbol}
    item |= dict(zip(_PARTIES, code.parties, strict=False))
    item |= {"evidence": code.own_evidence, "start": code.start}
    item["confidence"] = code.confidence and round(code.confidence, 3)
    if category is EMOTIONS:
        item["character"] = code.members[0][0][1]
    if category.parties and (category is not EMOTIONS or "+" in code.parties[0]):
        item["links"] = [[link for _, link in party] for party in code.members]
    return item


def read_confidence(cell: object) -> float | None:
    try:
        value = float(cell_text(cell).replace(",", "."))
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None


def from_object(category: Category, item: Json, cast: Sequence[Code], *, searched: bool) -> Code:
    """`searched` says that null evidence means that the report has none, not that it is unknown."""
    given = [party for key in _PARTIES if (party := item.get(key))]
    parties = [_party(party, cast) for party in given]
    symbol = item.get("emotion") or item.get("code") or ""
    written = Code(str(symbol), tuple(parties)).written
    if len(typed := read_codes(category, written)) != 1:
        raise NotationError(f"'{cell_text(item)[:60]}' is not one {category.noun}")
    evidence, start = item.get("evidence"), item.get("start")
    if not isinstance(evidence, str):
        evidence = "" if searched and "evidence" in item else None
    start = start if isinstance(start, int) else None
    confidence = read_confidence(item.get("confidence"))
    code = replace(typed[0], evidence=evidence, start=start, confidence=confidence)
    links = item.get("links") or ([[item["character"]]] if "character" in item else given)
    return _with_links(code, links, cast) if isinstance(links, list) else code


def _party(party: object, cast: Sequence[Code]) -> str:
    """A party is written out, or is a list in which a number is a character's index."""
    members = party if isinstance(party, list) else [party]
    return "+".join(
        cast[m].symbol if isinstance(m, int) and 0 <= m < len(cast) else str(m or "Q")
        for m in members
    )


def _with_links(code: Code, links: list[object], cast: Sequence[Code]) -> Code:
    """A link is kept only where it leads to a character with the member's symbol."""
    members = code.members
    for party, own in zip(members, links, strict=False):
        for index, link in enumerate(own[: len(party)] if isinstance(own, list) else ()):
            name = party[index][0]
            if isinstance(link, int) and 0 <= link < len(cast) and cast[link].symbol == name:
                party[index] = name, link
    return code.with_members(members)


def spread_events(table: Table) -> Table:
    """`events`, one list of every kind, as a column for each kind that `events_coded` names."""
    if not table.has_nulls or not {"events", "events_coded"} <= set(table.header):
        return table
    others = [name for name in table.header if name not in ("events", "events_coded", *EVENTS)]
    rows = []
    for number, cells in table.rows:
        row: Json = dict(zip(table.header, cells, strict=True))
        try:
            found: Json = {_KINDS[kind]: [] for kind in row["events_coded"] or ()}
            for event in row["events"] or ():
                found[_KINDS[event["kind"]]].append(event)
        except (KeyError, TypeError) as error:
            raise DreamcoderError(
                f"{table.name}, line {number}: each of 'events' needs a 'kind' that "
                f"'events_coded' lists. The kinds are {', '.join(EVENTS)}."
            ) from error
        rows.append((number, [*(row[name] for name in others), *map(found.get, EVENTS)]))
    return replace(table, header=[*others, *EVENTS], rows=list(rows))
