"""The rows of a table as dreams."""

import unicodedata

from dreamcoder.errors import DreamcoderError, Note, listing, plural
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout import columns
from dreamcoder.files.options import ReadOptions
from dreamcoder.records import Dream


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
    named_id = options.id_column and table.named(options.id_column, "--id-column")
    series = columns.pick(table, "series", options.series_column, [text, named_id])
    ident = columns.pick(table, "id", options.id_column, [text, series])
    chosen = {"reports": text, "series": series, "ids": ident}
    table.tell(note)
    sources = [f"{role} from '{name}'" for role, name in chosen.items() if name]
    if sources:
        note(f"{table.name}: {', '.join(sources)}.")

    used = {text, series, ident, *record}
    carried = columns.carried_names([name for name in table.header if name not in used])
    places = [(new, table.header.index(old)) for old, new in carried.items()]
    count = len(table.rows)

    def cells(name: str | None, default: list[str]) -> list[str]:
        return [cell_text(cell) for cell in table.column(name)] if name else default

    names = [name.strip() for name in cells(series, [stem] * count)]
    _warn_of_series(table.name, names, note)
    ids = cells(ident, [str(number) for number in range(1, count + 1)])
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
        )
        for name, id_, report, age, (_, row) in zip(
            names, ids, cells(text, [""] * count), ages, table.rows, strict=True
        )
    ]


def _warn_of_series(table: str, names: list[str], note: Note) -> None:
    if empty := names.count(""):
        note(
            f"{table}: the series is empty in {plural(empty, 'row')}, which count as a series of "
            "their own. If they belong to the series above them, fill it in."
        )
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        key = unicodedata.normalize("NFKC", name).casefold().strip(".,;:'").lstrip("0")
        spellings.setdefault("".join(key.split()), []).append(name)
    if alike := [" and ".join(group) for group in spellings.values() if len(group) > 1]:
        note(f"{table}: these count as different series: {listing(alike, 5)}. Respell any slip.")
