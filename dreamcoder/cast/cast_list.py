"""The cast list: a table of name and code, with the series where there are several."""

import csv
import io
from functools import lru_cache
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.delimited import guard
from dreamcoder.files.formats.source import read_text
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.names import find_name, with_role
from dreamcoder.files.layout.tables import read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import atomically, check_output
from dreamcoder.files.writing import is_workbook, save_table
from dreamcoder.messages import quietly
from dreamcoder.scheme.notation import NotationError, read_character
from dreamcoder.text.letters import without_possessive


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """A name whatever its letter case and full stops, so that `J.R.` is `J R`."""
    return " ".join(without_possessive(name.casefold()).replace(".", " ").split())


def read_cast(source: Path | Table) -> dict[tuple[str, str], str]:
    """The code for each series and name. An empty series stands for every series."""
    table = source if isinstance(source, Table) else read_table(source, ReadOptions())
    name, code = find_name(table.header, "name"), find_name(table.header, "code")
    if not name or not code:
        raise DreamcoderError(
            f"{table.name} needs the header series,name,code and rows such as emma,Howard,1MHA."
        )
    series = with_role(table.header, "series")
    cast: dict[tuple[str, str], str] = {}
    codes: dict[tuple[str, str], str] = {}
    for number, cells in table.rows:
        row = {key: cell_text(cell).strip() for key, cell in zip(table.header, cells, strict=True)}
        try:
            if not name_key(row[name]):
                raise NotationError("the name is empty")
            typed = read_character(row[code])
            scope = row[series[0]] if series else ""
            if (first := codes.setdefault((scope.casefold(), name_key(row[name])), typed)) != typed:
                raise NotationError(f"{row[name]} already has the code {first}; keep one")
            cast[scope, row[name]] = typed
        except NotationError as error:
            raise DreamcoderError(f"{table.name}, row {number}: {error}.") from error
    return cast


def write_entry(path: Path, series: str, name: str, code: str) -> None:
    """Adds a name to the list at `path`, or changes its code. All else in the file stays."""
    try:
        code, series, name = read_character(code), series.strip(), " ".join(name.split())
    except NotationError as error:
        raise DreamcoderError(f"{name}: {error}.") from error
    if not name_key(name) or guard(name) != name:
        raise DreamcoderError(f"'{name}' can't be a name in a cast list.")
    check_output(
        path, (".csv", ".tsv", ".xlsx") if path.exists() else (".csv", ".xlsx"), force=True
    )
    if not path.exists():
        save_table(path, ["series", "name", "code"], [[series, name, code]])
        return
    read_cast(table := read_table(path, ReadOptions()))
    changes = _changes(table, series, name, code)
    content = _in_workbook(path, table, changes) if is_workbook(path) else _in_text(path, changes)
    with atomically(path) as draft:
        draft.write_bytes(content)
        with quietly():
            now = {(s.casefold(), name_key(n)): own for (s, n), own in read_cast(draft).items()}
        if now.get((series.casefold(), name_key(name))) != code:
            raise DreamcoderError(f"{path} can't be updated. Type {name}, {code} into it.")


def _changes(table: Table, series: str, name: str, code: str) -> dict[int, dict[int, str]]:
    """The new cells by row and column, both counted from 1."""
    place = {title: index + 1 for title, index in zip(table.header, table.places, strict=True)}
    names, codes = (str(find_name(table.header, title)) for title in ("name", "code"))
    column = next(iter(with_role(table.header, "series")), None)
    scopes = table.texts(column) if column else [""] * len(table.rows)
    entries = zip(table.rows, scopes, table.texts(names), strict=True)
    wanted = series.casefold(), name_key(name)
    if same := [n for (n, _), s, own in entries if (s.casefold(), name_key(own)) == wanted]:
        return {number: {place[codes]: code} for number in same}
    last = table.rows[-1][0] if table.rows else table.header_row
    changes = {last + 1: {place[names]: name, place[codes]: code}}
    if series:
        # Without a series the entry would hold for every dreamer.
        changes[last + 1][free := place[column] if column else max(place.values()) + 1] = series
        changes |= {} if column else {table.header_row: {free: "series"}}
    return changes


def _in_text(path: Path, changes: dict[int, dict[int, str]]) -> bytes:
    """It is saved as UTF-8, with the separator and the line endings that it had."""
    with quietly():
        text = read_text(path, None)
    header = next(line for line in text.splitlines() if "code" in line.lower())
    separator = max(",;\t|", key=header.count)
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    for number, cells in changes.items():
        if number > len(rows):
            rows.append([""] * (header.count(separator) + 1))
        for column, cell in cells.items():
            rows[number - 1] += [""] * (column - len(rows[number - 1]))
            rows[number - 1][column - 1] = guard(cell)
    ending = "\r\n" if "\r\n" in text else "\n"
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator=ending).writerows(rows)
    return out.getvalue().encode("utf-8-sig")


def _in_workbook(path: Path, table: Table, changes: dict[int, dict[int, str]]) -> bytes:
    from dreamcoder.files.formats.excel_cells import set_cells
    from dreamcoder.files.formats.excel_package import MAIN, Package

    book = Package(path.read_bytes())
    sheet = book.tree(book.sheets[table.sheet])
    data, number = sheet.find(MAIN + "sheetData"), max(changes)
    numbers = [int(row.get("r", place)) for place, row in enumerate(data, 1)]
    if number not in numbers:
        row = data.makeelement(MAIN + "row", {"r": str(number)})
        data.insert(sum(other < number for other in numbers), row)
    for size in sheet.findall(MAIN + "dimension"):
        sheet.remove(size)
    set_cells(book, table.sheet, changes, table.header_row)
    return book.content()
