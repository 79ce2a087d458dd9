"""A study in the terminal with every count and test, for --details."""

import math
from statistics import median

from dreamcoder.messages import plural
from dreamcoder.reports.first_screen import show_frequencies, show_trends
from dreamcoder.reports.printing import class_title, p_value, value_of
from dreamcoder.reports.tables import chosen_names
from dreamcoder.reports.terminal import figure, interval, say, show_table
from dreamcoder.reports.workbook import NORMS_NOTE
from dreamcoder.statistics.comparison import Basis, value_interval
from dreamcoder.statistics.estimation import rows_needed
from dreamcoder.statistics.measures import CLASS_SHARES, FURTHER, WORDS, Measure
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary

_MOST_LISTED, _MOST_DETAILED, _NAMES = 200, 24, 8


def show_details(study: Study) -> None:
    summaries = study.summaries
    header = ["group", "dreams", "words/dream", "characters/dream", "emotions/dream"]
    show_table("Dreams", header, map(_overview, summaries[:_MOST_LISTED]))
    indicators, detailed = study.indicators, summaries[:_MOST_DETAILED]
    for summary in detailed:
        if not study.focus:
            say(f"{summary.group.title} ({summary.scheme} scheme)", "bold")
            show_frequencies(study, summary, every=True)
        for reference, results in summary.comparisons.items() or [("", {})]:
            _show_indicators(study, summary, indicators, reference)
            for part, family in ("rates and single emotions", FURTHER), ("classes", CLASS_SHARES):
                if own := [m for m in family if m.key in summary.values and m.key in results]:
                    _show_indicators(study, summary, own, reference, part)
        if study.timeline:
            show_trends(study, summary)
        if summary.corrected:
            _show_audit(study, summary)
    series = {
        study.corpus.rows[summary.group.members[0]].dream.series
        for summary in detailed
        if summary.group.members
    }
    if names := [row for row in chosen_names(study, _NAMES) if row[0] in series]:
        header = ["series", "name", "code", "dreams", "also coded"]
        title, cells = "Frequent names (--names gives them as a cast list)", [n[:-1] for n in names]
        settled = [f"{name[1]}, in report {name[-1]}" for name in names if name[-1]]
        show_table(title, header, cells, left=3, below=settled)
    if study.references:
        say(
            "Report the interval and p. Holm's and Benjamini and Hochberg's (BH) corrections allow "
            "for the number of tests in a table. The customary test takes every code to be "
            "independent, and is there for comparison."
        )
        if any(result.verdict for summary in detailed for result in summary.results):
            say("The model's error is the h, or ratio, that its miscoding alone could give.")
        if not study.corpus.choice.against:
            say(NORMS_NOTE)
    if len(summaries) > _MOST_DETAILED:
        shown = f"Only the first {_MOST_DETAILED} of {len(summaries):,} groups are shown in full."
        say(f"{shown} --format csv or -o gives them all.", "bold")


def _overview(summary: Summary) -> list[object]:
    rates = (summary.values.get(f"per_dream:{kind}") for kind in ("characters", "emotions"))
    words = summary.values.get(WORDS.key)
    cells = [f"{len(summary.group.members):,}", figure(words.value if words else None, ".0f")]
    cells += [figure(rate.value, ".2f") if rate else "not coded" for rate in rates]
    return [summary.group.title, *cells]


def _spec(measure: Measure) -> str:
    return ".2f" if measure.is_rate else ".0%"


def _label(measure: Measure) -> str:
    if measure.section and ":" in measure.key:
        return f"{class_title(measure)}: {measure.label}"
    return measure.label


def _show_indicators(
    study: Study, summary: Summary, measures: list[Measure], reference: str, part: str = ""
) -> None:
    title = f"{summary.group.title} ({part or plural(len(summary.group.members), 'dream')})"
    title += ", corrected," * bool(summary.corrected and reference)
    header = ["indicator", "count", "value"]
    if reference:
        title += f" against {summary.reference_title(reference)}, with {summary.unit} as units"
        title += f", paired ({summary.paired:,} in both)" if summary.paired else ""
        header += ["ref.", "h", "95% interval", "p", "p(Holm)", "p(BH)"]
    else:
        header.append("95% interval")
    results = summary.comparisons.get(reference, {})
    if any(results[m.key].verdict for m in measures if m.key in results):
        header += ["model's error", "verdict"]
    rows, remarks = [], dict[str, list[str]]()
    for measure in measures:
        estimate, spec = summary.values.get(measure.key), _spec(measure)
        if estimate is None or estimate.value is None:
            remarks.setdefault(summary.reason(measure), []).append(_label(measure))
            continue
        c, cautions = results.get(measure.key), summary.cautions(measure)
        shown = Basis.PLAIN, Basis.LIKE_LENGTH, *[Basis.WEAK] * (measure.key in summary.weak)
        if c and (c.apart or c.basis not in shown):
            cautions = [*cautions, c.note]
        label = _label(measure) + " *" * bool(cautions)
        for caution in cautions:
            remarks.setdefault(caution, []).append(label)
        row = [label, "{}/{}".format(*estimate.counts), figure(estimate.value, spec)]
        if summary.range(measure.key):
            row[1:] = "-", value_of(summary, measure)
        if not (reference or summary.range(measure.key)):
            row.append(interval(value_interval(estimate, measure.is_rate), spec))
        elif c:
            row.append(figure(c.value, spec))
            if how := c.adjustment:
                rows.append(row)
                row = [f"  {how}", "", figure(c.compared, spec), figure(c.compared_with, spec)]
            row.append(figure(c.h, "+.2f") if c.ratio is None else f"x{c.ratio:.2f}")
            row += [
                interval((c.low, c.high), ".2f"),
                p_value(c.p_resampled),
                p_value(c.p_holm),
                p_value(c.p_bh),
            ]
            if c.verdict:
                row += [interval((c.error_low, c.error_high), ".2f"), c.verdict]
        row += ["-"] * (len(header) - len(row))
        customary = f"{c.z:.1f}, {p_value(c.p)}" if c and c.z is not None else "-"
        rows.append(row + [customary] * bool(reference))
    notes = [f"{', '.join(labels)}: {remark}." for remark, labels in remarks.items()]
    show_table(title, header + ["customary z, p"] * bool(reference), rows, below=notes)


def _show_audit(study: Study, summary: Summary) -> None:
    rows, worths, margin = [], [], f"{100 * study.margin:g}"
    for measure in study.indicators:
        if (estimate := summary.values.get(measure.key)) and (audit := estimate.correction):
            more, spec = rows_needed(estimate, measure.is_rate, study.margin), _spec(measure)
            worths.append(audit.worth)
            values = figure(audit.uncorrected, spec), figure(estimate.value, spec)
            bounds = interval(value_interval(estimate, measure.is_rate), spec)
            needed = f"too few {summary.unit}" if more == math.inf else figure(more, ",.0f")
            rows.append([measure.label, *values, bounds, figure(audit.worth, ",.0f"), needed])
    title = f"{summary.group.title}: what {plural(summary.sampled, 'hand-coded report')} bought"
    header = ["indicator", "uncorrected", "corrected", "95% interval", "worth", "more rows"]
    note = (
        f"With the model, they are as exact as hand-coding {median(worths):,.0f} reports (the "
        "median of 'worth'). 'more rows' is about how many more to code for an interval of "
        f"{margin} points either way; --margin sets another."
    )
    show_table(title, header, rows, below=[note])
