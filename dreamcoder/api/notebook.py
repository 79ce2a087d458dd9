"""The workflows for notebooks: paths or DataFrames in, a DataFrame out."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from dreamcoder.api.keywords import filled
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table
from dreamcoder.messages import gathering, listing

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

    from dreamcoder.api.evaluate import Keeping, Scoring, evaluate
    from dreamcoder.api.runner import Runner
    from dreamcoder.files.options import ReadOptions
    from dreamcoder.reports.evaluation_workbook import SCORE_COLUMNS, score_rows

    options["predictions"] = predictions
    given = {name: _value(name, value) for name, value in options.items() if value is not None}
    groups = ReadOptions, Scoring, Keeping, Runner
    if unknown := given.keys() - {field.name for group in groups for field in fields(group)}:
        raise DreamcoderError(f"dreamcoder.evaluate has no option {listing(unknown)}.")
    age = given.pop("dreamer_age", None)
    reading = filled(ReadOptions, given).with_age(age)
    scoring, keeping = filled(Scoring, given), filled(Keeping, given)
    runner = filled(Runner, given)
    with gathering() as said:
        report = evaluate(_table(gold, "gold"), reading, scoring, keeping, runner)
    scores = pd.DataFrame(score_rows(report), columns=SCORE_COLUMNS)
    scores.attrs.update({k: v for k, v in report.as_json().items() if k != "series"}, cautions=said)
    return scores


def _value(name: str, value: Any) -> Any:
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
    return Path(table) if isinstance(table, str | os.PathLike) else frame_table(table, name)


def frame_table(table: "pd.DataFrame", name: str) -> Table:
    if len(set(header := list(map(str, table.columns)))) < len(header):
        raise DreamcoderError(f"Two columns of {name} have the same name. Rename one.")
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return Table(name, header, list(enumerate(cells, 1)))
