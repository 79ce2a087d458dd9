"""Keeping an evaluation's errors and scores in the manifest of the model that they belong to."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from dreamcoder.coders.store.manifest import PooledError, SeriesError
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.indicators import error_of
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.predictions import Predictions
from dreamcoder.evaluation.protocols import Protocol
from dreamcoder.evaluation.report import Report, Scored
from dreamcoder.evaluation.scores import MAIN, METRICS, rates, tallies
from dreamcoder.messages import log, plural
from dreamcoder.records import CHECKED
from dreamcoder.scheme.codes import FULL, MERGED


def check_own(model: ModelFolder, named: Path | None, protocol: Protocol | None) -> None:
    """The folder must be the user's, and a protocol's folds trained as its model was."""
    if model.path != named:
        raise DreamcoderError(
            f"{named} is the installed model, whose errors every study on this computer relies on. "
            f"Copy the folder {model.path}, and give the copy to --model, here and in `stats`."
        )
    if not protocol:
        return
    settings, start = protocol.settings, protocol.start
    *earlier, last = model.manifest.runs
    # As a run records them: a local base by its name, and a continued adapter with its own rank.
    wanted, base = settings.recorded(), Path(settings.base or "")
    if start or base.is_dir():
        wanted["base"] = None if start else base.resolve().name
    if start and start.manifest.weights == "adapter":
        wanted["rank"] = last["rank"]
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
    if checked := sum(r.coded_by.edited or (r.state == CHECKED and bool(r.coder)) for r in rows):
        raise DreamcoderError(
            f"A person has checked or edited {plural(checked, 'row')}, which would hide "
            "the model's errors. Name a table as the model wrote it."
        )


def _errors(part: Scored) -> dict[str, SeriesError]:
    found = {key: error_of(e) for key, e in (part.indicators | part.further_measures).items()}
    rounded = {key: [round(value, 3) for value in error] for key, error in found.items() if error}
    return {key: SeriesError(h=h, low=low, high=high) for key, (h, low, high) in rounded.items()}


def record_errors(model: ModelFolder, report: Report, pairs: Sequence[Pair]) -> None:
    """What was not measured this time stays as it was recorded."""

    def f1(metrics: dict[str, str], pairs: Sequence[Pair], scheme: str) -> dict[str, float]:
        sums = {name: tallies(pairs, m, scheme).sum(axis=0) for name, m in metrics.items()}
        return {name: round(float(rates(own)[2]), 1) for name, own in sums.items() if own.any()}

    series = {name: _errors(part) for name, part in report.series.items()}
    errors: dict[str, PooledError] = {}
    for key, e in _errors(report).items():
        dreams = (report.indicators | report.further_measures)[key].dreams
        each = {name: own[key] for name, own in series.items() if key in own}
        errors[key] = PooledError(
            h=e["h"], low=e["low"], high=e["high"], dreams=dreams, series=each
        )
    in_full = [pair for pair in pairs if pair.gold.scheme == pair.predicted.scheme == FULL]
    strict = {name: f"{name}_strict" for name in MAIN if f"{name}_strict" in METRICS}
    old, scores = model.manifest, f1(MAIN, pairs, MERGED)
    replace(
        old,
        errors=old.errors | errors,
        scores=old.scores | scores,
        full_scores=old.full_scores | f1(MAIN, in_full, FULL),
        strict_scores=old.strict_scores | f1(strict, pairs, MERGED),
    ).write(model.path)
    log.info(
        f"Recorded in {model.path}: the errors of {plural(len(errors), 'measure')}, "
        f"and the F1 of {', '.join(scores) or 'no category'}."
    )
