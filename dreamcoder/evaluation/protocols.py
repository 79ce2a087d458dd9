"""Protocols that train a model for each fold: leave one series out, and k-fold."""

import hashlib
import json
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder.coders.folder import MANIFEST, ModelFolder
from dreamcoder.errors import DreamcoderError, Note
from dreamcoder.files.coded.coded_table import code_cells
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import atomically
from dreamcoder.files.reading import read_coded
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import CodedDream, Dream
from dreamcoder.selection import check_series
from dreamcoder.text import fingerprint

PREDICTIONS = "predictions.jsonl"


@dataclass(frozen=True)
class Fold:
    """`test` holds places in the gold rows."""

    name: str
    test: list[int]


def series_folds(gold: Sequence[CodedDream], only: Sequence[str]) -> list[Fold]:
    names = list(dict.fromkeys(row.dream.series for row in gold))
    if len(names) < 2:
        raise DreamcoderError("Leaving one series out needs two or more. Use --protocol kfold.")
    wanted = check_series(gold, only) or set(names)
    return [
        Fold(name, [place for place, row in enumerate(gold) if row.dream.series == name])
        for name in names
        if name in wanted
    ]


def k_folds(gold: Sequence[CodedDream], folds: int, seed: int) -> list[Fold]:
    """Seeded and of like size. Copies of one report stay together."""
    marks = [fingerprint(row.dream.text) for row in gold]
    reports = sorted(set(marks))
    if len(reports) < folds:
        raise DreamcoderError(f"{len(reports)} reports can't fill {folds} folds. Lower --folds.")
    random.Random(seed).shuffle(reports)
    fold_of = {mark: place % folds for place, mark in enumerate(reports)}
    return [
        Fold(str(fold + 1), [place for place, mark in enumerate(marks) if fold_of[mark] == fold])
        for fold in range(folds)
    ]


def _claim(folder: Path, gold: Sequence[CodedDream], identity: object) -> None:
    rows = [
        (r.dream.series, r.dream.text, r.dream.age, r.coding and code_cells(r.coding)) for r in gold
    ]
    mine = hashlib.sha256(json.dumps([identity, rows]).encode()).hexdigest()
    marker = folder / "run.sha256"
    if marker.is_file() and marker.read_text(encoding="utf-8") == mine:
        return
    if folder.is_file() or any(path != marker for path in folder.glob("*")):
        raise DreamcoderError(
            f"{folder} holds a run with other data or settings, or other files. "
            "Name another folder with --runs."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with atomically(marker) as draft:
        draft.write_text(mine, encoding="utf-8")


def run_folds(
    gold: Sequence[CodedDream],
    folds: Sequence[Fold],
    folder: Path,
    identity: object,
    train: Callable[[list[CodedDream], Path], ModelFolder],
    code: Callable[[ModelFolder, list[Dream]], list[CodedDream]],
    note: Note,
) -> dict[int, CodedDream]:
    """The prediction for each tested place. Finished folds in `folder` are not run again."""
    _claim(folder, gold, identity)
    predictions: dict[int, CodedDream] = {}
    for number, fold in enumerate(folds, 1):
        safe = re.sub(r"[^a-z0-9-]", "_", fold.name)[:60]
        if safe != fold.name:
            safe += "-" + hashlib.sha256(fold.name.encode()).hexdigest()[:6]
        model_path, table = folder / f"fold-{safe}", folder / f"fold-{safe}.jsonl"
        note(f"Fold {fold.name} ({number} of {len(folds)}){': done before' * table.exists()}.")
        if not table.exists():
            tested = {fingerprint(gold[place].dream.text) for place in fold.test}
            lessons = [row for row in gold if fingerprint(row.dream.text) not in tested]
            trained = (model_path / MANIFEST).exists()
            model = ModelFolder.open(model_path) if trained else train(lessons, model_path)
            dreams = [replace(gold[place].dream, columns={}) for place in fold.test]
            save_coded_table(table, code(model, dreams))
        rows = read_coded([table], ReadOptions(), lambda _: None)
        predictions |= dict(zip(fold.test, rows, strict=True))
    predictions = dict(sorted(predictions.items()))
    save_coded_table(folder / PREDICTIONS, list(predictions.values()))
    return predictions
