"""`dreamcoder evaluate`."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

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
    from dreamcoder.evaluation import leakage, matching, recording
    from dreamcoder.evaluation.report import build_report, write_report
    from dreamcoder.files.output import check_output
    from dreamcoder.files.reading import read_coded
    from dreamcoder.files.writing import CODED_FORMATS
    from dreamcoder.reports.saving import save_coded
    from dreamcoder.selection import check_series, human_coded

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
    unmatched: dict[str, list[str]] = {}
    model, seen = ModelFolder.open(running.model), dict[int, bool]()
    if folding.protocol:
        found = _run_protocol(rows, sorted(wanted), folding, training, running, seed)
    elif predictions:
        if predictions.resolve() == gold.resolve() and predictions_sheet == source.sheet:
            note("GOLD and the predictions are the same table, so they agree by definition.")
        table = matching.read_other(predictions, predictions_sheet, reading, note)
        found, unmatched = matching.partners(everything, rows, table, note)
        seen = leakage.seen_in_table(model, rows, found, bool(running.model), note)
        found = {p: found[p] for p in leakage.leave_out_seen(seen, include_trained, note)}
    else:
        seen = dict(enumerate(leakage.seen_by(model, rows)))
        places = leakage.leave_out_seen(seen, include_trained, note)
        found = dict(zip(places, running.code(model, [rows[p].dream for p in places]), strict=True))
    if save_predictions:
        kept = list(found.values())
        save_coded(save_predictions, kept, overview(kept), {"Input": gold.name})

    pairs = [matching.make_pair(rows[place], row) for place, row in found.items()]
    coders = dict.fromkeys(row.coder for row in found.values() if row.coder)
    report = build_report(
        pairs,
        scheme,
        seed,
        coder=listing(coders, 6) or (predictions or gold).name,
        protocol=folding.protocol,
        paper_conditions=paper,
        trained_on_included=sum(seen.get(place, False) for place in found),
        unmatched=unmatched,
    )
    if empty := report["empty_predictions"]:
        note(f"Scored as empty: {plural(empty, 'report')} skipped or with unusable output.")
    if other:
        report |= _versus(everything, [rows[p] for p in found], pairs, other, scheme, pair_by)
    if record_errors:
        recording.record_errors(model, report)
        note(f"Recorded the indicators' errors in {model.path}.")
    if output:
        write_report(output, report, pairs)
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


def _run_protocol(
    rows: list[CodedDream],
    series: list[str],
    folding: Protocol,
    training: Training,
    running: Running,
    seed: int,
) -> dict[int, CodedDream]:
    """With `series`, only those are left out in turn. k-fold takes no `series`."""
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.evaluation import leakage, protocols, recording
    from dreamcoder.selection import human_coded
    from dreamcoder.training.variants import starting_point

    settings, start, _ = starting_point(training.stages(seed)[0].settings, training.start)
    if running.model:
        recording.check_same_recipe(ModelFolder.open(running.model), settings, start)
    if folding.protocol == "series":
        folds, identity = protocols.series_folds(rows, series), list[object]()
    elif series:
        raise DreamcoderError("k-fold uses every series of GOLD. Leave out --series.")
    else:
        folds, identity = protocols.k_folds(rows, folding.folds, seed), [folding.folds]
    if start:
        tested = [rows[place] for fold in folds for place in fold.test]
        leakage.refuse_seen(start, tested, "Start --from a model that wasn't, or from a --base.")

    def train(lessons: list[CodedDream], folder: Path) -> "ModelFolder":
        named = settings.updated(name=folder.name)
        return run_training(
            human_coded(lessons, note, whole=True), folder, named, start, running.device
        )

    identity += [folding.protocol, settings.recorded(), start and start.key, running.backend]
    found = protocols.run_folds(rows, folds, folding.runs, identity, train, running.code, note)
    note(f"The predictions are in {folding.runs / protocols.PREDICTIONS}, for --versus.")
    return found


def _versus(
    everything: list[CodedDream],
    rows: list[CodedDream],
    pairs: list[Any],
    other: list[CodedDream],
    scheme: str,
    pair_by: str,
) -> dict[str, object]:
    from dreamcoder.evaluation import matching
    from dreamcoder.evaluation.significance import FEWEST_PAIRS, signed_rank

    found, _ = matching.partners(everything, rows, other, lambda line: note(f"--versus: {line}"))
    second = [matching.make_pair(rows[place], row) for place, row in found.items()]
    tests = signed_rank([pairs[place] for place in found], second, scheme, pair_by)
    if any(test["pairs"] < FEWEST_PAIRS for test in tests.values()):
        note(f"With under {FEWEST_PAIRS} pairs the test can't reach p < 0.05. Try --pair-by dream.")
    return {"wilcoxon": tests, "paired_by": pair_by}
