"""`dreamcoder train`."""

import shlex
from pathlib import Path
from typing import Annotated

from dreamcoder.api.train_options import TrainOptions
from dreamcoder.cli.command import command, paths
from dreamcoder.messages import log, plural
from dreamcoder.reports.terminal import figure, progress

_DATA = "Coded tables, JSON Lines or DreamBank XML; or the folder of a recipe's files."


@command
def train(data: Annotated[list[Path], paths("DATA", _DATA)], options: TrainOptions) -> None:
    """Fine-tune a model on coded dreams.

    After an interruption, the same command resumes.
    """
    from dreamcoder.api import train as workflow

    run = workflow.train(data, options, progress).manifest.runs[-1]
    log.info(
        f"Trained on {plural(run['dreams'], 'dream')}; closing loss {figure(run['loss'], '.3f')}. "
        f"Next: dreamcoder annotate DREAMS --model {shlex.quote(str(options.output))}"
    )
