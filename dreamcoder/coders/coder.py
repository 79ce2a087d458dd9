"""What every kind of model does, and the coder for a model folder."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.records import Coding, Dream


@dataclass(frozen=True)
class Reading:
    """The codes of one text, and the reasons why a person should look at them."""

    coding: Coding
    doubts: tuple[str, ...] = ()


#: The index of each batch as it is finished, with its readings. None is an unusable answer.
Readings = Generator[tuple[int, list[Reading | None]]]


@dataclass(frozen=True)
class Setup:
    """A model, and how it is to run."""

    model: ModelFolder
    backend: str
    device: str


class Coder(Protocol):
    """Codes texts that fit its model's window. It loads nothing until it is asked for some."""

    #: How many tokens it takes at once.
    batch_tokens: int

    @property
    def setup(self) -> Setup: ...

    def tokens(self, dream: Dream) -> int:
        """The length of the model's input."""

    def read(self, batches: Sequence[Sequence[Dream]]) -> Readings: ...


def load_coder(model: ModelFolder, backend: str = "ctranslate2", device: str = "auto") -> Coder:
    """Each kind of model is a folder beside this file, whose `coder.py` has a `load`."""
    module = import_module(f"dreamcoder.coders.{model.manifest.kind}.coder")
    coder: Coder = module.load(Setup(model, backend, device))
    return coder
