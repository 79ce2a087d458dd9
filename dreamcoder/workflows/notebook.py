"""The workflows for notebooks: paths or DataFrames in, a DataFrame out."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from dreamcoder.errors import DreamcoderError, listing, log
from dreamcoder.files.formats.table import Table

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"

_CHOICES = {
    "scheme": ("merged", "full"),
    "input_scheme": ("merged", "full"),
    "empty_rows": ("none", "uncoded"),
    "pair_by": ("series", "dream"),
    "backend": ("ctranslate2", "transformers"),
}


def evaluate(
    gold: Input, predictions: "Input | Sequence[Input] | None" = None, **options: Any
) -> "pd.DataFrame":
    """Score a model, or the coded tables `predictions`, against the human codes in `gold`.

    A table is a path or a DataFrame. The keywords are the options of `dreamcoder evaluate`, such
    as `series="emma"` or `output="agreement.xlsx"`, but for those that train.

    The result has a row for each series, averaging and metric, beginning with the pooled scores of
    "(all)". Its `attrs` have the `cautions`, which are logged too, and the other keys of `--format
    json` for all dreams, such as `agreement`. Raises DreamcoderError for bad input.
    """
    import pandas as pd

    from dreamcoder.files.options import ReadOptions
    from dreamcoder.reports.evaluation_workbook import SCORE_COLUMNS, score_rows
    from dreamcoder.workflows import evaluate as workflow
    from dreamcoder.workflows.runner import Runner

    def note(line: str) -> None:
        said.append(line)
        log(line)

    def taken(names: Sequence[str]) -> dict[str, Any]:
        return {name: given.pop(name) for name in names if name in given}

    said: list[str] = []
    options["predictions"] = predictions
    given = {name: _value(name, value) for name, value in options.items() if value is not None}
    age, runner = given.pop("dreamer_age", None), Runner(note, **taken(["backend", "device"]))
    reading, scoring, keeping = (
        group(**taken([field.name for field in fields(group)]))
        for group in (ReadOptions, workflow.Scoring, workflow.Keeping)
    )
    if given:
        raise DreamcoderError(f"dreamcoder.evaluate has no option {listing(given)}.")
    report = workflow.evaluate(
        _table(gold, "gold"), reading.with_age(age), scoring, keeping, runner
    )
    scores = pd.DataFrame(score_rows(report), columns=SCORE_COLUMNS)
    scores.attrs.update({k: v for k, v in report.as_json().items() if k != "series"}, cautions=said)
    return scores


def _value(name: str, value: Any) -> object:
    """A keyword's value as the command line would give it."""
    several = value if isinstance(value, list | tuple) else [value]
    if name in _CHOICES and value not in _CHOICES[name]:
        raise DreamcoderError(f"{name} is {' or '.join(map(repr, _CHOICES[name]))}.")
    if name in ("predictions", "versus"):
        return [_table(table, f"{name} {number}") for number, table in enumerate(several, 1)]
    if name in ("series", "predictions_sheet"):
        return list(map(str, several))
    if name.endswith("_column") or name == "dreamer_age":
        return ",".join(map(str, several))
    return Path(value) if name in ("model", "output", "save_predictions") else value


def _table(table: Input, name: str) -> Path | Table:
    if isinstance(table, str | os.PathLike):
        return Path(table)
    if len(set(header := list(map(str, table.columns)))) < len(header):
        raise DreamcoderError(f"Two columns of {name} have the same name. Rename one.")
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return Table(name, header, list(enumerate(cells, 1)))
