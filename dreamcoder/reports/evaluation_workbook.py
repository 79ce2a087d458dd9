"""An evaluation as a workbook."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from dreamcoder.evaluation.agreement import DISAGREEMENT_COLUMNS
from dreamcoder.evaluation.report import Report, signature_line
from dreamcoder.evaluation.scores import AVERAGINGS
from dreamcoder.files.formats.excel_writer import Sheet, write_workbook
from dreamcoder.reports.workbook import about_sheet

SCORE_COLUMNS = ("series", "averaging", "metric", "precision", "recall", "f1", "f1_low", "f1_high")


def score_rows(report: Report) -> Iterator[list[object]]:
    parts = [
        ("(all)", report),
        *report["series"].items(),
        ("(mean of series)", report["mean_of_series"]),
    ]
    for name, part in parts:
        for key, averaging in AVERAGINGS.items():
            for metric, entry in part[key].items():
                values = entry["precision"], entry["recall"], entry["f1"]
                yield [name, averaging, metric, *values, *entry.get("f1_interval", (None, None))]


def write_report(path: Path, report: Report, differing: list[list[object]]) -> None:
    heading = signature_line(report)

    def sheet(title: str, header: Sequence[str], rows: list[list[object]], digits: str) -> Sheet:
        counts = ("times", "pairs", "id", "series")
        formats = {name: digits for name in header if name not in counts}
        return Sheet(title, header, rows, heading, {"text": 80}, formats)

    def listed(title: str, entries: dict[str, dict[str, object]], digits: str) -> Sheet:
        rows: list[list[object]] = [[name, *entry.values()] for name, entry in entries.items()]
        return sheet(title, ["metric", *next(iter(entries.values()))], rows, digits)

    indicators = [
        [
            series,
            key,
            entry["gold"],
            entry["predicted"],
            entry["h"],
            *(entry["h_interval"] or [None] * 2),
        ]
        for series, part in [("(all)", report), *report["series"].items()]
        for key, entry in part["indicators"].items()
    ]
    confusions = [list(entry.values()) for entry in report["confusions"]]
    sheets = [
        sheet("Scores", SCORE_COLUMNS, list(score_rows(report)), "0.0"),
        listed("Agreement", report["agreement"], "0.00"),
        sheet(
            "Indicators",
            ("series", "indicator", "gold", "predicted", "h", "low", "high"),
            indicators,
            "0.000",
        ),
        sheet("Confusions", ("kind", "gold", "predicted", "times"), confusions, "General"),
        sheet("Disagreements", DISAGREEMENT_COLUMNS, differing, "General"),
    ]
    if report.get("wilcoxon"):
        sheets.append(listed("Wilcoxon", report["wilcoxon"], "0.0000"))
    if lone := [[side, name] for side, names in report["unmatched"].items() for name in names]:
        sheets.append(sheet("Unmatched", ("side", "row"), lone, "General"))
    write_workbook(path, [*sheets, about_sheet({"Evaluation": heading, "Seed": report["seed"]})])
