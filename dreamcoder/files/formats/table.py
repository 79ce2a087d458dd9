"""Cells, rows and tables, whatever file they came from."""

import datetime as dt
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from dreamcoder.files import limits
from dreamcoder.messages import log

#: A row's number in its file, and its cells.
Row = tuple[int, Sequence[object]]
#: The columns that `Table.stacked` adds before the reports.
STACKED = ("table row", "row and column", "report_column")
_MOST_SHOWN = 40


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


def filled(row: Row) -> list[str]:
    return [cell_text(cell).strip() for cell in row[1] if not is_blank(cell)]


@dataclass
class Table:
    """`name` is the file, with the sheet where there is one, as messages give it.

    `notes` and `doubts` say what was decided in reading it. `passed` is the text in no cell.
    `labels` are a survey's questions, by column. `places` has each column's place in the sheet,
    from 0, and `hidden` names those that Excel hides. A journal's `header_row` is 0.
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
    doubts: list[str] = field(default_factory=list)

    def column(self, name: str) -> list[object]:
        index = self.header.index(name)
        return [cells[index] for _, cells in self.rows]

    def texts(self, name: str) -> list[str]:
        """A column's cells without outer spaces, or the .0 that pandas gives whole numbers."""
        cells = [cell_text(cell).strip() for cell in self.column(name)]
        whole = all(re.fullmatch(r"(?:\d+\.0+)?", cell) for cell in cells)
        return [cell.partition(".")[0] for cell in cells] if whole else cells

    def add_column(self, name: str, cells: Sequence[object]) -> None:
        self.header.append(name)
        self.rows = [(n, [*own, cell]) for (n, own), cell in zip(self.rows, cells, strict=True)]

    def place_in(self, sheet: str, hidden: Collection[int]) -> None:
        self.sheet = sheet
        self.hidden = [n for n, p in zip(self.header, self.places, strict=True) if p in hidden]

    def stacked(self, names: Sequence[str]) -> "Table":
        """A row for each cell of the named columns, which become the last column."""
        limits.check_rows(self.name, len(self.rows) * len(names))
        kept = [name for name in self.header if name not in names]
        rows: list[Row] = []
        for place, (number, cells) in enumerate(self.rows, 1):
            row = dict(zip(self.header, cells, strict=True))
            shared = [*map(row.get, kept), place]
            rows += [(number, [*shared, f"{place}-{name}", name, row[name]]) for name in names]
        return replace(self, header=[*kept, *STACKED, " + ".join(names)], rows=rows, places=[])

    def tell(self) -> None:
        """Shows what was passed over and decided."""
        if shown := [line[:300] for line in dict.fromkeys(self.passed)]:
            more = f"; and {len(shown) - _MOST_SHOWN:,} more" if shown[_MOST_SHOWN:] else ""
            log.info(f"{self.name}: passed over: {'; '.join(shown[:_MOST_SHOWN])}{more}")
        for say, lines in (log.info, self.notes), (log.warning, self.doubts):
            for line in list(dict.fromkeys(lines))[:_MOST_SHOWN]:
                say(f"{self.name}: {line}")


def tabulate(name: str, header: Row, rows: Sequence[Row], questions: Sequence[object]) -> Table:
    """Rows of any lengths under unique names, without the columns that have no name or value."""
    limits.check_rows(name, len(rows))
    names = {i: cell_text(cell).strip() for i, cell in enumerate(header[1]) if not is_blank(cell)}
    unnamed = [i for i in range(max((len(c) for _, c in rows), default=0)) if i not in names]
    used = {i for _, c in rows for i in unnamed[: len(c)] if i < len(c) and not is_blank(c[i])}
    table = Table(name, [], [], header_row=header[0], places=sorted({*names, *used}))
    limits.check_cells(name, len(rows) * len(table.places))
    table.rows = [(n, [c[i] if i < len(c) else None for i in table.places]) for n, c in rows]
    for index in table.places:
        label = names.get(index, f"column_{index + 1}")
        copies = chain([label], (f"{label}_{copy}" for copy in count(2)))
        if (unique := next(c for c in copies if c not in table.header)) != label:
            table.repeated.append(label)
        table.header.append(unique)
        if index < len(questions) and not is_blank(questions[index]):
            table.labels[unique] = cell_text(questions[index])
    return table
