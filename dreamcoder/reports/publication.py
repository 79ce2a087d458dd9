"""The field's usual table, as a paper prints it. The document and the workbook both show it."""

from collections.abc import Iterator
from dataclasses import dataclass

from dreamcoder.files.formats.excel_writer import Sheet
from dreamcoder.files.own_sheets import DERIVED
from dreamcoder.messages import plural
from dreamcoder.reports.printing import p_value, ratio, signed, times
from dreamcoder.statistics.comparison import APART, Basis, Verdict, value_interval
from dreamcoder.statistics.measures import FURTHER, Measure, by_section
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary

#: The most groups that get a table each.
MOST_GROUPS = 100
_DOUBTS = {
    Verdict.INCONCLUSIVE: ("†", "The model's own error could explain the difference."),
    Verdict.UNMEASURED: ("‡", "The model's error is not measured, and may explain the difference."),
}
_UNFIT = "left out, as the model is not known to code them well"
_CAUTION_MARKS = "abcdefghijklmnopqrstuvwxyz"
_DASH = "\N{EN DASH}"


@dataclass(frozen=True)
class PaperTable:
    """`sections` has the rows under each heading. `marks` has the footnote marks of a label."""

    title: str
    header: list[str]
    sections: dict[str, list[list[str]]]
    marks: dict[str, str]
    notes: list[str]


def shown(value: float | None, measure: Measure, unit: str = "%") -> str:
    """A share in percent, with a decimal where it is small; a rate as it is."""
    if value is None:
        return _DASH
    if measure.is_rate:
        return f"{value:.2f}" if value < 20 else f"{value:.0f}"
    return f"{100 * value:.{int(0 < value < 0.0995 or 0.995 <= value < 1)}f}{unit}"


def paper_tables(study: Study) -> Iterator[PaperTable]:
    """One for each group and reference. A group that is the reference stands in the others'."""
    for summary in study.summaries:
        for reference in summary.comparisons or ([] if study.reference else [""]):
            yield _table(study, summary, reference)


def _table(study: Study, summary: Summary, reference: str) -> PaperTable:
    size = plural(len(summary.group.members), "dream")
    title = f"Hall/Van de Castle indicators of {summary.group.name} ({size})"
    header = ["Indicator", "Value (count)", "95% CI", *["Uncorrected"] * bool(summary.corrected)]
    sections, other = by_section(study.indicators), study.reference
    if other:
        title += f" against {other.group.name} ({plural(len(other.group.members), 'dream')})"
        further = [m for m in FURTHER if m.key in summary.values]
        sections["Per dream"] = [m for m in further if m.is_rate]
        sections["Single emotions"] = [m for m in further if m.section == "emotion"]
    elif reference:
        title += f" against the {reference} norms"
    if reference:
        header += ["Reference" if other else "Norm", "h [95% CI]", "p", "p (Holm)"]

    rows: dict[str, list[list[str]]] = {}
    marks, footnotes, missing = dict[str, str](), dict[str, str](), dict[str, list[str]]()
    for section, measures in sections.items():
        for measure in measures:
            if reason := summary.reason(measure) or _UNFIT * (measure.key in summary.weak):
                missing.setdefault(reason, []).append(measure.label)
                continue
            for cells in _rows(study, summary, reference, measure):
                rows.setdefault(section, []).append(cells + [_DASH] * (len(header) - len(cells)))
            cautions = summary.cautions(measure)
            if other:
                theirs = (c for c in other.cautions(measure) if c not in cautions)
                cautions = [*cautions, *(f"in {other.group.name}, {c}" for c in theirs)]
            result = summary.comparisons.get(reference, {}).get(measure.key)
            if result and result.note and not result.adjustment:
                cautions = [*cautions, result.note]
            own = []
            for caution in (f"{text[0].upper()}{text[1:]}." for text in cautions):
                letter = sum(map(str.isalpha, footnotes.values())) % len(_CAUTION_MARKS)
                own.append(footnotes.setdefault(caution, _CAUTION_MARKS[letter]))
            if result and result.verdict in _DOUBTS:
                mark, meaning = _DOUBTS[result.verdict]
                own.append(footnotes.setdefault(meaning, mark))
            marks[measure.short_label] = ",".join(own)
    notes = [_general_note(study, summary, reference)]
    notes += [f"{', '.join(labels)}: {reason}." for reason, labels in missing.items()]
    if weak := sorted({str(w) for own in summary.weak.values() for w in own}):
        notes.append(f"Against human coders, {'; '.join(weak)}.")
    notes += [f"{mark} {meaning}" for meaning, mark in footnotes.items()]
    return PaperTable(title, header, rows, marks, notes)


