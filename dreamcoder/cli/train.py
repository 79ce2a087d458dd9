"""`dreamcoder train`."""

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.cli.terminal import figure, note
from dreamcoder.cli.training_options import Training, run_training
from dreamcoder.errors import plural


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
    from dreamcoder.training.destination import check_destination
    from dreamcoder.training.stages import read_examples, run_stages

    stages = training.stages(seed)
    check_destination(output, force)
    reading = options.read_options(source, ages, codes)
    examples = read_examples(stages, data, reading, leave_out or (), note)
    run_stages(stages, examples, training.start, output, partial(run_training, device=device), note)
    run = ModelFolder.open(output).manifest.runs[-1]
    note(
        f"Trained on {plural(run['dreams'], 'dream')}; closing loss {figure(run['loss'], '.3f')}. "
        f"Next: dreamcoder annotate DREAMS --model {shlex.quote(str(output))}"
    )
