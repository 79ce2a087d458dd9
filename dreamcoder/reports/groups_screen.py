"""Several groups in one table of 80 columns."""

from collections.abc import Sequence

from dreamcoder.messages import plural
from dreamcoder.reports.first_screen import LABEL, WEAK_NOTE, WIDTH, cut, line
from dreamcoder.reports.printing import DASH, shown, signed, times, value_of
from dreamcoder.statistics.comparison import Comparison, Finding
from dreamcoder.statistics.measures import WORDS, Measure, by_section
from dreamcoder.statistics.norms import norms
from dreamcoder.study.contrast import SEXES
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary

_CELL, _MOST_ROWS, _MOST_COLUMNS = 7, 60, 6
_MARKS = {Finding.HIGHER: "+", Finding.LOWER: "-"} | dict.fromkeys(
    (Finding.MAYBE_HIGHER, Finding.MAYBE_LOWER, Finding.MODEL_ERROR, Finding.UNMEASURED), "?"
)
#: What there is room for where each group is a row.
_SHORT = {
    "dreams_mentioning": "mention",
    "dreams_with_character": "listed",
    "male_female": "male",
    "familiarity": "familiar",
    "animal": "animal",
    "negative_emotions": "negative",
    "ac_index": "A/C",
    "fc_index": "F/C",
    "aggression_friendliness": "A/F",
    "aggressor": "aggressor",
    "befriender": "befriend",
}
Row = Sequence[str]


def show_groups(study: Study) -> None:
    size = plural(sum(len(summary.group.members) for summary in study.summaries), "dream")
    about = f" with {study.words}" * bool(study.words)
    about += f": the dreamer's dealings with {study.focus.title}" if study.focus else ""
    line(f"{len(study.summaries):,} groups, {size}{about}", "bold")
    if study.timeline:
        line("Change along a straight line: h of its end against its start, or their ratio", "bold")
    line()
    fits = LABEL + _CELL * len(study.summaries) <= WIDTH
    rows = _as_columns(study) if fits else _as_rows(study)
    line()
    marks = {cell[-1:] for row in rows for cell in row[1:]}
    if marks & {"+", "-", "?"}:
        titles = dict.fromkeys(s.reference_title(n) for s in study.subjects for n in s.comparisons)
        theirs = "the norms of their sex, or of both" if len(titles) > 1 else next(iter(titles), "")
        sure = "+ rises, - falls." if study.timeline else f"+ higher, - lower than {theirs}."
        alike = "Figures per dream are tested at like report length."
        line(f"{sure} ? Chance or the model's error could explain it. {alike}", "dim", 2)
    elif study.references or study.timeline:
        line("No group clearly changes." if study.timeline else "No group clearly differs.", "dim")
    if "*" in marks:
        line(WEAK_NOTE, "dim", 2)
    if any(summary.corrected for summary in study.summaries):
        line("Values are corrected by the hand-coded sample.", "dim")
    line("--series or --where shows one group. --format csv and -o have every figure.", "dim")


def _mark(results: Sequence[Comparison | None]) -> str:
    """A group that has both norms is marked only where it differs from both in one direction."""
    marks = {_MARKS.get(result.finding, " ") if result else " " for result in results} or {" "}
    sides = {result.effect > 0 for result in results if result}
    return " " if " " in marks or len(sides) > 1 else marks.pop() if len(marks) == 1 else "?"


def _cell(study: Study, summary: Summary, measure: Measure) -> str:
    key = measure.key
    if study.timeline and measure is not WORDS:
        if not (trend := summary.trends.get(key)) or not (c := trend.result).has_effect:
            return f"{DASH} "
        return (times(c.ratio or 0) if c.h is None else signed(c.h)) + _mark([c])
    if summary.reason(measure):
        return f"{DASH} "
    results = [own.get(key) for own in summary.comparisons.values()]
    return value_of(summary, measure) + ("*" if key in summary.weak else _mark(results))


def show_rows(rows: Sequence[Row]) -> None:
    """A row of one cell is a heading."""
    table = [row for row in rows if len(row) > 1]
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    for number, (label, *cells) in enumerate(rows):
        figures = "".join(cell.rjust(width + 1) for cell, width in zip(cells, widths, strict=False))
        style = "bold" if not number else "" if cells else "underline"
        line(f"{label:<{first}}{figures}".rstrip(), style)


def _width(rows: Sequence[Row]) -> int:
    columns = zip(*(row for row in rows if len(row) > 1), strict=True)
    return sum(max(map(len, column)) + 1 for column in columns) - 1


def _as_columns(study: Study) -> list[Row]:
    shared = {id(s.reference) for s in study.subjects}
    sides = study.sides if len(shared) == 1 and not study.timeline else study.summaries
    sexes = [] if study.timeline else [sex for sex in SEXES if sex in study.references]
    sections = by_section(study.indicators)
    if not study.timeline:
        sections["Per dream"] = [WORDS, *study.rates]

    def table(sides: list[Summary], titles: list[str], sexes: list[str]) -> list[Row]:
        rows: list[Row] = [["", *(f"{title} " for title in (*titles, *sexes))]]
        rows.append(
            ["Dreams", *(f"{len(s.group.members):,} " for s in sides), *["norm "] * len(sexes)]
        )
        for section, measures in sections.items():
            own = [m for m in measures if any(not side.reason(m) for side in sides)]
            rows += [[section]] * bool(own)
            for m in own:
                usual = (norms(sex).get(m.key) for sex in sexes)
                label = cut(m.short_label.removesuffix(" per dream"), LABEL - 1)
                cells = [_cell(study, side, m) for side in sides]
                rows.append(
                    [f" {label}", *cells, *(f"{shown(e.value, m)} " if e else "" for e in usual)]
                )
        return rows

    titles = [cut(side.group.title, 60) for side in sides]
    numbers = [f"({number})" for number in range(1, len(sides) + 1)]
    for names, own in (titles, sexes), (titles, []), (numbers, sexes), (numbers, []):
        if _width(rows := table(sides, names, own)) <= WIDTH:
            if names is numbers:
                line(", ".join(map("\xa0".join, zip(numbers, titles, strict=True))))
            show_rows(rows)
            return rows[1:]
    return _as_rows(study)


def _as_rows(study: Study) -> list[Row]:
    some = study.summaries[:_MOST_ROWS]
    measures = {m.key: m for m in study.indicators if any(not s.reason(m) for s in some)}
    own = [measures[key] for key in _SHORT if key in measures][:_MOST_COLUMNS]
    rows = [["", "dreams", *(f"{_SHORT[m.key]} " for m in own)]]
    rows += [["", f"{len(s.group.members):,}", *(_cell(study, s, m) for m in own)] for s in some]
    room = WIDTH - _width(rows)
    for row, summary in zip(rows[1:], some, strict=True):
        row[0] = cut(summary.group.title, room)
    show_rows(rows)
    if more := len(study.summaries) - len(some):
        line(f"and {plural(more, 'more group')}")
    return [*rows[1:]]
