"""What every target format does: a coding to the text a model learns, and back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from dreamcoder.coders.coder import Reading
from dreamcoder.records import Coding, Dream


class UnusableOutput(Exception):
    """A model's answer that does not follow its format."""


@dataclass(frozen=True)
class Generation:
    """The generated token ids with their log-probabilities. A whole answer ends in `</s>`."""

    ids: list[int]
    log_probs: list[float]


class TargetFormat(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def scheme(self) -> str: ...

    @property
    def has_evidence(self) -> bool: ...

    def source(self, dream: Dream) -> str:
        """The model's input."""

    def write(self, coding: Coding) -> str:
        """The answer that the model should give."""

    def read(
        self, output: str, text: str, certainty: Callable[[int, int], float] | None = None
    ) -> Reading:
        """The codes in an answer about `text`. `certainty` rates a slice of the answer."""
