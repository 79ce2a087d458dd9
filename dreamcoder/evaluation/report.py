"""An evaluation's results: one dictionary, which is the JSON output, and its workbook."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from dreamcoder import __version__
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation import agreement, scores
from dreamcoder.evaluation.matching import Pair
from dreamcoder.files.formats.excel_writer import Sheet, write_workbook
from dreamcoder.reports.workbook import about_sheet
from dreamcoder.scheme.codes import FULL, MERGED

Report = dict[str, Any]

SCORE_COLUMNS = ("series", "averaging", "metric", "precision", "recall", "f1", "f1_low", "f1_high")


def build_report(pairs: Sequence[Pair], scheme: str, seed: int, **signature: object) -> Report:
    """`signature` says how the predictions were made."""
    if scheme == FULL and any(MERGED in (p.gold.scheme, p.predicted.scheme) for p in pairs):
        raise DreamcoderError("One side has merged codes only. Use --scheme merged.")
    overall = scores.score(pairs, scheme, seed)
    if not any(entry.get("dreams") for entry in overall["scores"].values()):
        raise DreamcoderError("The two sides code different categories, so nothing can be scored.")
    groups = scores.by_series(pairs)
    series = {name: scores.score(group, scheme, seed) for name, group in groups.items()}
    for name, group in groups.items():
        series[name]["indicators"] = agreement.indicators(group, seed)
    return {
        **overall,
        "version": __version__,
        "scheme": scheme,
        "seed": seed,
        **signature,
        "empty_predictions": sum(not pair.answered for pair in pairs),
        "mean_of_series": scores.mean_of_series(list(series.values())),
        "series": series,
        "agreement": agreement.agreement(pairs, scheme),
        "indicators": agreement.indicators(pairs, seed),
        "confusions": agreement.confusions(list(agreement.disagreements(pairs, scheme))),
    }


def signature_line(report: Report) -> str:
    parts = [f"dreamcoder {report['version']}", report["coder"], f"{report['scheme']} scheme"]
    parts.append(f"{report['dreams']:,} dreams")
    if report.get("paper_conditions"):
        parts.append("the paper's conditions")
    if report.get("trained_on_included"):
        parts.append(
            f"INCLUDES {report['trained_on_included']:,} REPORTS THAT THE MODEL WAS TRAINED ON"
        )
    return " | ".join(parts)


def score_rows(report: Report) -> Iterator[list[object]]:
    parts = [
        ("(all)", report),
        *report["series"].items(),
        ("(mean of series)", report["mean_of_series"]),
    ]
    for name, part in parts:
        for key, averaging in scores.AVERAGINGS.items():
            for metric, entry in part[key].items():
                values = entry["precision"], entry["recall"], entry["f1"]
                yield [name, averaging, metric, *values, *entry.get("f1_interval", (None, None))]


def write_report(path: Path, report: Report, pairs: Sequence[Pair]) -> None:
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
    differing = list(agreement.disagreements(pairs, report["scheme"]))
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
        sheet("Disagreements", agreement.DISAGREEMENT_COLUMNS, differing, "General"),
    ]
    if report.get("wilcoxon"):
        sheets.append(listed("Wilcoxon", report["wilcoxon"], "0.0000"))
    if lone := [[side, name] for side, names in report["unmatched"].items() for name in names]:
        sheets.append(sheet("Unmatched", ("side", "row"), lone, "General"))
    write_workbook(path, [*sheets, about_sheet({"Evaluation": heading, "Seed": report["seed"]})])
