"""An evaluation as tables in the terminal."""

import math
from collections.abc import Sequence

from dreamcoder.evaluation.indicators import LEAST_DENOMINATOR, error_of
from dreamcoder.evaluation.report import Report
from dreamcoder.evaluation.scores import PAPER_METRICS, Score
from dreamcoder.reports.terminal import figure, interval, p_value, say, show_table
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics.measures import INDICATORS

_MOST_CONFUSIONS = 20


def _label(metric: str) -> str:
    return metric.replace("_full", ", full codes").replace("_strict", ", strict").replace("_", " ")


def show_report(report: Report) -> None:
    say(report.signature, "bold")
    if report.weak_line:
        say(report.weak_line)
    say()
    _show_scores(report)
    _show_agreement(report)
    _show_indicators(report)
    if commonest := sorted(report.confusions, key=lambda entry: -entry.times):
        rows = (
            [_label(e.kind), e.gold, e.predicted, e.times] for e in commonest[:_MOST_CONFUSIONS]
        )
        show_table("Commonest confusions", ["", "gold", "predicted", "times"], rows, left=3)
    if report.wilcoxon:
        show_table(
            f"Wilcoxon's signed-rank test, paired by {report.paired_by}",
            ["", "pairs", "mean F1", "versus", "p"],
            (
                [_label(m), t.pairs, figure(t.f1), figure(t.versus_f1), p_value(t.p)]
                for m, t in report.wilcoxon.items()
            ),
        )


def _show_scores(report: Report) -> None:
    def cells(entry: Score) -> list[str]:
        return [
            *map(figure, (entry.precision, entry.recall, entry.f1)),
            interval(entry.f1_interval),
        ]

    header, pooled = ["", "precision", "recall", "F1", "95% interval"], report.scores
    events = [name for name in EVENTS if name in pooled]
    show_table(
        "Scores, pooled",
        [*header, "gold codes", "dreams"],
        (
            [_label(m), *cells(e), figure(e.gold, ","), figure(e.dreams, ",")]
            for m, e in pooled.items()
        ),
        below=["An event matches on its subclass. Strict: on its parties and sign too."]
        if events
        else [],
    )
    # Most dreams have no event of a kind, so a mean over dreams would say little of the events.
    rows = ([metric, *cells(report.per_dream[metric])] for metric in PAPER_METRICS)
    show_table("Scores, per dream", header, rows)
    if len(report.series) > 1:
        for key in report.averagings:
            _show_series(report, key, PAPER_METRICS, PAPER_METRICS[-2:])
        if events:
            _show_series(report, "pooled", events, ())


def _show_series(report: Report, key: str, metrics: Sequence[str], bounded: Sequence[str]) -> None:
    def cells(scores: dict[str, Score]) -> list[str]:
        f1 = [figure(scores[metric].f1 if metric in scores else None) for metric in metrics]
        return f1 + [interval(scores[metric].f1_interval) for metric in bounded]

    rows = [[name, own.dreams, *cells(own.averagings[key])] for name, own in report.series.items()]
    show_table(
        f"F1 of each series, {key}",
        ["series", "dreams", *map(_label, metrics), *(f"{metric} 95%" for metric in bounded)],
        [*rows, ["mean of series", "", *cells(report.mean_of_series.averagings[key])]],
    )


def _bounded(value: float | None, bounds: Sequence[float] | None) -> str:
    return figure(value, ".2f") + (f" ({interval(bounds, '.2f')})" if bounds else "")


def _show_agreement(report: Report) -> None:
    entries = {_label(metric): entry for metric, entry in report.agreement.items()}
    show_table(
        "Agreement on the codes",
        ["", "perfect %", "kappa", "identical dreams %"],
        (
            [m, figure(e.perfect_agreement), figure(e.kappa, ".2f"), figure(e.identical_dreams)]
            for m, e in entries.items()
        ),
    )
    show_table(
        "Agreement on how many a dream has, and on whether it has any (with 95% intervals)",
        ["", "gold/dream", "predicted/dream", "ICC of counts", "any: %", "any: kappa"],
        (
            [
                metric,
                *(figure(mean, ".2f") for mean in (e.gold_per_dream, e.predicted_per_dream)),
                *(_bounded(e.icc, e.icc_interval), figure(e.presence_agreement)),
                _bounded(e.presence_kappa, e.presence_kappa_interval),
            ]
            for metric, e in entries.items()
            if not metric.endswith("full codes")
        ),
    )
    if report.among_coders:
        show_table(
            "Agreement among all coders",
            ["", "coders", "dreams", "perfect %", "alpha of counts", "any: alpha", "ICC of counts"],
            (
                [
                    *(_label(metric), e.coders, e.dreams, figure(e.perfect_agreement)),
                    *(figure(value, ".2f") for value in (e.alpha, e.presence_alpha)),
                    _bounded(e.icc, e.icc_interval),
                ]
                for metric, e in report.among_coders.items()
            ),
            below=["Perfect % is the mean over every two coders. Alpha is Krippendorff's."],
        )


def _show_indicators(report: Report) -> None:
    rows = []
    for measure in INDICATORS:
        entry = report.indicators[measure.key]
        values, error = (entry.gold, entry.predicted), error_of(entry)
        if not measure.is_rate:
            cells = [figure(entry.h, "+.2f"), interval(entry.h_interval, ".2f")]
        elif error and all(values):
            ratio, *bounds = map(math.exp, error)
            cells = [f"ratio {ratio:.2f}", interval(bounds, ".2f")]
        else:
            cells = ["-", "-"]
        if entry.dreams:
            shown = (figure(value, ".2f" if measure.is_rate else ".1%") for value in values)
            rows.append([measure.label, *shown, *cells, f"{entry.gold_denominator:,}"])
    below = []
    if report.mean_abs_h is not None:
        below.append(
            f"Mean |h|: {report.mean_abs_h:.3f}, over the percentages whose denominator is "
            f"{LEAST_DENOMINATOR} or more ({len(report.mean_abs_h_of)})."
        )
    if len(rows) < len(INDICATORS):
        below.append(f"The other {len(INDICATORS) - len(rows)} need codes that a side lacks.")
    header = ["", "gold", "predicted", "h", "95% interval", "gold's denominator"]
    show_table("Indicators", header, rows, below=below)
