"""A recipe's stages: choosing them, reading the data of each, and running them in order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.messages import listing, log
from dreamcoder.records import CodedDream
from dreamcoder.study.usable_rows import check_series, human_coded
from dreamcoder.training.destination import stage_folders
from dreamcoder.training.settings import Settings, Stage, read_recipe
from dreamcoder.training.variants import PAPER, with_variants

Rows = list[CodedDream]
Train = Callable[[Rows, Path, Settings, Path | ModelFolder | None], ModelFolder]


def choose_stages(
    recipe: Path | None, name: str | None, paper: bool, variants: Sequence[str], **changes: Any
) -> list[Stage]:
    """The runs to make: the recipe's or the paper's settings, then `variants` and `changes`."""
    stages = (
        read_recipe(recipe) if recipe else [Stage("main", None, PAPER if paper else Settings())]
    )
    if not (chosen := [stage for stage in stages if name in (None, stage.name)]):
        names = listing(stage.name for stage in stages if recipe)
        raise DreamcoderError(f"There is no stage '{name}'. The recipe has: {names or 'none'}.")
    return [
        replace(stage, settings=with_variants(stage.settings, variants).updated(**changes))
        for stage in chosen
    ]


def read_examples(
    stages: Sequence[Stage], data: list[Path], options: ReadOptions, leave_out: Sequence[str]
) -> list[Rows]:
    """The rows that each stage learns from. `data` may be the folder of the recipe's files."""
    tables = []
    for stage in stages:
        in_folder = stage.data and len(data) == 1 and data[0].is_dir()
        if len(stages) > 1 and stage.data and not in_folder:
            raise DreamcoderError(
                "This recipe's stages each name a file. Give the folder that holds them, "
                "or choose one with --stage."
            )
        reading = replace(options, paper_conditions=stage.settings.paper_conditions)
        files = [data[0] / str(stage.data)] if in_folder else data
        tables.append(read_coded(files, reading, need_text=True))
    unwanted = check_series([row for rows in tables for row in rows], leave_out)
    return [
        human_coded(
            [row for row in rows if row.dream.series not in unwanted],
            paper=stage.settings.paper_conditions,
        )
        for stage, rows in zip(stages, tables, strict=True)
    ]


def run_stages(
    stages: Sequence[Stage],
    examples: Sequence[Rows],
    start: Path | ModelFolder | None,
    output: Path,
    train: Train,
) -> None:
    """Each stage continues the last one's model. Finished ones are not run again."""
    with stage_folders(output, stages, [start, examples]) as folders:
        for stage, rows, folder in zip(stages, examples, folders, strict=True):
            if folder != output and folder.exists():
                log.info(f"Stage {stage.name} was finished before.")
                start = ModelFolder.open(folder)
            else:
                start = train(rows, folder, stage.settings, start)
