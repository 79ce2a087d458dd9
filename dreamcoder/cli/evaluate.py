"""`dreamcoder evaluate`."""

import json
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.cli.terminal import note, progress
from dreamcoder.cli.training_options import Training, run_training
from dreamcoder.errors import DreamcoderError
from dreamcoder.records import CodedDream, Dream

if TYPE_CHECKING:
    from dreamcoder.coders.folder import ModelFolder


@dataclass(frozen=True)
class Protocol:
    protocol: Annotated[
        Literal["series", "kfold"] | None,
        Option(help="Train and test in folds: leave one series out, or k-fold."),
    ] = None
    folds: Annotated[int, Option(help="The k of k-fold.", min=2)] = 5
    runs: Annotated[Path, Option(help="The folder for the folds' models and predictions.")] = Path(
        "runs/evaluation"
    )


@dataclass(frozen=True)
class Testing:
    scheme: Annotated[
        Literal["merged", "full"], Option(help="The paper's merged codes, or full codes only.")
    ] = "merged"
    include_trained: Annotated[
        bool, Option("--include-trained", help="Also score reports that the model was trained on.")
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
    pair_by: Annotated[Literal["series", "dream"], Option(help="What the test pairs.")] = "series"
    seed: options.Seed = 0


@dataclass(frozen=True)
class Running:
    backend: options.Backend = "ctranslate2"
    device: options.Device = "auto"

    def code(self, model: "ModelFolder", dreams: list[Dream]) -> list[CodedDream]:
        from dreamcoder.coders.coder import load_coder
        from dreamcoder.coders.pipeline import code_dreams

        with progress("Coding") as update:
            return code_dreams(load_coder(model, note, self.backend, self.device), dreams, update)


@options.with_groups
def evaluate(
    gold: Annotated[
        Path,
        typer.Argument(metavar="GOLD", help="Human codes: a table, JSON Lines or DreamBank XML."),
    ],
    source: Annotated[options.Source, options.READING],
    ages: Annotated[options.Ages, options.READING],
    codes: Annotated[options.Codes, options.READING],
    testing: Annotated[Testing, "Testing a model"],
    running: Annotated[Running, "Testing a model"],
    folding: Annotated[Protocol, "Training a model for each fold"],
    training: Annotated[Training, "Training a model for each fold"],
    predictions: Annotated[
        list[Path] | None,
        Option(
            help="Score a coded table, a person's or a model's, and run no model. Repeat it for "
            "further coders, or for tables of other dreams.",
            metavar="FILE",
        ),
    ] = None,
    predictions_sheet: Annotated[
        list[str] | None,
        Option(
            help="The sheet of --predictions, which may be GOLD's own workbook.", metavar="NAME"
        ),
    ] = None,
    model: options.Model = None,
    series: Annotated[
        list[str] | None, Option(help="Score only this series; repeatable.", metavar="NAME")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A workbook of the results and disagreements.")
    ] = None,
    force: options.Force = False,
    form: Annotated[Literal["table", "json"], Option("--format", help="What to print.")] = "table",
) -> None:
    """Score a model, or other coders, against human codes.

    \b
    How well the model codes your dreams:  dreamcoder evaluate by_hand.xlsx
    How well two people agree:             dreamcoder evaluate anna.xlsx --predictions ben.xlsx
    """
    from dreamcoder.analysis.summary import overview
    from dreamcoder.cli.evaluate_view import show_report
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.evaluation import recording
    from dreamcoder.evaluation.predictions import from_model, from_tables, read_coders
    from dreamcoder.evaluation.report import build_report
    from dreamcoder.evaluation.significance import signed_rank
    from dreamcoder.files.output import check_output
    from dreamcoder.files.reading import read_coded
    from dreamcoder.files.writing import CODED_FORMATS
    from dreamcoder.reports.evaluation_workbook import write_report
    from dreamcoder.reports.saving import save_coded
    from dreamcoder.selection import check_series, human_coded

    tables, sheets, versus = predictions or [], predictions_sheet or [], testing.versus or []
    scheme, include, record = testing.scheme, testing.include_trained, testing.record_errors
    _check_choices(model, tables, sheets, testing, folding, training)
    for path, formats in (output, (".xlsx",)), (testing.save_predictions, CODED_FORMATS):
        if path:
            check_output(path, formats, force=force, inputs=[gold, *tables, *versus])
    settings = training.stages(testing.seed)[-1].settings
    paper = settings.paper_conditions
    reading = options.read_options(source, ages, codes, paper_conditions=paper)
    everything = read_coded([gold], reading, note, need_text=not tables)
    wanted = check_series(everything, series or ())
    chosen = [r for r in everything if folding.protocol or not wanted or r.dream.series in wanted]
    rows = human_coded(chosen, note, need_text=not tables, paper=paper)
    if scheme == "full" and any(row.coding and row.coding.scheme != scheme for row in rows):
        raise DreamcoderError(f"{gold} has merged codes only. Use --scheme merged.")
    other = read_coders(everything, versus, [], reading, note) if versus else None
    named = ModelFolder.open(model) if model else None

    if folding.protocol:
        from dreamcoder.evaluation.protocols import run_protocol
        from dreamcoder.training.variants import starting_point

        settings, start = starting_point(settings, training.start)[:2]
        if named:
            recording.check_same_recipe(named, settings, start)
        k = folding.folds if folding.protocol == "kfold" else None
        plan = k, sorted(wanted), folding.runs, settings, start, running.backend
        train = partial(run_training, device=running.device)
        coders = [run_protocol(rows, *plan, train, running.code, note)]
    elif tables:
        if gold.resolve() in map(Path.resolve, tables) and (source.sheet or "") in (sheets or [""]):
            note("GOLD and the predictions are the same table, so they agree by definition.")
        read = read_coders(everything, tables, sheets, reading, note)
        coders = from_tables(
            everything, rows, read, named, note, include_trained=include, folds=record
        )
    else:
        coders = [from_model(rows, named or ModelFolder.open(), running.code, include, note)]
    if record:
        recording.check_recordable(coders)
    if testing.save_predictions:
        kept = list(coders[0].rows.values())
        save_coded(testing.save_predictions, kept, overview(kept), {"Input": gold.name})

    report = build_report(
        coders, scheme, testing.seed, note, protocol=folding.protocol, paper_conditions=paper
    )
    if other:
        report["wilcoxon"] = signed_rank(
            everything, coders[0], other, scheme, testing.pair_by, note
        )
        report["paired_by"] = testing.pair_by
    if record and named:
        recording.record_errors(named, report, note)
    if output:
        write_report(output, report, list(coders[0].pairs.values()))
        note(f"Wrote {output}.")
    if form == "json":
        print(json.dumps(report, indent=1))
    else:
        show_report(report)


def _check_choices(
    model: Path | None,
    tables: list[Path],
    sheets: list[str],
    testing: Testing,
    folding: Protocol,
    training: Training,
) -> None:
    if folding.protocol and (tables or (model and not testing.record_errors)):
        raise DreamcoderError(
            "A --protocol trains its own models. Leave out --predictions and --model; "
            "name its starting model with --from or --base."
        )
    if not folding.protocol and replace(training, paper_conditions=False) != Training():
        raise DreamcoderError("The training options need --protocol series or --protocol kfold.")
    if len(training.stages(None)) > 1:
        raise DreamcoderError("A protocol runs one stage of a recipe. Choose it with --stage.")
    if testing.record_errors and (not model or testing.include_trained):
        raise DreamcoderError(
            "--record-errors needs --model, and reports that it wasn't trained on: "
            "leave out --include-trained."
        )
    if sheets and not tables:
        raise DreamcoderError("--predictions-sheet needs --predictions, to name the workbook.")
