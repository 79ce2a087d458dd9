"""An evaluation as tables in the terminal."""

from dreamcoder.analysis.measures import CORE
from dreamcoder.cli.terminal import figure, interval, p_value, say, show_table
from dreamcoder.evaluation.report import Report, signature_line
from dreamcoder.evaluation.scores import AVERAGINGS, METRICS


def show_report(report: Report) -> None:
    say(signature_line(report), "bold")
    say()
    for key, averaging in AVERAGINGS.items():
        rows = [
            [
                m,
                *(figure(e[part]) for part in ("precision", "recall", "f1")),
                interval(e.get("f1_interval")),
            ]
            for m, e in report[key].items()
        ]
        show_table(f"Scores, {averaging}", ["", "precision", "recall", "F1", "95% interval"], rows)
        if len(report["series"]) > 1:
            parts = [*report["series"].items(), ("mean of series", report["mean_of_series"])]
            rows = [
                [name, part.get("dreams", ""), *(figure(part[key][m]["f1"]) for m in METRICS)]
                + [interval(part[key][m].get("f1_interval")) for m in METRICS[-2:]]
                for name, part in parts
            ]
            header = ["series", "dreams", *METRICS, "character 95%", "emotion 95%"]
            show_table(f"F1 of each series, {averaging}", header, rows)
    show_table(
        "Agreement",
        ["", "perfect %", "identical dreams %", "ICC of counts", "gold/dream", "predicted/dream"],
        (
            [
                metric,
                *(figure(value, ".1f" if i < 2 else ".2f") for i, value in enumerate(e.values())),
            ]
            for metric, e in report["agreement"].items()
        ),
    )
    show_table(
        "Indicators",
        ["", "gold", "predicted", "h", "95% interval"],
        (
            [
                measure.label,
                *(figure(e[side], ".1%") for side in ("gold", "predicted")),
                *(figure(e["h"], "+.2f"), interval(e["h_interval"], ".2f")),
            ]
            for measure, e in zip(CORE, report["indicators"].values(), strict=True)
        ),
    )
    if report["confusions"]:
        confusions = (list(entry.values()) for entry in report["confusions"])
        show_table("Commonest confusions", ["", "gold", "predicted", "times"], confusions, left=3)
    if "wilcoxon" in report:
        show_table(
            f"Wilcoxon's signed-rank test, paired by {report['paired_by']}",
            ["", "pairs", "mean F1", "versus", "p"],
            (
                [metric, t["pairs"], figure(t["f1"]), figure(t["versus_f1"]), p_value(t["p"])]
                for metric, t in report["wilcoxon"].items()
            ),
        )
