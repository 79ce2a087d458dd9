"""A study in the terminal with every count and test, for --details."""

import math
from statistics import median

from dreamcoder.messages import plural
from dreamcoder.reports.first_screen import cut, line, show_frequencies, show_trends
from dreamcoder.reports.groups_screen import show_rows
from dreamcoder.reports.printing import DASH, class_title, effect, p_value, shown, value_of
from dreamcoder.reports.tables import chosen_names
from dreamcoder.reports.terminal import figure, interval
from dreamcoder.reports.workbook import NORMS_NOTE
from dreamcoder.statistics.comparison import Basis, Comparison, value_interval
from dreamcoder.statistics.estimation import rows_needed
from dreamcoder.statistics.measures import WORDS, Measure, by_section
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary

_MOST_GROUPS, _NAMES, _LABEL = 24, 8, 24
Sections = dict[str, list[Measure]]


def show_details(study: Study) -> None:
    for summary in study.summaries[:_MOST_GROUPS]:
        size = plural(len(summary.group.members), "dream")
        line(f"{summary.group.title}: {size}, {summary.scheme} scheme", "bold")
        show_frequencies(study, summary, every=True)
        for reference in summary.comparisons or [""]:
            sections = _sections(study, summary, reference)
            _show_values(summary, sections, reference)
            if reference:
                _show_tests(summary, sections, reference)
        if study.timeline:
            show_trends(study, summary)
        if summary.corrected:
            _show_audit(study, summary)
    _show_names(study)
    if study.references:
        line(
            "Report the interval and p. Holm and BH (Benjamini and Hochberg) correct p for the "
            "number of tests. The model's error is the h, or ratio, that its miscoding alone could "
            "give, and ? marks a p that it may explain. The customary test takes every code to be "
            "independent, and is there for comparison."
        )
        line("" if study.corpus.choice.against else NORMS_NOTE)
    if len(study.summaries) > _MOST_GROUPS:
        some = f"Only the first {_MOST_GROUPS} of {len(study.summaries):,} groups are shown."
        line(f"{some} --format csv or -o gives them all.", "bold")


def _sections(study: Study, summary: Summary, reference: str) -> Sections:
    """The indicators, and the other figures that were compared."""
    sections, results = by_section(study.indicators), summary.comparisons.get(reference, {})
    for measure in WORDS, *study.rates, *study.frequencies:
        if measure.key in results and not summary.reason(measure):
            title = "Per dream" if measure.is_rate else f"{class_title(measure)}, by class"
            sections.setdefault(title, []).append(measure)
    return sections


def _label(measure: Measure) -> str:
    return cut(f" {measure.short_label.removesuffix(' per dream')}", _LABEL + 1)


def _show_values(summary: Summary, sections: Sections, reference: str) -> None:
    results, remarks = summary.comparisons.get(reference, {}), dict[str, list[str]]()
    rows = [
        ["", "count", "value ", *(["ref.", "h [95% interval]"] if reference else ["95% interval"])]
    ]
    for section, measures in sections.items():
        rows += [[section]] * any(not summary.reason(measure) for measure in measures)
        for measure in measures:
            c, cautions = results.get(measure.key), summary.cautions(measure)
            if c and c.note and not (c.basis in (Basis.WEAK, Basis.LIKE_LENGTH) and not c.apart):
                cautions = [*cautions, c.note]
            name = section if section.endswith("by class") else measure.label
            if reason := summary.reason(measure):
                remarks.setdefault(reason, []).append(name)
                continue
            for caution in cautions:
                remarks.setdefault(caution, []).append(f"{name} *")
            rows += _value_rows(summary, measure, "*" if cautions else " ", c, bool(reference))
    if reference:
        paired = f", paired ({summary.paired:,} in both)" * bool(summary.paired)
        line(
            f"Against {summary.reference_title(reference)}, with {summary.unit} as units{paired}",
            "bold",
        )
    show_rows(rows)
    for remark, labels in remarks.items():
        line(f"{', '.join(dict.fromkeys(labels))}: {remark}.", "dim", 2)
    line()


def _value_rows(
    summary: Summary, measure: Measure, mark: str, result: Comparison | None, compared: bool
) -> list[list[str]]:
    """Where other values than the plain ones were compared, they get a second row."""
    estimate, exact = summary.values[measure.key], not summary.range(measure.key)
    row = [
        _label(measure),
        "{}/{}".format(*estimate.counts) * exact,
        value_of(summary, measure) + mark,
    ]
    if not compared:
        ends = value_interval(estimate, measure.is_rate) if exact else (None, None)
        return [[*row, DASH if None in ends else " to ".join(shown(end, measure) for end in ends)]]
    if not result:
        return [[*row, "", ""]]
    row.append(
        value_of(summary.reference, measure) if summary.reference else shown(result.value, measure)
    )
    if not result.adjustment:
        return [[*row, effect(result)]]
    ours, theirs = shown(result.compared, measure), shown(result.compared_with, measure)
    return [[*row, ""], [f"   {result.adjustment}", "", f"{ours} ", theirs, effect(result)]]


def _show_tests(summary: Summary, sections: Sections, reference: str) -> None:
    results = summary.comparisons[reference]
    rows = [["Tests", "p ", "Holm", "BH", "model's error", "customary z, p"]]
    for section, measures in sections.items():
        tested = [(m, c) for m in measures if (c := results.get(m.key)) and c.has_effect]
        rows += [[section]] * bool(tested)
        for measure, c in tested:
            p_values = p_value(c.p_resampled) + " ?"[c.doubted], p_value(c.p_holm), p_value(c.p_bh)
            customary = "-" if c.z is None else f"{c.z:.1f}, {p_value(c.p)}"
            rows.append(
                [
                    _label(measure),
                    *p_values,
                    interval((c.error_low, c.error_high), ".2f"),
                    customary,
                ]
            )
    show_rows(rows)
    line()


def _show_audit(study: Study, summary: Summary) -> None:
    rows, worths = [["", "before", "after", "95% interval", "worth", "more rows"]], []
    for measure in study.indicators:
        if (estimate := summary.values.get(measure.key)) and (audit := estimate.correction):
            more = rows_needed(estimate, measure.is_rate, study.margin)
            worths.append(audit.worth)
            values = shown(audit.uncorrected, measure), shown(estimate.value, measure)
            bounds = interval(
                value_interval(estimate, measure.is_rate), ".2f" if measure.is_rate else ".0%"
            )
            needed = f"few {summary.unit}" if more == math.inf else figure(more, ",.0f")
            rows.append([measure.label, *values, bounds, f"{audit.worth:,.0f}", needed])
    line(f"What {plural(summary.sampled, 'hand-coded report')} bought", "bold")
    show_rows(rows)
    line(
        f"With the model, they are as exact as hand-coding {median(worths):,.0f} reports (the "
        "median of 'worth'). 'more rows' is about how many more to code for an interval of "
        f"{100 * study.margin:g} points either way (--margin), unless there are too few "
        f"{summary.unit} for that."
    )
    line()


def _show_names(study: Study) -> None:
    names = chosen_names(study, _NAMES)[: _NAMES * _MOST_GROUPS]
    if names:
        line("Frequent names (--names gives them as a cast list)", "bold")
    for series, name, code, dreams, others, settled_by in names:
        more = f"; also coded {others}" * bool(others) + f" ({settled_by})" * bool(settled_by)
        line(f"{series}: {name}, {code}, in {dreams} of the dreams{more}", indent=2)
    line()
