"""Which columns of a table hold the record: the codes, and what goes with them."""

import re
from collections.abc import Sequence

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.evidence_cell import EVENT_EVIDENCE, read_evidence
from dreamcoder.files.formats.table import Row, Table, cell_text, is_blank
from dreamcoder.files.layout import columns
from dreamcoder.files.layout.names import find_name, has_role, normal, with_role
from dreamcoder.files.options import ReadOptions
from dreamcoder.messages import listing, log, quietly
from dreamcoder.records import CodedDream, Status, carried_columns
from dreamcoder.scheme.categories import CATEGORIES, EVENTS, OPTIONAL, Category
from dreamcoder.scheme.notation import NOT_CODED, NotationError, read_codes

#: The columns that end every coded table.
EVENT_COLUMNS = (*EVENTS, EVENT_EVIDENCE)

_PREFIX = "hvdc"
_CODE = re.compile(r"\b(?:[1-8][a-z]{3}|(?-i:AN|AP|SD|CO|HA))\b", re.IGNORECASE)
#: Enough of the notation to tell a mistyped code from a rating or a word.
_ATTEMPT = re.compile(r"\b[1-8](?:[MFJI][A-Z][ATCB]|ANI)\b|^D ?[A-Z]?\d|\d ?[>=] ?D\b", re.I)


def record_names(others: Sequence[str]) -> dict[str, str]:
    """What each of our columns is called beside the input's, where those keep their names."""
    depths = {r: max((n + 1 for n, _ in _namesakes(others, r)), default=0) for r in EVENT_COLUMNS}
    return {r: f"{_PREFIX}_" * depths.get(r, 0) + r for r in (*columns.CONTRACT, *EVENT_COLUMNS)}


def _namesakes(names: Sequence[str], role: str) -> list[tuple[int, str]]:
    """The columns with just that name, each after how many prefixes it has."""
    pattern = re.compile(f"((?:{_PREFIX})*){normal(role)}")
    return [(m[1].count(_PREFIX), name) for name in names if (m := pattern.fullmatch(normal(name)))]


def holds_codes(table: Table, options: ReadOptions) -> int:
    """Whether a sheet could be the one with the codes."""
    if given := options.characters_column or options.emotions_column:
        return bool(find_name(table.header, given.split(",")[0]))
    return any(with_role(table.header, name) for name in CATEGORIES if name not in EVENTS) or any(
        _in_notation(table, column, category)
        for name, category in EVENTS.items()
        for column in with_role(table.header, name)
    )


def record_columns(table: Table, options: ReadOptions) -> dict[str, str]:
    """The table's name for each column of the record that it has."""
    given = {"characters": options.characters_column, "emotions": options.emotions_column}
    found = {role: _column(table, role, name) for role, name in given.items()}
    events = _event_columns(table, list(found.values()))
    if not any(found.values()) and not events.keys() & EVENTS.keys():
        raise DreamcoderError(
            f"{table.name} has no 'characters' or 'emotions' column (it has "
            f"{listing(table.header)}). Code it with `dreamcoder annotate`, or name the columns "
            "with --characters-column and --emotions-column."
        )
    for role, name in found.items():
        if name is None:
            log.info(
                f"{table.name}: no '{role}' column, so they count as not coded (--{role}-column)."
            )
        elif name != role:
            log.info(f"{table.name}: {role} from '{name}'.")
    if renamed := [f"{r} from '{name}'" for r, name in events.items() if normal(name) != normal(r)]:
        log.info(f"{table.name}: {', '.join(renamed)}.")
    if not any(given.values()) and not columns.is_coded_table(table):
        _refuse_overflow(table, list(found.values()))
    found |= {role: find_name(table.header, role) for role in columns.CONTRACT[5:]}
    if found["status"] and not found["scheme"]:
        typed = [cell_text(cell) for cell in table.column(found["status"]) if not is_blank(cell)]
        if typed and not any(Status.read(cell).state for cell in typed):
            log.info(f"{table.name}: '{found['status']}' is taken for a column of your own.")
            found["status"] = None
    if not found["status"]:
        found["confidence"] = None
    return {role: name for role, name in found.items() if name} | events


def earlier_events(rows: Sequence[CodedDream]) -> list[str]:
    """Those of the input's columns that hold an earlier coding of its events."""
    names = [
        n for n in carried_columns(rows) if has_role(n, *EVENTS) or _namesakes([n], EVENT_EVIDENCE)
    ]
    cells: list[Row] = [(0, [row.dream.columns.get(name) for name in names]) for row in rows]
    with quietly():
        return list(_event_columns(Table("The input", names, cells), []).values())


