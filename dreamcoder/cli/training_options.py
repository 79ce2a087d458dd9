"""The options of `train`, which `evaluate` takes too for its protocols."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from dreamcoder.errors import DreamcoderError, refuse_unused

if TYPE_CHECKING:
    from dreamcoder.training.settings import Stage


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
    seed: Annotated[int | None, Option(help="The seed of every random draw (0).")] = None

    def stages(self) -> "list[Stage]":
        from dreamcoder.training.stages import choose_stages
        from dreamcoder.training.variants import SIZES

        if self.recipe and self.preset:
            raise DreamcoderError("Give --recipe or --preset, not both.")
        sized = any(name in SIZES for name in self.variant or ())
        if bool(self.start) + bool(self.base) + sized > 1:
            raise DreamcoderError("Give only one of --from, --base and a --variant of size.")
        names = "base revision all_weights rank epochs rate batch_size frozen_layers int8 seed"
        changes = {name: getattr(self, name) for name in names.split()}
        changes |= {"paper_conditions": self.paper_conditions or None}
        stages = choose_stages(
            self.recipe, self.stage, bool(self.preset), self.variant or (), **changes
        )
        if not self.recipe:
            refuse_unused("--recipe", stage=self.stage)
        if self.start or not (base := stages[0].settings.base) or Path(base).is_dir():
            refuse_unused("a --base on the hub", revision=self.revision)
        if all(stage.settings.all_weights for stage in stages):
            refuse_unused("--lora", rank=self.rank)
        return stages
