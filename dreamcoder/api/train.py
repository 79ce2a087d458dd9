"""Fine-tuning a model on coded dreams."""

from collections.abc import Sequence
from pathlib import Path

from dreamcoder.api.runner import Runner
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import check_options
from dreamcoder.training.destination import check_destination
from dreamcoder.training.settings import Stage
from dreamcoder.training.stages import read_examples, run_stages


def train(
    data: list[Path],
    reading: ReadOptions,
    output: Path,
    stages: Sequence[Stage],
    runner: Runner,
    *,
    start: Path | None = None,
    leave_out: Sequence[str] = (),
    force: bool = False,
) -> ModelFolder:
    check_options(data, reading)
    check_destination(output, force)
    examples = read_examples(stages, data, reading, leave_out)
    run_stages(stages, examples, start, output, runner.train)
    return ModelFolder.open(output)
