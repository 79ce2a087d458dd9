"""An evaluation as a workbook."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

import msgspec

from dreamcoder.evaluation.disagreements import Disagreement, disagreements
from dreamcoder.evaluation.matching import Pair
from dreamcoder.evaluation.report import Report
from dreamcoder.files.formats.excel_writer import Sheet, write_workbook
from dreamcoder.reports.workbook import about_sheet

SCORE_COLUMNS = "series averaging metric precision recall f1 f1_low f1_high".split()
_INDICATOR_COLUMNS = "series indicator gold predicted h low high gold_denominator".split()
_INDICATOR_COLUMNS += ["log_ratio", "log_ratio_low", "log_ratio_high"]
_WHOLE_NUMBERS = ("times", "pairs", "id", "series", "dreams", "coders", "gold_denominator")


def _flat(entry: object) -> dict[str, object]:
    """With each interval as two cells."""
    cells: dict[str, object] = {}
    for key, value in msgspec.to_builtins(entry).items():
        if (name := key.removesuffix("_interval")) != key:
            cells[f"{name}_low"], cells[f"{name}_high"] = value or (None, None)
        else:
            cells[key] = value
    return cells


def score_rows(report: Report) -> Iterator[list[object]]:
    mean = "(mean of series)", report.mean_of_series
    for name, part in ("(all)", report), *report.series.items(), mean:
        for averaging, scores in part.averagings.items():
            for metric, entry in scores.items():
                yield [name, averaging, metric, *map(_flat(entry).get, SCORE_COLUMNS[3:])]


def _indicator_rows(report: Report) -> Iterator[list[object]]:
    for name, part in ("(all)", report), *report.series.items():
        mean = {"(mean |h|)": {"h": part.mean_abs_h}}
        for key, entry in {**part.indicators, **mean, **part.further_measures}.items():
            cells = {column.removeprefix("h_"): cell for column, cell in _flat(entry).items()}
            yield [name, key, *map(cells.get, _INDICATOR_COLUMNS[2:])]


def write_report(path: Path, report: Report, pairs: Sequence[Pair]) -> None:
    heading = " | ".join(filter(None, (report.signature, report.weak_line)))
    sheets: list[Sheet] = []

    def add(title: str, header: Sequence[str], rows: Iterable[Iterable[object]], form: str) -> None:
        formats = {name: form for name in header if name not in _WHOLE_NUMBERS}
        sheets.append(Sheet(title, header, [[*r] for r in rows], heading, {"text": 80}, formats))

    def add_if_any(title: str, results: Mapping[str, object], form: str) -> None:
        if entries := [{"metric": name, **_flat(entry)} for name, entry in results.items()]:
            add(title, list(entries[0]), (entry.values() for entry in entries), form)

    add("Scores", SCORE_COLUMNS, score_rows(report), "0.0")
    add_if_any("Agreement", report.agreement, "0.00")
    add_if_any("All coders", report.among_coders, "0.00")
    add("Indicators", _INDICATOR_COLUMNS, _indicator_rows(report), "0.000")
    confusions = map(astuple, report.confusions)
    add("Confusions", ("kind", "gold", "predicted", "times"), confusions, "General")
    add("Disagreements", Disagreement._fields, disagreements(pairs, report.scheme), "General")
    add_if_any("Wilcoxon", report.wilcoxon, "0.0000")
    if lone := [[side, name] for side, names in report.unmatched.items() for name in names]:
        add("Unmatched", ("side", "row"), lone, "General")
    write_workbook(path, [*sheets, about_sheet({"Evaluation": heading, "Seed": report.seed})])
