"""Fine-tuning a model on coded dreams."""

from dataclasses import replace
from pathlib import Path

from dreamcoder.api.runner import Progress, Runner, no_progress
from dreamcoder.api.train_options import Training, TrainOptions
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.files.reading import check_options
from dreamcoder.messages import listing
from dreamcoder.training.destination import check_destination
from dreamcoder.training.settings import Settings, Stage, read_recipe
from dreamcoder.training.stages import read_examples, run_stages
from dreamcoder.training.variants import PAPER, SIZES, with_variants


def train(data: list[Path], options: TrainOptions, progress: Progress = no_progress) -> ModelFolder:
    stages, runner = stages_of(options.training), Runner(progress, options.device)
    check_options(data, options.reading)
    check_destination(options.output, options.force)
    examples = read_examples(stages, data, options.reading, options.leave_out, options.model_labels)
    return run_stages(stages, examples, options.training.start, options.output, runner.train)


def stages_of(training: Training) -> list[Stage]:
    """The runs to make: the recipe's or the paper's settings, then the variants and changes."""
    recipe, start, changes = training.recipe, training.start, training.changes
    if recipe and training.preset:
        raise DreamcoderError("Give --recipe or --preset, not both.")
    if bool(start) + bool(changes.base) + any(name in SIZES for name in training.variant) > 1:
        raise DreamcoderError("Give only one of --from, --base and a --variant of size.")
    usual = Stage("main", None, PAPER if training.preset else Settings())
    known = read_recipe(recipe) if recipe else [usual]
    stages = [
        replace(s, settings=with_variants(s.settings, training.variant).updated(**vars(changes)))
        for s in known
        if training.stage in (None, s.name)
    ]
    if not stages:
        names = listing(stage.name for stage in known) if recipe else "none"
        raise DreamcoderError(f"There is no stage '{training.stage}'. The recipe has: {names}.")
    if not recipe:
        refuse_unused("--recipe", stage=training.stage)
    if start or not (base := stages[0].settings.base) or Path(base).is_dir():
        refuse_unused("a --base on the hub", revision=changes.revision)
    if all(stage.settings.all_weights for stage in stages):
        refuse_unused("--lora", rank=changes.rank)
    return stages
