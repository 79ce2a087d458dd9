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
from dreamcoder.errors import DreamcoderError, listing, plural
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
class Running:
    model: options.Model = None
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
    source: options.Source,
    ages: options.Ages,
    codes: options.Codes,
    running: Running,
    folding: Protocol,
    training: Training,
    predictions: Annotated[
        Path | None, Option(help="Score a coded table, a model's or a person's, and run no model.")
    ] = None,
    predictions_sheet: Annotated[
        str | None, Option(help="The sheet of --predictions, which may be GOLD's own workbook.")
    ] = None,
    series: Annotated[list[str] | None, Option(help="Score only this series; repeatable.")] = None,
    scheme: Annotated[
        Literal["merged", "full"], Option(help="The paper's merged codes, or full codes.")
    ] = "merged",
    include_trained: Annotated[
        bool, Option("--include-trained", help="Also score reports that the model was trained on.")
    ] = False,
    versus: Annotated[
        Path | None, Option(help="Another run's predictions, for Wilcoxon's test.")
    ] = None,
    pair_by: Annotated[Literal["series", "dream"], Option(help="What the test pairs.")] = "series",
    form: Annotated[Literal["table", "json"], Option("--format", help="What to print.")] = "table",
    output: Annotated[
        Path | None, Option("--output", "-o", help="A workbook of the results and disagreements.")
    ] = None,
    save_predictions: Annotated[
        Path | None, Option(help="Keep the model's codes as .xlsx, .csv or .jsonl.")
    ] = None,
    record_errors: Annotated[
        bool,
        Option("--record-errors", help="Keep the indicators' errors in --model, for `stats`."),
    ] = False,
    seed: options.Seed = 0,
    force: options.Force = False,
) -> None:
    """Score a model, or a second coder, against human codes."""
    from dreamcoder.analysis.summary import overview
    from dreamcoder.cli.evaluate_view import show_report
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.evaluation import agreement, matching, protocols, recording, significance
    from dreamcoder.evaluation.predictions import from_model, from_table
    from dreamcoder.evaluation.report import build_report
    from dreamcoder.files.output import check_output
    from dreamcoder.files.reading import read_coded
    from dreamcoder.files.writing import CODED_FORMATS
    from dreamcoder.reports.evaluation_workbook import write_report
    from dreamcoder.reports.saving import save_coded
    from dreamcoder.selection import check_series, human_coded
    from dreamcoder.training.variants import starting_point

    _check_choices(running, folding, training, predictions, record_errors)
    if record_errors and (not running.model or predictions or include_trained):
        raise DreamcoderError(
            "--record-errors needs --model, and reports that it codes now and wasn't trained on: "
            "leave out --predictions and --include-trained."
        )
    inputs = [path for path in (gold, predictions, versus) if path]
    for path, formats in (output, (".xlsx",)), (save_predictions, CODED_FORMATS):
        if path:
            check_output(path, formats, force=force, inputs=inputs)
    settings = training.stages(seed)[-1].settings
    paper = settings.paper_conditions
    reading = options.read_options(source, ages, codes, paper_conditions=paper)
    everything = read_coded([gold], reading, note, need_text=not predictions)
    wanted = check_series(everything, series or ())
    chosen = [r for r in everything if folding.protocol or not wanted or r.dream.series in wanted]
    rows = human_coded(chosen, note, need_text=not predictions, paper=paper)
    if scheme == "full" and any(row.coding and row.coding.scheme != scheme for row in rows):
        raise DreamcoderError(f"{gold} has merged codes only. Use --scheme merged.")

    other = matching.read_other(versus, None, reading, note) if versus else None
    model = ModelFolder.open(running.model)
    if folding.protocol:
        settings, start = starting_point(settings, training.start)[:2]
        if record_errors:
            recording.check_same_recipe(model, settings, start)
        k = folding.folds if folding.protocol == "kfold" else None
        plan = k, sorted(wanted), folding.runs, settings, start, running.backend
        train = partial(run_training, device=running.device)
        found = protocols.run_protocol(rows, *plan, train, running.code, note)
    elif predictions:
        if predictions.resolve() == gold.resolve() and predictions_sheet == source.sheet:
            note("GOLD and the predictions are the same table, so they agree by definition.")
        table = matching.read_other(predictions, predictions_sheet, reading, note)
        named = model if running.model else None
        found = from_table(everything, rows, table, named, include_trained, note)
    else:
        found = from_model(rows, model, running.code, include_trained, note)
    if save_predictions:
        kept = list(found.rows.values())
        save_coded(save_predictions, kept, overview(kept), {"Input": gold.name})

    pairs = found.pairs(rows)
    coders = dict.fromkeys(row.coder for row in found.rows.values() if row.coder)
    report = build_report(
        list(pairs.values()),
        scheme,
        seed,
        coder=listing(coders, 6) or (predictions or gold).name,
        protocol=folding.protocol,
        paper_conditions=paper,
        trained_on_included=found.trained_on,
        unmatched=found.unmatched,
    )
    if empty := report["empty_predictions"]:
        note(f"Scored as empty: {plural(empty, 'report')} skipped or with unusable output.")
    if other:
        second = significance.versus_pairs(everything, rows, pairs, other, note)
        report["wilcoxon"] = significance.signed_rank(pairs, second, scheme, pair_by, note)
        report["paired_by"] = pair_by
    if record_errors:
        recording.record_errors(model, report)
        note(f"Recorded the indicators' errors in {model.path}.")
    if output:
        write_report(output, report, list(agreement.disagreements(list(pairs.values()), scheme)))
        note(f"Wrote {output}.")
    if form == "json":
        print(json.dumps(report, indent=1))
    else:
        show_report(report)


def _check_choices(
    running: Running, folding: Protocol, training: Training, predictions: Path | None, record: bool
) -> None:
    if folding.protocol and (predictions or (running.model and not record)):
        raise DreamcoderError(
            "A --protocol trains its own models. Leave out --predictions and --model; "
            "name its starting model with --from or --base."
        )
    if not folding.protocol and replace(training, paper_conditions=False) != Training():
        raise DreamcoderError("The training options need --protocol series or --protocol kfold.")
    if len(training.stages(None)) > 1:
        raise DreamcoderError("A protocol runs one stage of a recipe. Choose it with --stage.")
