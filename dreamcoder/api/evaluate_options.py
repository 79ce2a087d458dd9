"""The options of `evaluate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from dreamcoder.api.train_options import GoldReading, Training
from dreamcoder.coders.llm.options import LanguageModel
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.files.formats.table import Table
from dreamcoder.files.options import ReadOptions
from dreamcoder.options import Backend, Device, Force, Group, Model, Option, refuse_group


@dataclass(frozen=True)
class Testing:
    scheme: Annotated[
        Literal["merged", "full"], Option("The paper's merged codes, or full codes only.")
    ] = "merged"
    include_trained: Annotated[
        bool, Option("Also score what the model was trained on or coded first.")
    ] = False
    save_predictions: Annotated[Path | None, Option("Keep its codes: .xlsx, .csv or .jsonl.")] = (
        None
    )
    record_errors: Annotated[bool, Option("Keep its errors in --model, for `stats`.")] = False
    versus: Annotated[Sequence[Path | Table], Option("Another run, for Wilcoxon's test.")] = ()
    pair_by: Annotated[Literal["series", "dream"] | None, Option("What it pairs (series).")] = None
    backend: Backend = "ctranslate2"
    device: Device = "auto"


@dataclass(frozen=True)
class Folding:
    protocol: Annotated[
        Literal["series", "kfold"] | None, Option("Leave one series out, or k-fold.")
    ] = None
    folds: Annotated[int | None, Option("The k of k-fold (5).", min=2)] = None
    runs: Annotated[Path, Option("Where the folds are kept.", "FOLDER")] = Path("runs/evaluation")
    training: Annotated[Training, Group("What each fold trains")] = Training()


@dataclass(frozen=True)
class EvaluateOptions:
    predictions: Annotated[
        Sequence[Path | Table],
        Option(
            "Score a coded table, a person's or a model's, and run no model. Repeat it for "
            "further coders, or for tables of other dreams."
        ),
    ] = ()
    predictions_sheet: Annotated[
        Sequence[str], Option("The sheet of --predictions, which may be GOLD's workbook.")
    ] = ()
    model: Model = None
    series: Annotated[Sequence[str], Option("Score only this series; repeatable.")] = ()
    output: Annotated[
        Path | None, Option("A workbook of the results and disagreements.", flags="--output -o")
    ] = None
    force: Force = False
    reading: GoldReading = ReadOptions()
    testing: Annotated[Testing, Group("Testing a model")] = Testing()
    language_model: Annotated[LanguageModel, Group("A language model")] = LanguageModel()
    folding: Annotated[Folding, Group("Training and testing in folds")] = Folding()

    def __post_init__(self) -> None:
        testing, folding = self.testing, self.folding
        others = self.model, self.predictions, folding.protocol, testing.backend != Testing.backend
        if self.language_model.llm and (any(others) or testing.record_errors):
            raise DreamcoderError(
                "With --llm, leave out --model, --backend, --predictions, --protocol and "
                "--record-errors."
            )
        if folding.protocol != "kfold":
            refuse_unused("--protocol kfold", folds=folding.folds)
        if not folding.protocol:
            refuse_group("--protocol", folding, but=("seed", "paper_conditions"))
        elif (
            self.predictions
            or testing.include_trained
            or (self.model and not testing.record_errors)
        ):
            raise DreamcoderError(
                "A --protocol trains its own models. Leave out --predictions, --include-trained "
                "and --model; name its starting model with --from or --base."
            )
        if testing.record_errors and (not self.model or testing.include_trained):
            raise DreamcoderError(
                "--record-errors needs --model, and reports that it wasn't trained on: "
                "leave out --include-trained."
            )
        if not testing.versus:
            refuse_unused("--versus", pair_by=testing.pair_by)
        if self.predictions:
            ages = {"dreamer_age": self.reading.dreamer_age, "age_column": self.reading.age_column}
            refuse_unused("a model to run in place of --predictions", **ages)
        else:
            refuse_unused("--predictions", predictions_sheet=self.predictions_sheet)
