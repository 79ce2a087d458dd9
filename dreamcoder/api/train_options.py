"""The options of `train`. `evaluate` takes those of `Training` too, for its protocols."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from dreamcoder.files.options import OF_JOURNALS, ReadOptions
from dreamcoder.options import Device, Force, Group, Option

#: How any workflow reads the human codes that a model learns from or is tested on.
GoldReading = Annotated[ReadOptions, Group("Reading the tables", without=OF_JOURNALS)]


@dataclass(frozen=True)
class Changes:
    """Each one that is not None replaces the recipe's setting of its name."""

    base: Annotated[str | None, Option("Start afresh from a T5 checkpoint: hub id or folder.")] = (
        None
    )
    revision: Annotated[str | None, Option("The base's commit on the hub.")] = None
    all_weights: Annotated[
        bool | None,
        Option("Train every weight, or an adapter (default).", "", "--all-weights/--lora"),
    ] = None
    rank: Annotated[int | None, Option("A new adapter's rank (16).")] = None
    epochs: Annotated[float | None, Option("Passes over the data (2).")] = None
    rate: Annotated[float | None, Option("The learning rate (0.0003).")] = None
    batch_size: Annotated[int | None, Option("Reports in a step (4).")] = None
    frozen_layers: Annotated[
        int | None, Option("Leave the encoder's lowest layers as they are, to save time (0).")
    ] = None
    int8: Annotated[
        bool | None, Option("int8 speeds up LoRA on recent CPUs.", flags="--int8/--fp32")
    ] = None
    paper_conditions: Annotated[
        bool | None, Option("Keep dreams with under eight characters, and series ed.")
    ] = None
    seed: Annotated[int | None, Option("The seed of every random draw (0).")] = None


@dataclass(frozen=True)
class Training:
    start: Annotated[Path | None, Option("Start from this model.", "FOLDER", "--from")] = None
    recipe: Annotated[Path | None, Option("A TOML file of settings.")] = None
    stage: Annotated[str | None, Option("Run one stage of the recipe.")] = None
    preset: Annotated[Literal["paper"] | None, Option("The settings of Cortal (2024).")] = None
    variant: Annotated[
        Sequence[str],
        Option(
            "A target (tagger, evidence, baseline, no_semantics, no_names, first_group, "
            "first_individual, first_emotion, comma, marker) or a size (size_small, size_base, "
            "size_large). One of each may be given."
        ),
    ] = ()
    changes: Annotated[Changes, Group("Settings of the training")] = Changes()


@dataclass(frozen=True)
class TrainOptions:
    output: Annotated[Path, Option("The model folder to write.", "FOLDER", "--output -o")]
    leave_out: Annotated[Sequence[str], Option("Don't train on this series.", "SERIES")] = ()
    model_labels: Annotated[bool, Option("Also learn from a model's unchecked codes.")] = False
    device: Device = "auto"
    force: Force = False
    training: Annotated[Training, Group("What to train")] = Training()
    reading: GoldReading = ReadOptions()
