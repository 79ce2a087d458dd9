"""`dreamcoder evaluate`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from dreamcoder.api.keywords import filled
from dreamcoder.cli import options
from dreamcoder.cli.training_options import Training
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.reports.terminal import progress

_FOLDS = "Training a model for each fold"


@dataclass(frozen=True)
class Everyday:
    predictions: Annotated[
        list[Path] | None,
        Option(
            help="Score a coded table, a person's or a model's, and run no model. Repeat it for "
            "further coders, or for tables of other dreams.",
            metavar="FILE",
        ),
    ] = None
    predictions_sheet: Annotated[
        list[str] | None,
        Option(help="The sheet of --predictions, which may be GOLD's workbook.", metavar="NAME"),
    ] = None
    model: options.Model = None
    series: Annotated[
        list[str] | None, Option(help="Score only this series; repeatable.", metavar="NAME")
    ] = None
    output: Annotated[
        Path | None, Option("--output", "-o", help="A workbook of the results and disagreements.")
    ] = None
    force: options.Force = False
    form: Annotated[Literal["table", "json"], Option("--format", help="What to print.")] = "table"


@dataclass(frozen=True)
class Testing:
    scheme: Annotated[
        Literal["merged", "full"], Option(help="The paper's merged codes, or full codes only.")
    ] = "merged"
    include_trained: Annotated[
        bool,
        Option(
            "--include-trained", help="Also score what the model was trained on or coded first."
        ),
    ] = False
    save_predictions: Annotated[
        Path | None, Option(help="Keep the model's codes as .xlsx, .csv or .jsonl.")
    ] = None
    record_errors: Annotated[
        bool, Option("--record-errors", help="Keep the errors and scores in --model, for `stats`.")
    ] = False
    versus: Annotated[
        list[Path] | None,
        Option(help="Another run's predictions, for Wilcoxon's test.", metavar="FILE"),
    ] = None
    pair_by: Annotated[
        Literal["series", "dream"] | None, Option(help="What the test pairs (series).")
    ] = None
    backend: options.Backend = "ctranslate2"
    device: options.Device = "auto"


@dataclass(frozen=True)
class Folding:
    protocol: Annotated[
        Literal["series", "kfold"] | None,
        Option(help="Train and test in folds: leave one series out, or k-fold."),
    ] = None
    folds: Annotated[int | None, Option(help="The k of k-fold (5).", min=2)] = None
    runs: Annotated[Path | None, Option(help="Where the folds are kept (runs/evaluation).")] = None


@options.with_groups
def evaluate(
    gold: Annotated[
        Path,
        typer.Argument(metavar="GOLD", help="Human codes: a table, JSON Lines or DreamBank XML."),
    ],
    everyday: Everyday,
    source: Annotated[options.Source, options.READING],
    ages: Annotated[options.Ages, options.READING],
    codes: Annotated[options.Codes, options.READING],
    testing: Annotated[Testing, "Testing a model"],
    folding: Annotated[Folding, _FOLDS],
    training: Annotated[Training, _FOLDS],
) -> None:
    """Score a model, or other coders, against human codes.

    \b
    How well the model codes your dreams:  dreamcoder evaluate by_hand.xlsx
    How well two people agree:             dreamcoder evaluate anna.xlsx --predictions ben.xlsx
    """
    from dreamcoder.api import evaluate as workflow
    from dreamcoder.api.runner import Runner
    from dreamcoder.evaluation.protocols import Protocol
    from dreamcoder.reports.evaluation_screen import show_report
    from dreamcoder.training.variants import starting_point

    if folding.protocol != "kfold":
        refuse_unused("--protocol kfold", folds=folding.folds)
    if not folding.protocol:
        unused = vars(training) | {"start": None, "from": training.start, "runs": folding.runs}
        unused |= {"lora": training.all_weights is False, "fp32": training.int8 is False}
        refuse_unused("--protocol", **unused | {"seed": None, "paper_conditions": None})
    stage, *later = training.stages()
    if later:
        raise DreamcoderError("A protocol runs one stage of a recipe. Choose it with --stage.")
    protocol, settings = None, stage.settings
    if folding.protocol:
        k = (folding.folds or 5) if folding.protocol == "kfold" else None
        runs = folding.runs or Path("runs/evaluation")
        protocol = Protocol(k, runs, *starting_point(settings, training.start)[:2])

    given = vars(everyday) | vars(testing) | {"seed": settings.seed}
    scoring, keeping = filled(workflow.Scoring, given), filled(workflow.Keeping, given)
    reading = options.read_options(source, ages, codes, paper_conditions=settings.paper_conditions)
    runner = Runner(progress, testing.device, testing.backend)
    report = workflow.evaluate(gold, reading, scoring, keeping, runner, protocol)
    if everyday.form == "json":
        print(json.dumps(report.as_json(), indent=1))
    else:
        show_report(report)
