"""`dreamcoder train`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.cli.terminal import figure, note
from dreamcoder.cli.training_options import Training, run_training
from dreamcoder.errors import DreamcoderError, plural


@options.with_groups
def train(
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA",
            help="Coded tables, JSON Lines or DreamBank XML; or the folder of a recipe's files.",
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    source: options.Source,
    ages: options.Ages,
    codes: options.Codes,
    training: Training,
    leave_out: Annotated[
        list[str] | None,
        Option(help="Don't train on this series.", metavar="SERIES"),
    ] = None,
    seed: Annotated[int | None, Option(help="The seed of the run (0).")] = None,
    device: options.Device = "auto",
    force: options.Force = False,
) -> None:
    """Fine-tune a model on coded dreams. After an interruption, the same command resumes."""
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.files.reading import read_coded
    from dreamcoder.selection import check_series, human_coded
    from dreamcoder.training.destination import check_destination, stage_folders

    stages = training.stages(seed)
    check_destination(output, force)
    lessons = []
    for stage in stages:
        in_folder = stage.data and len(data) == 1 and data[0].is_dir()
        if len(stages) > 1 and stage.data and not in_folder:
            raise DreamcoderError(
                "This recipe's stages each name a file. Give the folder that holds them, "
                "or choose one with --stage."
            )
        paper = stage.settings.paper_conditions
        reading = options.read_options(source, ages, codes, paper_conditions=paper)
        files = [data[0] / str(stage.data)] if in_folder else data
        lessons.append(read_coded(files, reading, note, need_text=True))
    unwanted = check_series([row for rows in lessons for row in rows], leave_out or ())
    lessons = [
        human_coded(
            [row for row in rows if row.dream.series not in unwanted],
            note,
            whole=True,
            paper=stage.settings.paper_conditions,
        )
        for stage, rows in zip(stages, lessons, strict=True)
    ]

    start: Path | ModelFolder | None = training.start
    with stage_folders(output, stages, [training.start, lessons]) as folders:
        for stage, rows, folder in zip(stages, lessons, folders, strict=True):
            if folder != output and folder.exists():
                note(f"Stage {stage.name} was finished before.")
                start = ModelFolder.open(folder)
            else:
                start = run_training(rows, folder, stage.settings, start, device)
    run = ModelFolder.open(output).manifest.runs[-1]
    note(
        f"Trained on {plural(run['dreams'], 'dream')}; closing loss {figure(run['loss'], '.3f')}. "
        f"Next: dreamcoder annotate DREAMS --model {shlex.quote(str(output))}"
    )
