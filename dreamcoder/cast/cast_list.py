"""The cast list: a table of name and code, with the series where there are several."""

from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.names import find_name, with_role
from dreamcoder.files.layout.tables import read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.scheme.notation import NotationError, read_character
from dreamcoder.text.letters import without_possessive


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
