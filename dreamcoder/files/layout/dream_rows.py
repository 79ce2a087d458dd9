"""The rows of a table as dreams."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import STACKED, Table, cell_text
from dreamcoder.files.layout import columns, dreamers
from dreamcoder.files.layout.ages import age_group
from dreamcoder.files.layout.names import find_name, has_role, normal
from dreamcoder.files.options import ReadOptions
from dreamcoder.messages import plural
from dreamcoder.records import Dream


def rows_as_dreams(table: Table, stem: str, options: ReadOptions) -> list[Dream]:
    """The reports of a table. Any codes in it are ordinary columns."""
    if "," in (wanted := options.text_column or "") and not find_name(table.header, wanted):
        # With a column for each night and no other sign of the dreamer, each row is one.
        nights = [columns.named(table, name.strip(), "--text-column") for name in wanted.split(",")]
        series, ident = dreamers.series_and_id(table, options, nights[0], nights)
        table, series = table.stacked(nights), options.series_column or series or ident
        options = replace(options, series_column=series or STACKED[0], id_column=STACKED[1])
        return table_dreams(table, stem, options, table.header[-1], record=[], coding=True)
    text = columns.text_column(table, options.text_column, []) if table.rows else None
    return table_dreams(table, stem, options, text, record=[], coding=True)


def table_dreams(
    table: Table, stem: str, options: ReadOptions, text: str | None, record: list[str], coding: bool
) -> list[Dream]:
    """A dream for each row. `record` has the columns of codes. Ages matter only for `coding`."""
    if not (count := len(table.rows)):
        raise DreamcoderError(f"{table.name} has a header but no rows. Check that it was saved.")
    series, ident = dreamers.series_and_id(table, options, text, record)
    chosen = {"reports": text, "series": series, "ids": ident} if table.header_row else {}
    if sources := ", ".join(f"{role} from '{name}'" for role, name in chosen.items() if name):
        table.notes.append(f"{sources}.")
    reports = list(map(cell_text, table.column(text))) if text else [""] * count
    names = dreamers.series_names(table, series, reports, options) if series else [stem] * count
    ids = table.texts(ident) if ident else map(str, range(1, count + 1))
    owners = names if series or not table.header_row else None
    others = [name for name in table.header if name not in (text, series, ident, *record)]
    carried = columns.carried_names(others)
    cells = {new: table.column(old) for old, new in carried.items()}
    for role in "age", "sex":
        for name in columns.by_role(table, others, role)[:1]:
            pairs = zip(table.column(name), _for_all(table.texts(name), owners), strict=True)
            new = carried[name] if has_role(name, role) else f"dreamer_{role}"
            cells[new] = [own if cell_text(own).strip() else said or own for own, said in pairs]
    ages = _ages(table, options, owners, coding)
    table.tell()
    hidden = frozenset(carried[name] for name in table.hidden if name in carried)
    dream = partial(Dream, numbered=not ident, named_after_file=not series, hidden=hidden)
    rows = zip(names, ids, reports, ages, *cells.values(), strict=True)
    return [dream(s, i, t, age, dict(zip(cells, row, strict=True))) for s, i, t, age, *row in rows]


def _for_all(cells: list[str], owners: list[str] | None) -> list[str]:
    """What is said of a dreamer, and never gainsaid, holds for all their rows."""
    if owners is None:  # With no column of dreamers, only a lone value speaks of the whole file.
        return [max(cells)] * len(cells) if cells.count("") == len(cells) - 1 > 1 else cells
    said = {(name, cell) for name, cell in zip(owners, cells, strict=True) if cell}
    counts = Counter(name for name, _ in said)
    only = {name: cell for name, cell in said if counts[name] == 1}
    return [cell or only.get(name, "") for name, cell in zip(owners, cells, strict=True)]


def _ages(table: Table, options: ReadOptions, owners: list[str] | None, coding: bool) -> list[str]:
    """Each row's age group. An age column is used unasked unless --dreamer-age is given."""
    found = [] if options.dreamer_age else columns.by_role(table, table.header, "age")
    if asked := options.age_column:
        found = [columns.named(table, asked, "--age-column")]
    if not found:
        return [options.dreamer_age or "adult"] * len(table.rows)
    cells, place = table.texts(found[0]), f"{table.name}, column '{found[0]}'"
    called = normal(found[0] + table.labels.get(found[0], ""))
    per_year = 12 if "month" in called else 1
    groups = {cell: age_group(cell, per_year) or "" for cell in cells}
    if asked and (bad := next((cell for cell in groups if cell and not groups[cell]), None)):
        problem = f"{place}, row {table.rows[cells.index(bad)][0]}: '{bad[:30]}' is not an age"
        raise DreamcoderError(f"{problem}. Type the years, or adult, teenager or child.")
    ages = _for_all([groups[cell] for cell in cells], owners)
    # Hardly anyone reports a dream at five, and a bare number is no range of ages.
    lowest = min((int(cell) for cell in groups if cell.isdecimal() and groups[cell]), default=99)
    if coding and not asked and lowest < (18 if re.search("group|range", called) else 6):
        raise DreamcoderError(
            f"{place} holds {lowest}, so it seems to be a survey's choice codes and not years. "
            "Add --dreamer-age adult (or teenager, or child), or name it with --age-column."
        )
    said = {"adult": "an adult", "": "an adult, for want of a clear age,"}
    taken = (f"{said.get(a, f'a {a}')} in {plural(n, 'row')}" for a, n in Counter(ages).items())
    line = f"by '{found[0]}', the dreamer is taken as {' and '.join(taken)}."
    if coding and "child" in ages and not asked:
        table.doubts.append(f"{line} If those aren't their ages, add --dreamer-age adult.")
    elif coding:
        table.notes.append(line)
    return [age or "adult" for age in ages]
