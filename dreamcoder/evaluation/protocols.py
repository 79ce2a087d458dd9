"""Protocols that train a model for each fold: leave one series out, and k-fold."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder.coders.store.manifest import MANIFEST
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.matching import Rows
from dreamcoder.evaluation.predictions import Predictions, RunModel, refuse_seen
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.resuming import claim, digest
from dreamcoder.files.writing import save_coded_table
from dreamcoder.messages import log, quietly
from dreamcoder.records import CodedDream
from dreamcoder.study.usable_rows import check_series
from dreamcoder.text.letters import fingerprint
from dreamcoder.training.settings import Settings
from dreamcoder.training.stages import Train

PREDICTIONS = "predictions.jsonl"


@dataclass(frozen=True)
class Protocol:
    """k-fold, or with no `k` each series left out in turn. The folds are kept in `folder`."""

    k: int | None
    folder: Path
    settings: Settings
    start: ModelFolder | None


def _folds(gold: Rows, k: int | None, series: Sequence[str], seed: int) -> dict[str, list[int]]:
    """Under each fold's name, the indices of the rows that it tests."""
    if k:
        if series:
            raise DreamcoderError("k-fold uses every series of GOLD. Leave out --series.")
        # Seeded and of like size. Copies of one report stay together.
        marks = [fingerprint(row.dream.text) for row in gold]
        if len(reports := sorted(set(marks))) < k:
            raise DreamcoderError(f"{len(reports)} reports can't fill {k} folds. Lower --folds.")
        random.Random(seed).shuffle(reports)
        parts = {str(n + 1): set(reports[n::k]) for n in range(k)}
    else:
        marks = [row.dream.series for row in gold]
        if len(set(marks)) < 2:
            raise DreamcoderError("Leaving one series out needs two or more. Use --protocol kfold.")
        wanted = check_series(gold, series) or set(marks)
        parts = {name: {name} for name in marks if name in wanted}
    return {n: [i for i, mark in enumerate(marks) if mark in own] for n, own in parts.items()}


def run_protocol(
    gold: Rows, protocol: Protocol, series: Sequence[str], backend: str, train: Train, run: RunModel
) -> Predictions:
    """Only the folds of `series`, if any are named. Finished folds are not run again."""
    k, folder, settings, start = protocol.k, protocol.folder, protocol.settings, protocol.start
    folds = _folds(gold, k, series, settings.seed)
    if start:
        tests = [gold[index] for test in folds.values() for index in test]
        refuse_seen(start, tests, "Start --from a model that wasn't, or from a --base.")
    data = [(row.dream.series, row.dream.text, row.dream.age, row.coding) for row in gold]
    other = f"{folder} holds a run with other data or settings, or other files."
    identity = [k, settings.recorded(), start and start.key, backend, data]
    claim(folder, identity, f"{other} Name another folder with --runs.")
    predictions: dict[int, CodedDream] = {}
    for number, (name, test) in enumerate(folds.items(), 1):
        safe = re.sub(r"[^a-z0-9-]", "_", name)[:60]
        if safe != name:
            safe += "-" + digest(name)[:6]
        path, table = folder / f"fold-{safe}", folder / f"fold-{safe}.jsonl"
        log.info(f"Fold {name} ({number} of {len(folds)}){': done before' * table.exists()}.")
        if not table.exists():
            if not (path / MANIFEST).exists():
                tested = {fingerprint(gold[index].dream.text) for index in test}
                others = [row for row in gold if fingerprint(row.dream.text) not in tested]
                train(others, path, settings.updated(name=path.name), start.path if start else None)
            dreams = [replace(gold[index].dream, columns={}) for index in test]
            save_coded_table(table, run(ModelFolder.open(path), dreams))
        with quietly():
            rows = read_coded([table], ReadOptions())
        predictions |= dict(zip(test, rows, strict=True))
    predictions = dict(sorted(predictions.items()))
    save_coded_table(folder / PREDICTIONS, list(predictions.values()))
    log.info(f"The predictions are in {folder / PREDICTIONS}, for --versus.")
    return Predictions(gold, predictions)
