"""An evaluation as tables in the terminal."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from dreamcoder.evaluation.agreement import Agreement, AmongCoders
from dreamcoder.evaluation.indicators import LEAST_DENOMINATOR, error_of
from dreamcoder.evaluation.report import Report
from dreamcoder.evaluation.scores import METRICS, PAPER_METRICS, Score
from dreamcoder.evaluation.significance import SignedRank
from dreamcoder.reports.printing import p_value
from dreamcoder.reports.terminal import figure, interval, say, show_table
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics.measures import INDICATORS

T = TypeVar("T")
#: Under each heading, what its column shows of an entry.
Columns = dict[str, Callable[[T], object]]

_MOST_CONFUSIONS = 20
_RATES: Columns[Score] = {
    "precision": lambda e: figure(e.precision),
    "recall": lambda e: figure(e.recall),
    "F1": lambda e: figure(e.f1),
    "95% interval": lambda e: interval(e.f1_interval),
}
_SIZES: Columns[Score] = {
    "gold codes": lambda e: figure(e.gold, ","),
    "dreams": lambda e: figure(e.dreams, ","),
}
_ON_CODES: Columns[Agreement] = {
    "perfect %": lambda e: figure(e.perfect_agreement),
    "kappa": lambda e: figure(e.kappa, ".2f"),
    "identical dreams %": lambda e: figure(e.identical_dreams),
}
_ON_COUNTS: Columns[Agreement] = {
    "gold/dream": lambda e: figure(e.gold_per_dream, ".2f"),
    "predicted/dream": lambda e: figure(e.predicted_per_dream, ".2f"),
    "ICC of counts": lambda e: _bounded(e.icc, e.icc_interval),
    "any: %": lambda e: figure(e.presence_agreement),
    "any: kappa": lambda e: _bounded(e.presence_kappa, e.presence_kappa_interval),
}
_AMONG: Columns[AmongCoders] = {
    "coders": lambda e: e.coders,
    "dreams": lambda e: e.dreams,
    "perfect %": lambda e: figure(e.perfect_agreement),
    "alpha of counts": lambda e: figure(e.alpha, ".2f"),
    "any: alpha": lambda e: figure(e.presence_alpha, ".2f"),
    "ICC of counts": lambda e: _bounded(e.icc, e.icc_interval),
}
_TEST: Columns[SignedRank] = {
    "pairs": lambda e: e.pairs,
    "mean F1": lambda e: figure(e.f1),
    "versus": lambda e: figure(e.versus_f1),
    "p": lambda e: p_value(e.p),
}


def _show(title: str, entries: Mapping[str, T], columns: Columns[T], *below: str) -> None:
    """A row for each metric."""
    rows = ([METRICS[m].label, *(cell(e) for cell in columns.values())] for m, e in entries.items())
    show_table(title, ["", *columns], rows, below=below)


def _bounded(value: float | None, bounds: Sequence[float] | None) -> str:
    return figure(value, ".2f") + (f" ({interval(bounds, '.2f')})" if bounds else "")


def show_report(report: Report) -> None:
    say(report.signature, "bold")
    if report.weak_line:
        say(report.weak_line)
    say()
    _show_scores(report)
    _show_agreement(report)
    _show_indicators(report)
    if commonest := sorted(report.confusions, key=lambda entry: -entry.times)[:_MOST_CONFUSIONS]:
        rows = ([METRICS[e.kind].label, e.gold, e.predicted, e.times] for e in commonest)
        show_table("Commonest confusions", ["", "gold", "predicted", "times"], rows, left=3)
    if report.wilcoxon:
        _show(f"Wilcoxon's signed-rank test, paired by {report.paired_by}", report.wilcoxon, _TEST)


def _show_scores(report: Report) -> None:
    events = [name for name in EVENTS if name in report.scores]
    note = ["An event matches on its subclass. Strict: on its parties and sign too."]
    _show("Scores, pooled", report.scores, _RATES | _SIZES, *(note if events else []))
    # Most dreams have no event of a kind, so a mean over dreams would say little of the events.
    _show("Scores, per dream", {m: report.per_dream[m] for m in PAPER_METRICS}, _RATES)
    if len(report.series) > 1:
        for key in report.averagings:
            _show_series(report, key, PAPER_METRICS, PAPER_METRICS[-2:])
        if events:
            _show_series(report, "pooled", events, ())


def _show_series(report: Report, key: str, metrics: Sequence[str], bounded: Sequence[str]) -> None:
    def cells(scores: dict[str, Score]) -> list[str]:
        f1 = [figure(scores[metric].f1 if metric in scores else None) for metric in metrics]
        return f1 + [interval(scores[metric].f1_interval) for metric in bounded]

    header = [*(METRICS[m].label for m in metrics), *(f"{metric} 95%" for metric in bounded)]
    rows = [[name, own.dreams, *cells(own.averagings[key])] for name, own in report.series.items()]
    rows.append(["mean of series", "", *cells(report.mean_of_series.averagings[key])])
    show_table(f"F1 of each series, {key}", ["series", "dreams", *header], rows)


def _show_agreement(report: Report) -> None:
    _show("Agreement on the codes", report.agreement, _ON_CODES)
    title = "Agreement on how many a dream has, and on whether it has any (with 95% intervals)"
    _show(title, {m: e for m, e in report.agreement.items() if not METRICS[m].full}, _ON_COUNTS)
    if report.among_coders:
        note = "Perfect % is the mean over every two coders. Alpha is Krippendorff's."
        _show("Agreement among all coders", report.among_coders, _AMONG, note)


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
