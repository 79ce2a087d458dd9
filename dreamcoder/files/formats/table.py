"""Cells, rows and tables, whatever file they came from."""

import datetime as dt
import json
from collections.abc import Sequence
from dataclasses import dataclass, field

#: A row's number in its file, and its cells.
Row = tuple[int, Sequence[object]]


def cell_text(cell: object) -> str:
    """A cell as a person reads it: 7, not 7.0; a date without midnight."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, dt.datetime) and cell.time() == dt.time():
        return cell.date().isoformat()
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return str(cell)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


@dataclass
class Table:
    """`name` is the file, with the sheet where there is one, as messages give it.

    `notes` say what was decided in reading it, and `passed` holds the text that is in no cell.
    `labels` are a survey's questions, by column. `places` has each column's place in the sheet,
    from 0, and `hidden` names those that Excel hides.
    """

    name: str
    header: list[str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    has_nulls: bool = False
    passed: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    sheet: str = ""
    header_row: int = 1
    places: list[int] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)

    def column(self, name: str) -> list[object]:
        index = self.header.index(name)
        return [cells[index] for _, cells in self.rows]
