"""Scoring a model, other coders, or a protocol's folds against human codes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder.api.runner import Runner
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.evaluation import recording
from dreamcoder.evaluation.predictions import from_model, from_tables, read_coders
from dreamcoder.evaluation.protocols import Protocol, run_protocol
from dreamcoder.evaluation.report import Report, build_report
from dreamcoder.evaluation.significance import signed_rank
from dreamcoder.files.coded.coded_rows import table_coded
from dreamcoder.files.formats.table import Table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import check_output
from dreamcoder.files.reading import check_options, read_coded
from dreamcoder.files.writing import CODED_FORMATS
from dreamcoder.messages import log
from dreamcoder.reports.evaluation_workbook import write_report
from dreamcoder.reports.saving import save_coded
from dreamcoder.scheme.codes import FULL, MERGED
from dreamcoder.study.summary import overview
from dreamcoder.study.usable_rows import check_series, human_coded, with_models


@dataclass(frozen=True)
class Scoring:
    """What is scored, and how. With no `predictions`, a model codes the reports."""

    predictions: Sequence[Path | Table] = ()
    predictions_sheet: Sequence[str] = ()
    model: Path | None = None
    series: Sequence[str] = ()
    scheme: str = MERGED
    include_trained: bool = False
    versus: Sequence[Path | Table] = ()
    pair_by: str | None = None
    seed: int = 0


@dataclass(frozen=True)
class Keeping:
    output: Path | None = None
    force: bool = False
    save_predictions: Path | None = None
    record_errors: bool = False


def evaluate(
    gold: Path | Table,
    reading: ReadOptions,
    scoring: Scoring,
    keeping: Keeping,
    runner: Runner,
    protocol: Protocol | None = None,
) -> Report:
    tables, paper = scoring.predictions, reading.paper_conditions
    include, record = scoring.include_trained, keeping.record_errors
    _check_choices(reading, scoring, keeping, runner, protocol)
    inputs = [path for path in (gold, *tables, *scoring.versus) if isinstance(path, Path)]
    for path, formats in (keeping.output, (".xlsx",)), (keeping.save_predictions, CODED_FORMATS):
        if path:
            check_output(path, formats, force=keeping.force, inputs=inputs)
    named = ModelFolder.open(scoring.model) if scoring.model else None
    if named and record:
        recording.check_own(named, scoring.model, protocol)

    if isinstance(gold, Table):
        everything = table_coded(gold, gold.name, reading, need_text=not tables)
    else:
        check_options(inputs, reading)
        check_options([gold], ReadOptions(sheet=reading.sheet))
        everything = read_coded([gold], reading, need_text=not tables)
    everything = with_models(everything, [named.manifest.coder] if named else [])
    wanted = check_series(everything, scoring.series)
    chosen = [row for row in everything if protocol or not wanted or row.dream.series in wanted]
    rows = human_coded(chosen, need_text=not tables, paper=paper)
    if scoring.scheme == FULL and any(row.coding and row.coding.scheme != FULL for row in rows):
        raise DreamcoderError(f"{gold.name} has merged codes only. Use --scheme merged.")
    other = read_coders(everything, scoring.versus, [], reading) if scoring.versus else None

    if protocol:
        running = runner.backend, runner.train, runner.code
        coders = [run_protocol(rows, protocol, sorted(wanted), *running)]
    elif tables:
        if gold in tables and (reading.sheet or "") in (scoring.predictions_sheet or [""]):
            log.info("GOLD and the predictions are the same table, so they agree by definition.")
        read = read_coders(everything, tables, scoring.predictions_sheet, reading)
        coders = from_tables(everything, rows, read, named, include_trained=include, folds=record)
    else:
        coders = [from_model(rows, named or ModelFolder.open(), runner.code, include)]
    if record:
        recording.check_recordable(coders)
    if keeping.save_predictions:
        kept = list(coders[0].rows.values())
        save_coded(keeping.save_predictions, kept, overview(kept), {"Input": gold.name})

    report = build_report(coders, scoring.scheme, scoring.seed)
    report = replace(report, protocol=protocol.name if protocol else None, paper_conditions=paper)
    if other:
        by = report.paired_by = scoring.pair_by or "series"
        report.wilcoxon = signed_rank(everything, coders[0], other, scoring.scheme, by)
    pairs = list(coders[0].pairs.values())
    if named and record:
        recording.record_errors(named, report, pairs)
    if keeping.output:
        write_report(keeping.output, report, pairs)
        log.info(f"Wrote {keeping.output}.")
    return report


def _check_choices(
    reading: ReadOptions,
    scoring: Scoring,
    keeping: Keeping,
    runner: Runner,
    protocol: Protocol | None,
) -> None:
    named = scoring.model and not keeping.record_errors
    if protocol and (scoring.predictions or scoring.include_trained or named):
        raise DreamcoderError(
            "A --protocol trains its own models. Leave out --predictions, --include-trained and "
            "--model; name its starting model with --from or --base."
        )
    if keeping.record_errors and (not scoring.model or scoring.include_trained):
        raise DreamcoderError(
            "--record-errors needs --model, and reports that it wasn't trained on: "
            "leave out --include-trained."
        )
    if not scoring.versus:
        refuse_unused("--versus", pair_by=scoring.pair_by)
    if not scoring.predictions:
        refuse_unused("--predictions", predictions_sheet=scoring.predictions_sheet)
        return
    ages = {"dreamer_age": reading.dreamer_age, "age_column": reading.age_column}
    refuse_unused("a model to run in place of --predictions", **ages)
    if (runner.backend, runner.device) != (Runner.backend, Runner.device):
        log.info("No model runs with --predictions, so --backend and --device change nothing.")