def _rows(study: Study, summary: Summary, reference: str, measure: Measure) -> list[list[str]]:
    """Where other values than the plain ones were compared, they get a second row."""
    estimate = summary.values[measure.key]
    low, high = value_interval(estimate, measure.is_rate)
    value = "{} ({:,}/{:,})".format(shown(estimate.value, measure), *estimate.counts)
    bounds = _DASH if low is None else f"{shown(low, measure, '')}{_DASH}{shown(high, measure)}"
    cells = [measure.short_label, value, bounds]
    if summary.corrected:
        audit = estimate.correction
        cells.append(shown(audit.uncorrected if audit else estimate.value, measure))
    result, other = summary.comparisons.get(reference, {}).get(measure.key), study.reference
    if not result or (other and measure.key in other.weak):
        return [cells]
    theirs, rows = other.values.get(measure.key) if other else None, [cells]
    cells.append(shown(result.value, measure))
    cells[-1] += " ({:,}/{:,})".format(*theirs.counts) if theirs else ""
    if label := result.adjustment:
        ours, between = shown(result.compared, measure), [""] * (len(cells) - 3)
        rows.append([f"   {label}", ours, *between, shown(result.compared_with, measure)])
        cells += [""] * 3
    if result.has_effect:
        rows[-1].append(times(result.ratio or 0) if result.h is None else signed(result.h))
    if result.low is not None and result.high is not None:
        ends = map(ratio if measure.is_rate else signed, (result.low, result.high))
        rows[-1][-1] += f" [{', '.join(ends).replace('+', '')}]"
        rows[-1] += [p_value(result.p_resampled), p_value(result.p_holm)]
    return rows


def _general_note(study: Study, summary: Summary, reference: str) -> str:
    note = f"Note. CI = confidence interval, with whole {summary.unit} as the units."
    if reference:
        note += " h = Cohen's h; rates are compared by their ratio (\N{MULTIPLICATION SIGN})."
        note += " p (Holm) allows for the number of indicators."
    results = summary.comparisons.get(reference, {}).values()
    if any(result.basis is Basis.LIKE_LENGTH for result in results):
        note += " At like length = with both sides' reports weighted to the same length."
    if any(result.apart for result in results):
        note += f" Apart = {APART}."
    if summary.paired:
        note += f" The test is paired: {summary.paired:,} dreamers are in both groups."
    if summary.corrected:
        reports = plural(summary.sampled, "report")
        note += f" Values and counts are estimates, corrected by {reports} coded by hand."
    return note


def table_sheet(study: Study) -> Sheet:
    """The tables one under the other, each with its title, header and notes."""
    tables = list(paper_tables(study))
    width = max(len(table.header) for table in tables)
    rows: list[list[str]] = []
    for table in tables:
        rows += [[table.title], table.header]
        for section, own in table.sections.items():
            rows.append([section.upper()])
            rows += [[f"{n} {table.marks.get(n, '')}".rstrip(), *cells] for n, *cells in own]
        rows += [*([note] for note in table.notes), []]
    (title,), header, *body = rows
    header = header + [" " * n for n in range(1, width - len(header) + 1)]
    cells = [row + [""] * (width - len(row)) for row in body[:-1]]
    heading = f"{DERIVED}. {title}"
    return Sheet("Paper table", header, cells, heading, {"Indicator": 60}, filtered=False)