def _event_columns(table: Table, taken: list[str | None]) -> dict[str, str]:
    names = [name for name in table.header if name not in taken]
    named = {role: max(same) for role in EVENT_COLUMNS if (same := _namesakes(names, role))}
    complete = named.keys() >= set(EVENT_COLUMNS) - set(OPTIONAL)
    found = {
        role: name
        for role, (prefixes, name) in named.items()
        if prefixes or (complete and role not in OPTIONAL)
    }
    own: list[str] = []
    if complete:
        ours, own = _optional_columns(table, names, found)
        found |= ours
        names = [name for name in names if name not in own]
        own = [name for name in own if not all(map(is_blank, table.column(name)))]
    for role, category in EVENTS.items():
        if role in found:
            continue
        alike = {
            name: _in_notation(table, name, category)
            for name in names
            if has_role(name.rstrip("0123456789"), role)
        }
        own += [name for name, holds in alike.items() if holds is False]
        coded = [name for name, holds in alike.items() if holds]
        if len(coded) > 1:
            raise DreamcoderError(
                f"{table.name} has codes for {category.label} in {listing(coded)}. "
                f"Put them in one column, with semicolons between them: {category.example}"
            )
        # In a table of ours without events, an empty column came from the input.
        empty = [name for name, holds in alike.items() if holds is None and has_role(name, role)]
        if chosen := coded or ([] if find_name(table.header, "scheme") else empty):
            found[role] = chosen[0]
    if own:
        log.info(f"{table.name}: taken for columns of your own, not for codes: {listing(own)}.")
    return found


def _optional_columns(
    table: Table, names: list[str], found: dict[str, str]
) -> tuple[dict[str, str], list[str]]:
    """In a table of ours, which may lack them: our optional columns, and the input's namesakes.

    Ours stand after the body parts, or have a share in the events' evidence.
    """
    parts, words = (names.index(found[role]) for role in ("body_parts", EVENT_EVIDENCE))
    scheme = names.index(name) if (name := find_name(names, "scheme")) else len(names)
    carried = names[scheme : parts if parts > scheme else None]
    alike = {n: role for role in OPTIONAL if role not in found for n in names if has_role(n, role)}
    cells = table.column(found[EVENT_EVIDENCE]) if set(alike) - set(names[parts:words]) else []
    evidenced = {role for cell in cells for role in read_evidence(EVENT_EVIDENCE, cell_text(cell))}
    ours, inputs = {}, []
    for name, role in alike.items():
        placed = name in names[parts:words] or not evidenced.isdisjoint(OPTIONAL)
        if placed and normal(name) == role and _in_notation(table, name, EVENTS[role]) is not False:
            ours[role] = name
        elif (evidenced or name in carried) and NOT_CODED not in table.column(name):
            inputs.append(name)
    return ours, inputs


def _in_notation(table: Table, name: str, category: Category) -> bool | None:
    """Whether most of what a column says is in the notation. None where it says nothing."""
    cells = table.column(name)
    if any(isinstance(cell, list) and all(isinstance(i, dict) for i in cell) for cell in cells):
        return True
    typed = {cell_text(cell).strip().lower() for cell in cells} - columns.MISSING - {""}
    signs = []
    # A thousand cells from all over the column tell as much as all would.
    for cell in sorted(typed - {NOT_CODED})[:: len(typed) // 1000 + 1]:
        try:
            signs += [True] if read_codes(category, cell) else []
        except NotationError:
            signs.append(bool(_ATTEMPT.search(cell)))
    if signs:
        return 2 * sum(signs) >= len(signs)
    return typed != {"0"} if typed else None


def _column(table: Table, role: str, given: str | None) -> str | None:
    """Several names, with commas between them, are joined into a new column of the table."""
    if not given or "," not in given or given in table.header:
        return columns.pick(table, role, given, [])
    names = [columns.named(table, name.strip(), f"--{role}-column") for name in given.split(",")]
    parts = zip(*map(table.column, names), strict=True)
    joined = ["; ".join(cell_text(cell) for cell in cells if not is_blank(cell)) for cells in parts]
    table.rows = [(n, [*cells, cell]) for (n, cells), cell in zip(table.rows, joined, strict=True)]
    table.header = [*table.header, " + ".join(names)]
    return table.header[-1]


def _refuse_overflow(table: Table, used: list[str | None]) -> None:
    """Codes in `Character 2`, or in a column with no name, would be lost without a word."""
    numbered = (
        name
        for name in table.header
        if name not in used
        if re.fullmatch(r"column_\d+", name)
        or has_role(name.rstrip("0123456789"), "characters", "emotions")
    )
    if more := [n for n in numbered if any(_CODE.match(cell_text(c)) for c in table.column(n))]:
        raise DreamcoderError(
            f"{table.name} has further codes in {listing(more)}. Name all the columns to read, "
            "as in --characters-column 'Character,Character 2', and likewise --emotions-column."
        )
