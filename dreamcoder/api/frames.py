"""The interface for notebooks: reports in, a DataFrame out."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import log

if TYPE_CHECKING:
    import pandas as pd


def annotate(
    reports: "str | Iterable[str | None] | pd.DataFrame | os.PathLike[str]",
    *,
    text_column: str | None = None,
    series_column: str | None = None,
    id_column: str | None = None,
    dreamer_age: str | None = None,
    model: str | os.PathLike[str] | None = None,
    backend: str = "ctranslate2",
    device: str = "auto",
    screening: bool = True,
) -> "pd.DataFrame":
    """Code dream reports in the Hall/Van de Castle system.

    `reports` is one report (a string), several, a DataFrame, or the `pathlib.Path` of anything
    that `dreamcoder annotate` reads. The other arguments are that command's options.

    The result is the coded table, with a row for each report and the index of a pandas input.
    In a skipped row the codes are missing values. An empty string means that the dream has none,
    and "not coded" that the model doesn't code that category. Notes and warnings go to the logger
    "dreamcoder". Raises DreamcoderError for bad input.
    """
    import pandas as pd

    from dreamcoder.api.keywords import frame_table
    from dreamcoder.coders.coder import load_coder
    from dreamcoder.coders.pipeline import code_dreams
    from dreamcoder.coders.store.model_folder import ModelFolder
    from dreamcoder.files.coded.coded_table import table_header, table_rows
    from dreamcoder.files.layout.dream_rows import rows_as_dreams
    from dreamcoder.files.options import ReadOptions
    from dreamcoder.files.reading import check_reports, read_dreams

    if backend not in ("ctranslate2", "transformers"):
        raise DreamcoderError("backend is 'ctranslate2' or 'transformers'.")
    index = None
    options = ReadOptions(text_column, series_column, id_column, dreamer_age=dreamer_age)
    if isinstance(reports, os.PathLike):
        dreams = read_dreams([Path(reports)], options)
    else:
        if isinstance(reports, pd.DataFrame):
            frame = reports
        elif isinstance(reports, pd.Series):
            frame = reports.to_frame("text")
        else:
            frame = pd.DataFrame({"text": [reports] if isinstance(reports, str) else list(reports)})
        table, index = frame_table(frame, "the reports"), frame.index
        dreams = rows_as_dreams(table, "dreams", options) if table.rows else []
        check_reports(dreams)
    folder = ModelFolder.open(None if model is None else Path(model))
    coded = code_dreams(load_coder(folder, backend, device), dreams, screen=screening)
    for name, f1 in folder.manifest.weak_categories.items():
        log.warning(f"The model codes {name} badly (F1 {f1:.0f}). Check those codes by hand.")
    header = table_header(coded)
    return pd.DataFrame(table_rows(coded, header), columns=header, index=index)
