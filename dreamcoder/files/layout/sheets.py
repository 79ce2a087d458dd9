"""Which sheet of a workbook holds the dreams."""

from collections.abc import Callable
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.excel_reader import open_workbook, read_grid
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout.columns import is_coded_table
from dreamcoder.files.layout.header import build_table
from dreamcoder.files.layout.names import find_name
from dreamcoder.files.own_sheets import is_derived
from dreamcoder.messages import listing

RECORD_SHEET = "Dreams"


def read_sheet(path: Path, wanted: str | None, promise: Callable[[Table], int]) -> Table:
    """The sheet that is named, else `Dreams`, else the one that `promise` rates highest."""
    tables, failures = list[Table](), []
    with open_workbook(path) as book:
        first = find_name(titles := [s.title for s in book.worksheets], wanted or RECORD_SHEET)
        if wanted and not first:
            raise DreamcoderError(f"{path} has no sheet '{wanted}'. It has: {listing(titles)}.")
        others = [t for t in titles if t != first and not wanted and not is_derived(book[t])]
        shown = [title for title in others if book[title].sheet_state == "visible"]
        for title in [first, *shown] if first else shown:
            try:
                grid, hidden = read_grid(book[title], str(path))
                table = build_table(f"{path}, sheet '{title}'", grid)
            except DreamcoderError as error:
                if title == first:
                    raise
                failures.append(error)
                continue
            table.place_in(title, hidden)
            if not (first and tables) or (table.header == tables[0].header and table.rows):
                tables.append(table)  # Beside `Dreams`, only its like could hold more of them.
            if title == first and is_coded_table(table):
                break
    rating = [1 if first or len(tables) + len(failures) == 1 else promise(t) for t in tables]
    if not any(rating) and (failures or not tables):
        raise failures[0] if failures else DreamcoderError(f"{path} has no sheet of reports.")
    best, *rivals = (t for t, own in zip(tables, rating, strict=True) if own == max(rating))
    if rivals:
        raise DreamcoderError(
            f"{path} has several sheets that could hold the dreams: "
            f"{listing(table.sheet for table in (best, *rivals))}. Choose one with --sheet."
        )
    best.passed += [f"sheet '{title}'" for title in others if title != best.sheet]
    return best
