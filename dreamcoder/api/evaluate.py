"""Scoring a model, other coders, or a protocol's folds against human codes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from dreamcoder.api.evaluate_options import EvaluateOptions, Folding, Testing
from dreamcoder.api.keywords import Input, as_table, from_keywords
from dreamcoder.api.runner import Progress, Runner, no_progress
from dreamcoder.api.saving import save_coded
from dreamcoder.api.train import stages_of
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation import recording
from dreamcoder.evaluation.other_coders import read_coders
from dreamcoder.evaluation.predictions import from_model, from_tables
from dreamcoder.evaluation.protocols import Protocol, run_protocol
from dreamcoder.evaluation.report import Report, build_report
from dreamcoder.evaluation.significance import signed_rank
from dreamcoder.files.about import About
from dreamcoder.files.formats.table import Table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import check_output
from dreamcoder.files.reading import check_options, files_among, read_coded
from dreamcoder.files.writing import CODED_FORMATS
from dreamcoder.messages import gathering, log
from dreamcoder.reports.evaluation_workbook import SCORE_COLUMNS, score_rows, write_report
from dreamcoder.scheme.codes import FULL
from dreamcoder.study.usable_rows import check_series, human_coded, with_models
from dreamcoder.training.settings import Settings
from dreamcoder.training.variants import starting_point


def evaluate(
    gold: Input, predictions: Input | Sequence[Input] | None = None, **keywords: Any
) -> pd.DataFrame:
    """Score a model, or the coded tables `predictions`, against the human codes in `gold`.

    A table is a path or a DataFrame. The keywords are the options of `dreamcoder evaluate`, such
    as `series="emma"` or `output="agreement.xlsx"`.

    The result has a row for each series, averaging and metric, beginning with the pooled scores of
    "(all)". Its `attrs` have the `cautions`, which are logged too, and the other keys of `--format
    json` for all dreams, such as `agreement`. Raises DreamcoderError for bad input.
    """
    options = from_keywords(EvaluateOptions, {"predictions": predictions, **keywords})
    with gathering() as said:
        report = run_evaluation(as_table(gold, "gold"), options)
    scores = pd.DataFrame(score_rows(report), columns=SCORE_COLUMNS)
    scores.attrs.update({k: v for k, v in report.as_json().items() if k != "series"}, cautions=said)
    return scores


def run_evaluation(
    gold: Path | Table, options: EvaluateOptions, progress: Progress = no_progress
) -> Report:
    tables, testing = options.predictions, options.testing
    include, record = testing.include_trained, testing.record_errors
    settings, protocol = _protocol(options.folding)
    paper = settings.paper_conditions
    reading = replace(options.reading, paper_conditions=paper)
    runner = Runner(progress, testing.device, testing.backend)
    if tables and (testing.backend, testing.device) != (Testing.backend, Testing.device):
        log.info("No model runs with --predictions, so --backend and --device change nothing.")
    inputs = [gold, *tables, *testing.versus]
    for path, formats in (options.output, (".xlsx",)), (testing.save_predictions, CODED_FORMATS):
        if path:
            check_output(path, formats, force=options.force, inputs=files_among(inputs))
    named = ModelFolder.open(options.model) if options.model else None
    if named and record:
        recording.check_own(named, options.model, protocol)

    check_options(inputs, reading)
    check_options([gold], ReadOptions(sheet=reading.sheet))
    everything = read_coded([gold], reading, need_text=not tables)
    everything = with_models(everything, [named.manifest.coder] if named else [])
    wanted = check_series(everything, options.series)
    chosen = [row for row in everything if protocol or not wanted or row.dream.series in wanted]
    rows = human_coded(chosen, need_text=not tables, paper=paper)
    if testing.scheme == FULL and any(row.coding and row.coding.scheme != FULL for row in rows):
        raise DreamcoderError(f"{gold.name} has merged codes only. Use --scheme merged.")
    other = read_coders(everything, testing.versus, [], reading) if testing.versus else None

    if protocol:
        running = runner.backend, runner.train, runner.code
        coders = [run_protocol(rows, protocol, sorted(wanted), *running)]
    elif tables:
        if gold in tables and (reading.sheet or "") in (options.predictions_sheet or [""]):
            log.info("GOLD and the predictions are the same table, so they agree by definition.")
        read = read_coders(everything, tables, options.predictions_sheet, reading)
        coders = from_tables(everything, rows, read, named, include_trained=include, folds=record)
    else:
        coder = runner.coder(named, options.language_model)
        coders = [from_model(rows, coder, runner.run, include)]
    if record:
        recording.check_recordable(coders)
    if testing.save_predictions:
        kept = list(coders[0].rows.values())
        save_coded(testing.save_predictions, kept, About(input=gold.name))

    report = build_report(coders, testing.scheme, settings.seed)
    report.protocol, report.paper_conditions = options.folding.protocol, paper
    if other:
        by = report.paired_by = testing.pair_by or "series"
        report.wilcoxon = signed_rank(everything, coders[0], other, testing.scheme, by)
    pairs = list(coders[0].pairs.values())
    if named and record:
        recording.record_errors(named, report, pairs)
    if options.output:
        write_report(options.output, report, pairs)
        log.info(f"Wrote {options.output}.")
    return report


def _protocol(folding: Folding) -> tuple[Settings, Protocol | None]:
    """The settings' seed and paper's conditions hold without a protocol too."""
    stage, *later = stages_of(folding.training)
    if later:
        raise DreamcoderError("A protocol runs one stage of a recipe. Choose it with --stage.")
    if not folding.protocol:
        return stage.settings, None
    k = (folding.folds or 5) if folding.protocol == "kfold" else None
    settings, start, *_ = starting_point(stage.settings, folding.training.start)
    return stage.settings, Protocol(k, folding.runs, settings, start)
