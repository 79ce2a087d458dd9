"""Keeping an evaluation's errors and scores in the manifest of the model that they belong to."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.errors import DreamcoderError, Note, plural
from dreamcoder.evaluation.indicators import error_of
from dreamcoder.evaluation.predictions import Predictions
from dreamcoder.evaluation.report import Report
from dreamcoder.evaluation.scores import MAIN
from dreamcoder.records import CHECKED
from dreamcoder.training.settings import Settings


def check_same_recipe(model: ModelFolder, settings: Settings, start: ModelFolder | None) -> None:
    """A protocol's folds speak for a model only if they are trained as it was."""
    *earlier, last = model.manifest.runs
    wanted = settings.recorded()
    differing = [k for k in asdict(settings) if k != "name" and last.get(k) != wanted.get(k)]
    if earlier != (start.manifest.runs if start else []):
        differing.append("the starting model")
    if differing:
        raise DreamcoderError(
            f"{model.manifest.coder} was not trained as these folds are ({', '.join(differing)}), "
            "so their errors aren't its own."
        )


def check_recordable(coders: Sequence[Predictions]) -> None:
    if len(coders) > 1:
        raise DreamcoderError(
            "--record-errors takes one prediction for each dream, but these tables share dreams. "
            "Name each fold once."
        )
    rows = coders[0].rows.values()
    if checked := sum(row.edited or (row.state == CHECKED and bool(row.coder)) for row in rows):
        raise DreamcoderError(
            f"A person has checked or edited {plural(checked, 'row')}, which would hide "
            "the model's errors. Name a table as the model wrote it."
        )


def record_errors(model: ModelFolder, report: Report, note: Note) -> None:
    """Replaces whatever errors and scores the model had."""

    def error(entry: dict[str, Any]) -> dict[str, float]:
        figures = (round(value, 3) for value in error_of(entry) or ())
        return dict(zip(("h", "low", "high"), figures, strict=False))

    errors: dict[str, Any] = {
        key: {
            **error(pooled),
            "dreams": pooled["dreams"],
            "series": {
                name: own
                for name, part in report["series"].items()
                if (own := key in part[family] and error(part[family][key]))
            },
        }
        for family in ("indicators", "further_measures")
        for key, pooled in report[family].items()
        if error(pooled)
    }
    found = {name: report["scores"].get(metric, {}).get("f1") for name, metric in MAIN.items()}
    scores = {name: round(f1, 1) for name, f1 in found.items() if f1 is not None}
    replace(model.manifest, errors=errors, scores=scores).write(model.path)
    note(
        f"Recorded in {model.path}: the errors of {plural(len(errors), 'measure')}, "
        f"and the F1 of {', '.join(scores) or 'no category'}."
    )
