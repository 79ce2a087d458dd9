"""Keeping an evaluation's indicator errors in the manifest of the model that they belong to."""

from dataclasses import asdict, replace
from typing import Any

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.report import Report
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


def record_errors(model: ModelFolder, report: Report) -> None:
    def error(entry: dict[str, Any]) -> dict[str, float]:
        figures = (round(value, 3) for value in (entry["h"], *entry["h_interval"]))
        return dict(zip(("h", "low", "high"), figures, strict=True))

    errors: dict[str, Any] = {
        key: {
            **error(pooled),
            "dreams": report["dreams"],
            "series": {
                name: error(entry)
                for name, part in report["series"].items()
                if (entry := part["indicators"][key])["h"] is not None
            },
        }
        for key, pooled in report["indicators"].items()
        if pooled["h"] is not None
    }
    replace(model.manifest, errors=errors).write(model.path)
