"""The cast list: a table of name and code, with the series where there are several."""

from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.names import find_name, with_role
from dreamcoder.files.layout.tables import read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.scheme.notation import NotationError, read_character


def read_cast(path: Path) -> dict[tuple[str, str], str]:
    """The code for each series and name. An empty series stands for every series."""
    table = read_table(path, ReadOptions())
    name, code = find_name(table.header, "name"), find_name(table.header, "code")
    if not name or not code:
        raise DreamcoderError(
            f"{table.name} needs the header series,name,code and rows such as emma,Howard,1MHA."
        )
    series = with_role(table.header, "series")
    cast: dict[tuple[str, str], str] = {}
    for number, cells in table.rows:
        row = {key: cell_text(cell).strip() for key, cell in zip(table.header, cells, strict=True)}
        try:
            if not row[name]:
                raise NotationError("the name is empty")
            typed = read_character(row[code])
            key = (row[series[0]].casefold() if series else "", row[name].casefold())
            if cast.setdefault(key, typed) != typed:
                raise NotationError(f"{row[name]} already has the code {cast[key]}; keep one")
        except NotationError as error:
            raise DreamcoderError(f"{table.name}, row {number}: {error}.") from error
    return cast
