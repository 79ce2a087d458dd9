"""The field's usual table, as a paper prints it. The document and the workbook both show it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from dreamcoder.files.formats.excel_writer import Sheet
from dreamcoder.files.own_sheets import DERIVED
from dreamcoder.messages import plural
from dreamcoder.reports.printing import DASH, change, class_title, effect, p_value, shown, value_of
from dreamcoder.scheme.categories import EVENTS
from dreamcoder.statistics.comparison import APART, Basis, Comparison, Verdict, value_interval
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
_RANGE = "a range, as it depends on names that no report explains"
_CAUTION_MARKS = "abcdefghijklmnopqrstuvwxyz"
_TESTS = ["h [95% CI]", "p", "Holm", "BH"]


@dataclass(frozen=True)
class PaperTable:
    """`sections` has the rows under each heading. `marks` has the footnote marks of a label."""

    title: str
    header: list[str]
    sections: dict[str, list[list[str]]]
    notes: list[str]
    marks: dict[tuple[str, str], str] = field(default_factory=dict)


class _Footnotes:
    """A table's marks by section and label, and what it leaves out."""

    def __init__(self) -> None:
        self.marks: dict[tuple[str, str], str] = {}
        self._notes: dict[str, str] = {}
        self._missing: dict[str, list[str]] = {}

    def leave_out(self, label: str, reason: str) -> None:
        self._missing.setdefault(reason, []).append(label)

    def add(self, row: tuple[str, str], cautions: list[str], result: Comparison | None) -> None:
        if result and result.note and not result.adjustment:
            cautions = [*cautions, result.note]
        own = []
        for caution in (f"{text[0].upper()}{text[1:]}." for text in cautions):
            letter = sum(map(str.isalpha, self._notes.values())) % len(_CAUTION_MARKS)
            own.append(self._notes.setdefault(caution, _CAUTION_MARKS[letter]))
        if result and result.verdict in _DOUBTS and result.has_effect:
            mark, meaning = _DOUBTS[result.verdict]
            own.append(self._notes.setdefault(meaning, mark))
        self.marks[row] = ",".join(own)

    def lines(self) -> list[str]:
        left_out = [
            f"{', '.join(dict.fromkeys(own))}: {why}." for why, own in self._missing.items()
        ]
        return left_out + [f"{mark} {meaning}" for meaning, mark in self._notes.items()]


def paper_tables(study: Study) -> Iterator[PaperTable]:
    """For each group: its indicators against each reference, its trend, and its classes."""
    if together := len(study.summaries) > 1 and study.asked:
        yield _by_group(study)
    for summary in study.subjects:
        references = list(summary.comparisons) or [""]
        if summary.group.members and (summary.reference or not (together and study.focus)):
            yield from (_indicators(study, summary, reference) for reference in references)
        if summary.trends:
            yield _trends(study, summary)
        if not study.focus and summary.group.members:
            tables = (_classes(study, summary, reference) for reference in references)
            yield from (table for table in tables if table.sections)


def _named(summary: Summary) -> str:
    return f"{summary.group.title} ({plural(len(summary.group.members), 'dream')})"


def _whose(summary: Summary, reference: str) -> str:
    theirs = _named(summary.reference) if summary.reference else summary.reference_title(reference)
    return _named(summary) + f" against {theirs}" * bool(reference)


def _subject(study: Study) -> str:
    return f"Dealings with {study.focus.title}" if study.focus else "Hall/Van de Castle indicators"


def _indicators(study: Study, summary: Summary, reference: str) -> PaperTable:
    sections = by_section(study.indicators)
    if summary.reference and not study.focus:
        sections["Per dream"] = [m for m in FURTHER if m.is_rate and m.key in summary.values]
    table = _table(f"{_subject(study)}: {_whose(summary, reference)}", summary, reference, sections)
    needed = (summary.weak.get(m.key, []) for own in sections.values() for m in own)
    if weak := sorted({f"{w.what} ({w.score})" for own in needed for w in own}):
        table.notes.append(f"The model is not known to code these well: {', '.join(weak)}.")
    return table


def _by_group(study: Study) -> PaperTable:
    """A character's figures or a word's, with the groups one under the other."""
    rows, notes = dict[str, list[list[str]]](), _Footnotes()
    for measure in study.asked:
        for summary in study.summaries:
            if measure.key in summary.weak:
                notes.leave_out(measure.label, _UNFIT)
            elif measure.key in summary.values:
                cells = _rows(summary, "", measure)[0][1:3]
                rows.setdefault(measure.label, []).append([summary.group.title, *cells])
                notes.add((measure.label, summary.group.title), summary.cautions(measure), None)
    note = "Note. CI = confidence interval."
    if any(summary.corrected for summary in study.summaries):
        note += " Values and counts are estimates, corrected by reports coded by hand."
    title = _subject(study) if study.focus else f"The share of dreams with {study.words}"
    return PaperTable(
        title, ["Group", "Value (count)", "95% CI"], rows, [note, *notes.lines()], notes.marks
    )


def _classes(study: Study, summary: Summary, reference: str) -> PaperTable:
    """Those of emotions and events, where either side has any."""
    sections: dict[str, list[Measure]] = {}
    results = summary.comparisons.get(reference, {})
    for measure in study.frequencies:
        own, result = summary.values.get(measure.key), results.get(measure.key)
        wanted = measure.section == "emotion" or measure.needs[0] in EVENTS
        if wanted and own and (own.numerator or (result and result.value)):
            sections.setdefault(class_title(measure), []).append(measure)
    title = f"Classes of emotions and events: {_whose(summary, reference)}"
    return _table(title, summary, reference, sections, "Class")


