"""The options of `compare-llm`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from dreamcoder.api.train_options import GoldReading
from dreamcoder.coders.llm.options import LanguageModel
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.files.options import ReadOptions
from dreamcoder.options import Device, Group, Option, Seed


@dataclass(frozen=True)
class CompareOptions:
    language_model: Annotated[LanguageModel, Group("The language model")]
    t5: Annotated[Path | None, Option("The model beside it (the shipped one).", "FOLDER")] = None
    shots: Annotated[Sequence[int], Option("Examples in the prompt; repeatable.", min=0)] = 1, 3, 5
    series: Annotated[Sequence[str], Option("Test on this series; repeatable.")] = ()
    sample: Annotated[int | None, Option("Test on this many reports.", min=1)] = None
    codebook: Annotated[
        bool, Option("Add the language model as `annotate` uses it, and score every category.")
    ] = False
    seed: Seed = 0
    device: Device = "auto"
    reading: GoldReading = ReadOptions()

    def __post_init__(self) -> None:
        if not self.language_model.llm:
            raise DreamcoderError(
                "Name the language model with --llm. The paper's is stabilityai/StableBeluga-7B."
            )
        if not self.codebook:
            refuse_unused("--codebook", examples=self.language_model.examples)
