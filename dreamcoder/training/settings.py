"""The settings of a training run, and the recipe files that hold them."""

import tomllib
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import msgspec

from dreamcoder.coders.store.manifest import Biases, Thresholds
from dreamcoder.errors import DreamcoderError

#: The settings that act in coding, not in training. None keeps those of the model continued.
FOR_CODING = ("biases", "class_biases", "thresholds", "review_below", "by_count")


@dataclass(frozen=True)
class Settings:
    """`base` starts afresh from a T5 checkpoint; without it a run continues a model folder.

    `frozen_layers` counts the encoder's lowest layers, which then stay as they are.
    With `forget_names`, a tagger doesn't learn that a bare name is a relative's.
    `keep_start` is how far each weight is moved back, at the end, towards where it started.
    Those in `FOR_CODING` go into the manifest, which explains them.
    """

    base: str | None = None
    revision: str | None = None
    target: str | None = None
    all_weights: bool = False
    rank: int = 16
    epochs: float = 2.0
    rate: float = 3e-4
    batch_size: int = 4
    warmup_steps: int = 15
    dropout: float = 0.0
    seed: int = 0
    int8: bool = False
    paper_conditions: bool = False
    name: str | None = None
    biases: Biases | None = None
    frozen_layers: int = 0
    class_biases: Biases | None = None
    thresholds: Thresholds | None = None
    review_below: float | None = None
    forget_names: bool = False
    keep_start: float = 0.0
    by_count: bool | None = None

    def __post_init__(self) -> None:
        for name in "rank", "epochs", "rate", "batch_size":
            if not 0 < getattr(self, name) < 10_000:
                raise DreamcoderError(f"The setting {name} must be above 0 and below 10,000.")
        if not 0 <= self.seed < 2**32:
            raise DreamcoderError("The seed must be a whole number from 0 to 4,294,967,295.")
        for name in "dropout", "keep_start":
            if not 0 <= getattr(self, name) < 1:
                raise DreamcoderError(f"The setting {name} must be from 0 to below 1.")
        if self.frozen_layers < 0:
            raise DreamcoderError("The setting frozen_layers can't be below 0.")
        if self.int8 and self.all_weights:
            raise DreamcoderError("--int8 speeds up LoRA only. Leave it out with --all-weights.")

    def recorded(self) -> dict[str, Any]:
        """The settings as manifests and unfinished runs hold them: the optional ones if given."""
        optional = *FOR_CODING, "frozen_layers", "forget_names", "keep_start"
        unused = [name for name in optional if getattr(self, name) == getattr(Settings, name)]
        return {name: value for name, value in asdict(self).items() if name not in unused}

    def updated(self, **changes: Any) -> "Settings":
        """These settings with each change that is not None."""
        changes = {name: value for name, value in changes.items() if value is not None}
        if changes.get("base", self.base) != self.base:
            changes.setdefault("revision", None)
        return replace(self, **changes)


@dataclass(frozen=True)
class Stage:
    """One run of a recipe. `data` is the name of its file in the data folder."""

    name: str
    data: str | None
    settings: Settings


def read_recipe(path: Path) -> list[Stage]:
    """The stages of a TOML recipe: a table for each, in order, over the top-level settings."""
    try:
        recipe = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise DreamcoderError(f"Can't read the recipe {path}: {error}") from error
    tables = {k: v for k, v in recipe.items() if isinstance(v, dict) and k not in FOR_CODING}
    shared = {key: value for key, value in recipe.items() if key not in tables}
    return [_stage(path, name, shared | table) for name, table in (tables or {"main": {}}).items()]


def _stage(path: Path, name: str, values: dict[str, Any]) -> Stage:
    known = [*(field.name for field in fields(Settings)), "data"]
    if unknown := [key for key in values if key not in known]:
        raise DreamcoderError(f"{path}: no setting '{unknown[0]}'. Use {', '.join(known)}.")
    try:
        return msgspec.convert(
            {"name": name, "data": values.get("data"), "settings": values}, Stage
        )
    except msgspec.ValidationError as error:
        raise DreamcoderError(f"{path}, [{name}] has the wrong kind of value: {error}.") from error
