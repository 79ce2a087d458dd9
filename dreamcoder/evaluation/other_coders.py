"""Reading the tables that are set against GOLD, and telling how many coders they are."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.matching import Rows, match
from dreamcoder.files.coded.code_columns import holds_codes
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout.columns import is_coded_table
from dreamcoder.files.layout.tables import read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.messages import listing, log


def read_coders(
    everything: Rows, paths: Sequence[Path | Table], sheets: Sequence[str], options: ReadOptions
) -> dict[str, Rows]:
    """Each coder's rows, under the names of their tables. `everything` is all of GOLD.

    Tables that share no dream are one coder's, as a protocol's folds are. Else each is a coder.
    """
    if len(sheets) > 1 and len(paths) not in (1, len(sheets)):
        raise DreamcoderError("Give one --predictions-sheet, or one for each --predictions.")
    paired = len(paths) == len(sheets)
    wanted = [*(zip(paths, sheets, strict=True) if paired else product(paths, [*sheets] or [""]))]
    count = len(wanted)
    if len({(p.resolve() if isinstance(p, Path) else p.name, s) for p, s in wanted}) < count:
        raise DreamcoderError("A table of predictions is named twice. Name each once.")
    tables = {}
    for path, sheet in wanted:
        name = str(path) if count > 1 and isinstance(path, Path) else path.name
        rows = _read(path, replace(options, sheet=sheet or None))
        tables[f"{name} ({sheet})" if sheet else name] = rows
    if count == 1:
        return tables
    coded = {
        name: {i for i, j in match(everything, table).items() if table[j].coding}
        for name, table in tables.items()
    }
    if strays := [name for name, indices in coded.items() if not indices]:
        raise DreamcoderError(f"No coded row of {listing(strays)} matches a row of GOLD.")
    if sum(map(len, coded.values())) > len(set[int]().union(*coded.values())):
        return tables
    log.info(
        f"The {count} tables code different dreams, so they are taken together, as one coder's."
    )
    return {listing(tables, 6): [row for table in tables.values() for row in table]}


def _read(path: Path | Table, options: ReadOptions) -> Rows:
    """The `options` that name GOLD's columns hold for a table laid out like it.

    They never hold for a table from `annotate`, which carries GOLD's codes in further columns.
    """
    unnamed: dict[str, Any] = {name: None for name in vars(options) if name.endswith("_column")}
    own = replace(options, **unnamed)
    if isinstance(path, Table):
        return read_coded([path], own if is_coded_table(path) else options)
    if path.suffix.lower() != ".xml" and own != options:
        with suppress(DreamcoderError):
            if is_coded_table(read_table(path, own, promise=holds_codes)):
                return read_coded([path], own)
        with suppress(DreamcoderError):
            return read_coded([path], options)
    return read_coded([path], own)
