"""The options of `annotate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from dreamcoder.coders.llm.options import LanguageModel
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.files.options import OF_CODES, ReadOptions
from dreamcoder.options import Backend, Device, Force, Group, Model, Option, Seed


@dataclass(frozen=True)
class Sampling:
    blank: Annotated[bool, Option("Leave the codes empty, for coding by hand.")] = False
    sample: Annotated[int | None, Option("Take this many reports at random.", min=1)] = None
    by: Annotated[Sequence[str], Option("Spread --sample evenly over its groups.", "COLUMN")] = ()
    all_categories: Annotated[bool, Option("With --blank: activities, objects, modifiers.")] = False
    seed: Seed = 0

    def __post_init__(self) -> None:
        if not self.sample:
            refuse_unused("--sample N", by=self.by)
        if not self.blank:
            refuse_unused("--blank", all_categories=self.all_categories)


@dataclass(frozen=True)
class Taking:
    keep_columns: Annotated[Sequence[str], Option("Carry only these (a,b), or none.", "NAMES")] = ()
    recode: Annotated[bool, Option("Code all of a coded table again, into another file.")] = False
    screening: Annotated[
        bool, Option("Skip answers that seem to hold no dream.", flags="--screening/--no-screening")
    ] = True
    shard: Annotated[str | None, Option("Take the Kth of N parts of the rows.", "K/N")] = None


@dataclass(frozen=True)
class Running:
    model: Model = None
    backend: Backend = "ctranslate2"
    device: Device = "auto"


@dataclass(frozen=True)
class AnnotateOptions:
    """With no `output`, nothing is written."""

    output: Annotated[
        Path | None, Option(".xlsx, .csv or .jsonl; - prints CSV.", flags="--output -o")
    ] = Path("coded.xlsx")
    cast: Annotated[Path | None, Option("Who is who: a table of series, name and code.")] = None
    only_uncoded: Annotated[bool, Option("Code a coded table's new rows; keep the rest.")] = False
    force: Force = False
    sampling: Annotated[Sampling, Group("A sample to code by hand")] = Sampling()
    reading: Annotated[ReadOptions, Group("Reading the reports", OF_CODES)] = ReadOptions()
    taking: Annotated[Taking, Group("Which rows and columns")] = Taking()
    running: Annotated[Running, Group("The model")] = Running()
    language_model: Annotated[LanguageModel, Group("A language model")] = LanguageModel()

    def __post_init__(self) -> None:
        blank, taking = self.sampling.blank, self.taking
        if self.only_uncoded and (blank or self.sampling.sample or taking.shard or taking.recode):
            raise DreamcoderError(
                "--only-uncoded keeps every row: leave out --blank, --sample, --shard, --recode."
            )
        if blank and (self.cast or self.running.model or self.language_model.llm):
            raise DreamcoderError("--blank codes nothing: leave out --cast, --model and --llm.")
        if self.language_model.llm and (
            self.running.model or self.running.backend != Running.backend
        ):
            raise DreamcoderError("With --llm, leave out --model and --backend.")
