"""`dreamcoder train`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.cli.training_options import Training
from dreamcoder.messages import log, plural
from dreamcoder.reports.terminal import figure, progress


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
    device: options.Device = "auto",
    force: options.Force = False,
) -> None:
    """Fine-tune a model on coded dreams. After an interruption, the same command resumes."""
    from dreamcoder.api import train as workflow
    from dreamcoder.api.runner import Runner

    reading, runner = options.read_options(source, ages, codes), Runner(progress, device)
    given = data, reading, output, training.stages(), runner
    model = workflow.train(*given, start=training.start, leave_out=leave_out or (), force=force)
    run = model.manifest.runs[-1]
    log.info(
        f"Trained on {plural(run['dreams'], 'dream')}; closing loss {figure(run['loss'], '.3f')}. "
        f"Next: dreamcoder annotate DREAMS --model {shlex.quote(str(output))}"
    )
