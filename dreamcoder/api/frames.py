"""`annotate` for notebooks: reports in, a DataFrame out."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from dreamcoder.api.annotate import run_annotation
from dreamcoder.api.annotate_options import AnnotateOptions
from dreamcoder.api.keywords import Input, as_table, from_keywords
from dreamcoder.files.coded.coded_table import table_header, table_rows
from dreamcoder.messages import log


def annotate(reports: Input | Iterable[str | None], **keywords: Any) -> pd.DataFrame:
    """Code dream reports in the Hall/Van de Castle system.

    `reports` is one report (a string), several, a DataFrame, or the `pathlib.Path` of anything
    that `dreamcoder annotate` reads. The keywords are that command's options, such as
    `text_column="dream"`, `cast="cast.csv"` or `screening=False`. Only `output` writes a file.

    The result is the coded table, with a row for each report and the index of a pandas input.
    In a skipped row the codes are missing values. An empty string means that the dream has none,
    and "not coded" that the model doesn't code that category. Notes and warnings go to the logger
    "dreamcoder". Raises DreamcoderError for bad input.
    """
    options = from_keywords(AnnotateOptions, keywords)
    if keywords.get("output") is None:
        options = replace(options, output=None)
    if isinstance(reports, pd.Series):
        reports = reports.to_frame("text")
    elif not isinstance(reports, os.PathLike | pd.DataFrame):
        reports = pd.DataFrame({"text": [reports] if isinstance(reports, str) else list(reports)})
    if isinstance(reports, pd.DataFrame) and reports.empty:
        return pd.DataFrame(columns=table_header([]))
    result = run_annotation([as_table(reports, "the reports")], options)
    if weak := result.about.coded_badly:
        log.warning(f"The model codes these badly, so check them by hand: {weak}.")
    header = table_header(result.rows)
    coded = pd.DataFrame(table_rows(result.rows, header), columns=header)
    if isinstance(reports, pd.DataFrame) and len(reports) == len(coded):
        return coded if options.sampling.sample else coded.set_axis(reports.index)
    return coded
