"""The rows of a table as dreams."""

import shlex
import unicodedata
from itertools import pairwise

from dreamcoder.errors import WARNING, DreamcoderError, Note, listing, plural, warning
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout import columns
from dreamcoder.files.options import ReadOptions
from dreamcoder.records import Dream


def rows_as_dreams(table: Table, stem: str, options: ReadOptions, note: Note) -> list[Dream]:
    """The reports of a table. Any codes in it are ordinary columns."""
    text = columns.text_column(table, options.text_column, []) if table.rows else None
    return table_dreams(table, stem, options, note, text=text, record=[])


def table_dreams(
    table: Table,
    stem: str,
    options: ReadOptions,
    note: Note,
    *,
    text: str | None,
    record: list[str],
    tell_age: bool = True,
) -> list[Dream]:
    """A dream for each row. `record` names the columns that hold codes, which aren't carried."""
    if not table.rows:
        raise DreamcoderError(f"{table.name} has a header but no rows. Check that it was saved.")
    named_id = options.id_column and columns.named(table, options.id_column, "--id-column")
    series = columns.pick(table, "series", options.series_column, [text, named_id])
    ident = columns.pick(table, "id", options.id_column, [text, series])
    chosen = {"reports": text, "series": series, "ids": ident}
    for line in table.notes:
        plain = f"{table.name}: {line.removeprefix(WARNING)}"
        note(warning(plain) if line.startswith(WARNING) else plain)
    sources = [f"{role} from '{name}'" for role, name in chosen.items() if name]
    if sources:
        note(f"{table.name}: {', '.join(sources)}.")

    used = {text, series, ident, *record}
    carried = columns.carried_names([name for name in table.header if name not in used])
    places = [(new, table.header.index(old)) for old, new in carried.items()]
    hidden = frozenset(carried[name] for name in table.hidden if name in carried)
    count = len(table.rows)

    def cells(name: str | None, default: list[str]) -> list[str]:
        return [cell_text(cell) for cell in table.column(name)] if name else default

    names = [name.strip() for name in cells(series, [stem] * count)]
    _warn_of_series(table.name, names, note)
    ids = cells(ident, [str(number) for number in range(1, count + 1)])
    if ident and not options.id_column and (number := _restarting(table, names, ids)):
        line = (
            f"{table.name}: '{ident}' repeats while '{number}' starts again, so it seems to be the "
            f"dreamer. Their dreams are pooled unless you add --series-column {shlex.quote(ident)}."
        )
        note(warning(line))
    ages = columns.read_ages(table, options, note if tell_age else lambda _: None)
    return [
        Dream(
            name,
            id_.strip(),
            report,
            age,
            {n: row[i] for n, i in places},
            numbered=not ident,
            named_after_file=not series,
            hidden=hidden,
        )
        for name, id_, report, age, (_, row) in zip(
            names, ids, cells(text, [""] * count), ages, table.rows, strict=True
        )
    ]


def _restarting(table: Table, series: list[str], ids: list[str]) -> str | None:
    """The column, if there is one, that counts up under each id and starts again under another."""
    rows_of: dict[tuple[str, str], list[int]] = {}
    for index, key in enumerate(zip(series, ids, strict=True)):
        rows_of.setdefault(key, []).append(index)
    if len(rows_of) in (1, len(ids)):
        return None
    for name, first in zip(table.header, table.rows[0][1], strict=True):
        if not cell_text(first).strip()[:1].isdecimal():
            continue
        cells = [cell_text(cell).strip().removesuffix(".0") for cell in table.column(name)]
        if all(cell.isdecimal() and len(cell) < 9 for cell in cells):
            runs = [[int(cells[index]) for index in rows] for rows in rows_of.values()]
            counts_up = all(a < b for run in runs for a, b in pairwise(run))
            if counts_up and len(set(zip(series, cells, strict=True))) < len(cells):
                return name
    return None


def _warn_of_series(table: str, names: list[str], note: Note) -> None:
    if empty := names.count(""):
        line = (
            f"{table}: the series is empty in {plural(empty, 'row')}, which count as a series of "
            "their own. If they belong to the series above them, fill it in."
        )
        note(warning(line))
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        key = unicodedata.normalize("NFKC", name).casefold().strip(".,;:'").lstrip("0")
        spellings.setdefault("".join(key.split()), []).append(name)
    if alike := [" and ".join(group) for group in spellings.values() if len(group) > 1]:
        note(
            warning(
                f"{table}: these count as different series: {listing(alike, 5)}. Respell any slip."
            )
        )
