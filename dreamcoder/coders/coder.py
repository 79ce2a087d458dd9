"""What every kind of coder does, and the coder for a model folder."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.records import Coding, Dream
from dreamcoder.scheme.codes import FULL


@dataclass(frozen=True)
class Reading:
    """The codes of one text, and the reasons why a person should look at them."""

    coding: Coding
    doubts: tuple[str, ...] = ()


#: The index of each batch as it is finished, with its readings. None is an unusable answer.
#: A batch that never comes got no answer at all.
Readings = Generator[tuple[int, list[Reading | None]]]


@dataclass(frozen=True)
class Profile:
    """All that the rest of the program knows of a coder.

    `name` goes in the `coder` column, and `key` changes whenever the answers could. `window` is
    the most tokens that it reads at once. With `retry_shorter`, a text whose answer is unusable is
    coded again in pieces. A row whose confidence is under `review_below` is flagged. `manifests`
    say what it was trained on and how well it codes, where that is known.
    """

    name: str
    key: str
    base: str
    backend: str
    window: int
    scheme: str = FULL
    gives_evidence: bool = True
    retry_shorter: bool = False
    review_below: float | None = None
    manifests: tuple[Manifest, ...] = ()


@dataclass(frozen=True)
class Setup:
    """A model, and how it is to run."""

    model: ModelFolder
    backend: str
    device: str

    @property
    def profile(self) -> Profile:
        own = self.model.manifest
        return Profile(
            name=own.coder,
            key=self.model.key,
            base=f"{own.base} {own.revision or ''}",
            backend=f"{self.backend}, device {self.device}",
            window=own.window,
            scheme=own.scheme,
            gives_evidence=own.gives_evidence,
            # The paper's formats give no evidence, and it scores an unusable answer as empty.
            retry_shorter=own.gives_evidence,
            review_below=own.review_below,
            manifests=(own,),
        )


class Coder(Protocol):
    """Codes texts that fit its model's window. It loads nothing until it is asked for some."""

    #: How many tokens it takes at once.
    batch_tokens: int
    profile: Profile

    def tokens(self, dream: Dream) -> int:
        """The length of the model's input."""

    def read(self, batches: Sequence[Sequence[Dream]]) -> Readings: ...


def load_coder(model: ModelFolder, backend: str = "ctranslate2", device: str = "auto") -> Coder:
    """Each kind of model is a folder beside this file, whose `coder.py` has a `load`."""
    module = import_module(f"dreamcoder.coders.{model.manifest.kind}.coder")
    coder: Coder = module.load(Setup(model, backend, device))
    return coder