def _trends(study: Study, summary: Summary) -> PaperTable:
    rows, notes = dict[str, list[list[str]]](), _Footnotes()
    for section, measures in by_section(study.indicators).items():
        for measure in measures:
            trend, why = summary.trends.get(measure.key), summary.withheld(measure.key)
            if why or not trend:
                reason = _UNFIT if why is Basis.WEAK else why or summary.reason(measure)
                notes.leave_out(measure.label, reason or "too few for a trend")
                continue
            c = trend.result
            ends = shown(c.compared_with, measure), shown(c.compared, measure)
            rows.setdefault(section, []).append([measure.short_label, *ends, *_tests(c), change(c)])
            notes.add((section, measure.short_label), summary.cautions(measure), c)
    units = "dreamers" if summary.dreamers else "runs of consecutive dreams"
    note = (
        "Note. Start and end are those of a straight line through the dreams, and h (for a rate, "
        f"the ratio) is that of the end against the start. CI = confidence interval, with {units} "
        "as the units. Holm and BH (Benjamini and Hochberg) are p, adjusted for the number of "
        "tests."
    )
    if any(trend.result.basis is Basis.LIKE_LENGTH for trend in summary.trends.values()):
        note += " Shares of dreams are adjusted for the reports' length."
    span = study.timeline.span(summary) if study.timeline else ""
    title = f"{_subject(study)}, change {span}: {_named(summary)}"
    header = ["Indicator", "Start", "End", *_TESTS, "Finding"]
    return PaperTable(title, header, rows, [note, *notes.lines()], notes.marks)


def _table(
    title: str,
    summary: Summary,
    reference: str,
    sections: dict[str, list[Measure]],
    first: str = "Indicator",
) -> PaperTable:
    header = [first, "Value (count)", "95% CI", *["Uncorrected"] * bool(summary.corrected)]
    other, rows, notes = summary.reference, dict[str, list[list[str]]](), _Footnotes()
    if reference:
        header += ["Reference" if other else "Norm", *_TESTS]
    for section, measures in sections.items():
        for measure in measures:
            if reason := summary.reason(measure) or _UNFIT * (measure.key in summary.weak):
                notes.leave_out(measure.label if first == "Indicator" else section, reason)
                continue
            for cells in _rows(summary, reference, measure):
                rows.setdefault(section, []).append(cells + [DASH] * (len(header) - len(cells)))
            cautions = summary.cautions(measure)
            if other:
                theirs = (c for c in other.cautions(measure) if c not in cautions)
                cautions = [*cautions, *(f"in {other.group.title}, {c}" for c in theirs)]
            result = summary.comparisons.get(reference, {}).get(measure.key)
            if summary.range(measure.key):
                cautions, result = [*cautions, _RANGE], None
            notes.add((section, measure.short_label), cautions, result)
    results = summary.comparisons.get(reference, {})
    compared = [results[m.key] for own in sections.values() for m in own if m.key in results]
    lines = [_general_note(summary, compared), *notes.lines()]
    return PaperTable(title, header, rows, lines, notes.marks)


def _tests(result: Comparison) -> list[str]:
    p_values = result.p_resampled, result.p_holm, result.p_bh
    return [effect(result) or DASH, *(DASH if p is None else p_value(p) for p in p_values)]


def _rows(summary: Summary, reference: str, measure: Measure) -> list[list[str]]:
    """Where other values than the plain ones were compared, they get a second row."""
    estimate = summary.values[measure.key]
    low, high = value_interval(estimate, measure.is_rate)
    bounds = DASH if low is None else f"{shown(low, measure, '')}{DASH}{shown(high, measure)}"
    cells = [
        measure.short_label,
        _counted(summary, measure),
        DASH if summary.range(measure.key) else bounds,
    ]
    if summary.corrected:
        audit = estimate.correction
        cells.append(shown(audit.uncorrected if audit else estimate.value, measure))
    result, other = summary.comparisons.get(reference, {}).get(measure.key), summary.reference
    if not result or (other and measure.key in other.weak):
        return [cells]
    rows = [cells]
    cells.append(_counted(other, measure) if other else shown(result.value, measure))
    if label := result.adjustment:
        ours, between = shown(result.compared, measure), [""] * (len(cells) - 3)
        rows.append([f"   {label}", ours, *between, shown(result.compared_with, measure)])
        cells += [""] * len(_TESTS)
    rows[-1] += _tests(result)
    return rows


def _counted(summary: Summary, measure: Measure) -> str:
    counts = " ({:,}/{:,})".format(*summary.values[measure.key].counts)
    return value_of(summary, measure) + counts * (not summary.range(measure.key))


def _general_note(summary: Summary, results: list[Comparison]) -> str:
    note = f"Note. CI = confidence interval, with whole {summary.unit} as the units."
    if results:
        note += " h = Cohen's h"
        if any(result.ratio is not None for result in results):
            note += "; rates are compared by their ratio (\N{MULTIPLICATION SIGN})"
        note += ". Holm and BH (Benjamini and Hochberg) are p, adjusted for the number of tests."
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
            rows += [
                [f"{n} {table.marks.get((section, n), '')}".rstrip(), *cells] for n, *cells in own
            ]
        rows += [*([note] for note in table.notes), []]
    (title,), header, *body = rows
    header = header + [" " * n for n in range(1, width - len(header) + 1)]
    cells = [row + [""] * (width - len(row)) for row in body[:-1]]
    heading = f"{DERIVED}. {title}"
    return Sheet("Paper table", header, cells, heading, {"Indicator": 60}, filtered=False)
