"""The options of `train`, which `evaluate` takes too for its protocols, and the run itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from dreamcoder.cli.terminal import note, progress
from dreamcoder.errors import DreamcoderError
from dreamcoder.records import CodedDream

if TYPE_CHECKING:
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.training.settings import Settings, Stage


@dataclass(frozen=True)
class Training:
    start: Annotated[
        Path | None,
        Option("--from", help="Start from this model folder.", metavar="FOLDER"),
    ] = None
    base: Annotated[
        str | None,
        Option(help="Start afresh from a T5 checkpoint: hub id or folder."),
    ] = None
    revision: Annotated[str | None, Option(help="The base's commit on the hub.")] = None
    recipe: Annotated[Path | None, Option(help="A TOML file of settings.")] = None
    stage: Annotated[str | None, Option(help="Run one stage of the recipe.")] = None
    preset: Annotated[Literal["paper"] | None, Option(help="The settings of Cortal (2024).")] = None
    variant: Annotated[
        list[str] | None,
        Option(
            help="A target (tagger, evidence, baseline, no_semantics, no_names, first_group, "
            "first_individual, first_emotion, comma, marker) or a size (size_small, size_base, "
            "size_large). One of each may be given.",
        ),
    ] = None
    all_weights: Annotated[
        bool | None,
        Option(
            "--all-weights/--lora",
            help="Train every weight, or an adapter (default).",
        ),
    ] = None
    rank: Annotated[int | None, Option(help="A new adapter's rank (16).")] = None
    epochs: Annotated[float | None, Option(help="Passes over the data (2).")] = None
    rate: Annotated[float | None, Option(help="The learning rate (0.0003).")] = None
    batch_size: Annotated[int | None, Option(help="Reports in a step (4).")] = None
    frozen_layers: Annotated[
        int | None, Option(help="Leave the encoder's lowest layers as they are, to save time (0).")
    ] = None
    int8: Annotated[
        bool | None,
        Option("--int8/--fp32", help="int8 speeds up LoRA on recent CPUs."),
    ] = None
    paper_conditions: Annotated[
        bool,
        Option(
            "--paper-conditions", help="Keep dreams with under eight characters, and series ed."
        ),
    ] = False

    def stages(self, seed: int | None) -> "list[Stage]":
        from dreamcoder.training.stages import choose_stages

        if self.recipe and self.preset:
            raise DreamcoderError("Give --recipe or --preset, not both.")
        if self.start and self.base:
            raise DreamcoderError("Start --from a model folder or from a --base, not both.")
        names = "base revision all_weights rank epochs rate batch_size frozen_layers int8"
        changes = {name: getattr(self, name) for name in names.split()}
        changes |= {"seed": seed, "paper_conditions": self.paper_conditions or None}
        return choose_stages(
            self.recipe, self.stage, bool(self.preset), self.variant or (), **changes
        )


def run_training(
    rows: Sequence[CodedDream],
    output: Path,
    settings: "Settings",
    start: "Path | ModelFolder | None",
    device: str,
) -> "ModelFolder":
    from dreamcoder.training.run import train_model

    with progress("Training") as update:

        def report(step: int, steps: int, loss: float) -> None:
            update(step, steps, f"step {step:,} of {steps:,}, loss {loss:.3f}")

        return train_model(rows, output, settings, start, device=device, note=note, report=report)
