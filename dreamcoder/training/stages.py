"""A recipe's stages: reading the data of each, and running them in order."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.resuming import digest
from dreamcoder.messages import log
from dreamcoder.records import CodedDream
from dreamcoder.study.usable_rows import check_series, human_coded
from dreamcoder.training.destination import work_folder
from dreamcoder.training.settings import Settings, Stage

Rows = list[CodedDream]
Train = Callable[[Rows, Path, Settings, Path | None], ModelFolder]


def read_examples(
    stages: Sequence[Stage],
    data: list[Path],
    options: ReadOptions,
    leave_out: Sequence[str],
    model_labels: bool,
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
            model_labels=model_labels,
        )
        for stage, rows in zip(stages, tables, strict=True)
    ]


def run_stages(
    stages: Sequence[Stage], examples: list[Rows], start: Path | None, output: Path, train: Train
) -> ModelFolder:
    """Each stage continues the last one's model. Finished ones are not run again."""
    *earlier, last = stages
    key = digest(repr([stages, start, examples]) if earlier else "")
    holder = work_folder(output).with_suffix(f".stages-{key[:8]}")
    for number, (stage, rows) in enumerate(zip(earlier, examples, strict=False), 1):
        if (folder := holder / str(number)).exists():
            log.info(f"Stage {stage.name} was finished before.")
        else:
            train(rows, folder, stage.settings, start)
        start = folder
    model = train(examples[-1], output, last.settings, start)
    shutil.rmtree(holder, ignore_errors=True)
    return model
