"""The h-profile and the distributions, as figures for a journal."""

from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dreamcoder.messages import plural
from dreamcoder.reports.printing import class_title, ratio, signed, times
from dreamcoder.statistics.comparison import Basis, Comparison, Finding
from dreamcoder.statistics.measures import Measure, by_section
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary
from dreamcoder.text.letters import printable

#: Okabe and Ito's colours, for colour-blind readers, dark and light in turn for a grey print.
COLOURS = ["#0072B2", "#E69F00", "#555555", "#F0E442", "#009E73", "#56B4E9", "#D55E00", "#CC79A7"]
#: Where there are several groups, each has its shape too.
_SHAPES = "osD^vPX*"
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "text.parse_math": False,
}
DPI = 300
_MAYBE = Finding.MAYBE_HIGHER, Finding.MAYBE_LOWER
_AMONG = {
    "status": "characters",
    "kind": "characters",
    "gender": "humans",
    "identity": "humans",
    "age": "humans",
}


def _results(summaries: Sequence[Summary], measure: Measure) -> list[Comparison]:
    found = (c.get(measure.key) for summary in summaries for c in summary.comparisons.values())
    return [c for c in found if c and c.has_effect]


def has_profile(study: Study, summaries: Sequence[Summary]) -> bool:
    return any(_results(summaries, measure) for measure in study.indicators)


def strength(result: Comparison) -> float:
    """How strong a result's colour is: full for a finding, and pale for none."""
    return 1 if result.stands_out else 0.55 if result.finding in _MAYBE else 0.2


def _look(result: Comparison | None, colour: str) -> dict[str, Any]:
    if not result or result.finding not in (Finding.MODEL_ERROR, Finding.UNMEASURED):
        return {"facecolor": to_rgba(colour, strength(result) if result else 1), "linewidth": 0}
    return {"hatch": "//////", "facecolor": "white", "edgecolor": colour, "linewidth": 0.6}


def _offset(index: int, groups: int) -> tuple[float, float]:
    """Where a group's bar lies within its row, and how thick it is."""
    thickness = 0.75 / groups
    return (index - (groups - 1) / 2) * thickness, thickness


def legend(figure: Figure, summaries: Sequence[Summary], shapes: bool = False) -> None:
    handles: list[Any] = [Patch(color=colour) for colour in COLOURS[: len(summaries)]]
    if shapes:
        marks = (Line2D([], [], marker=s, color="black", mfc="white", ls="", ms=4) for s in _SHAPES)
        handles = list(zip(handles, marks, strict=False))
    labels = [
        f"{printable(s.group.title)[:40]} ({plural(len(s.group.members), 'dream')})"
        for s in summaries
    ]
    columns = min(len(labels), 3 if max(map(len, labels)) < 30 else 2)
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, frameon=False)


@matplotlib.rc_context(STYLE)
def profile(study: Study, summaries: Sequence[Summary], limit: float | None = None) -> Figure:
    """A panel for each reference: a bar for each indicator's h, from -`limit` to `limit`."""
    shown = [summary for summary in summaries if summary.comparisons]
    references = [name for name in study.references if any(name in s.comparisons for s in shown)]
    sections = by_section(m for m in study.indicators if _results(shown, m))
    lines: list[str | Measure] = []
    for section, own in sections.items():
        lines += [section, *own]
    measures = {row: line for row, line in enumerate(lines) if isinstance(line, Measure)}
    results = {measure.key: _results(shown, measure) for measure in measures.values()}
    limit = limit or _reach([result for own in results.values() for result in own])
    deepest = max(sum(name in s.comparisons for s in shown) for name in references)
    figure = Figure((7, 1.5 + len(lines) * (0.05 + 0.17 * deepest)), layout="constrained")
    panels = figure.subplots(1, len(references), sharex=True, sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, references, strict=True):
        here = [(number, s) for number, s in enumerate(shown) if name in s.comparisons]
        axes.set(xlim=(-limit, limit), ylim=(len(lines) - 0.4, -0.6), axisbelow=True)
        for index, (number, summary) in enumerate(here):
            offset, thickness = _offset(index, len(here))
            for row, measure in measures.items():
                result = summary.comparisons[name].get(measure.key)
                look = _look(result, COLOURS[number])
                shape = _SHAPES[number] if len(shown) > 1 else ""
                _bar(axes, row + offset, thickness, result, look, shape)
        for row in set(range(len(lines))) - set(measures):
            axes.axhspan(row - 0.4, row + 0.4, color="0.93", linewidth=0)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.grid(axis="x", color="0.9")
        axes.xaxis.set_major_locator(MaxNLocator(10 // len(panels), symmetric=True))
        axes.set_title(f"Against {printable(here[0][1].reference_title(name))[:40]}")
        axes.set_xlabel("Cohen's h, with 95% interval")
        axes.tick_params(axis="y", length=0, pad=6)
        axes.spines["left"].set_visible(False)
    sides = [*shown, *(s.reference for s in shown if s.reference)]
    marked = {m.key for m in measures.values() if any(s.cautions(m) for s in sides)}
    bases = {key: {result.basis for result in own} for key, own in results.items()}
    alike = {key: " \u00a7" for key, own in bases.items() if Basis.LIKE_LENGTH in own}
    labels = [
        m if isinstance(m, str) else m.short_label + " *" * (m.key in marked) + alike.get(m.key, "")
        for m in lines
    ]
    panels[0].set_yticks(range(len(lines)), labels, size=8)
    for row, label in enumerate(panels[0].get_yticklabels()):
        label.set_fontweight("normal" if row in measures else "bold")
    doubts = (result.doubted for own in results.values() for result in own)
    rates = any(measure.is_rate for measure in measures.values())
    notes = {
        "Strong: a difference. Pale: no clear one.": True,
        "Half-strong: it fails the correction for the number of tests.": any(
            result.finding in _MAYBE for own in results.values() for result in own
        ),
        "Values are corrected by a hand-coded sample.": any(s.corrected for s in sides),
        "Hatched, or \u2020: the model's own error could explain it.": any(doubts),
        "* The model codes this badly, or the sample could not correct it.": bool(marked),
        "\u00a7 Compared at like length.": bool(alike),
        "\N{MULTIPLICATION SIGN} An index has no h: it is given as a ratio.": rates,
    }
    said = [note for note, applies in notes.items() if applies]
    pairs = ("   ".join(said[start : start + 2]) for start in range(0, len(said), 2))
    figure.supxlabel("\n".join(pairs), size=7)
    legend(figure, shown, shapes=len(shown) > 1)
    return figure


def _reach(results: Sequence[Comparison]) -> float:
    """Room for every bar, and for every interval that isn't far longer than the longest bar."""
    bars = [c for c in results if c.h is not None]
    longest = max((abs(c.h or 0) for c in bars), default=0)
    widest = max((abs(end or 0) for c in bars for end in (c.low, c.high)), default=0)
    return 1.1 * max(min(widest, 2 * longest), longest, 0.5)


def _bar(
    axes: Axes, y: float, thickness: float, result: Comparison | None, look: Any, shape: str
) -> None:
    limit = axes.get_xlim()[1]

    def write(text: str) -> None:
        where: Any = {"va": "center_baseline", "textcoords": "offset points", "size": 7}
        weight = "bold" if result and result.stands_out else "normal"
        axes.annotate(text, (0, y), (3, 0), weight=weight, **where).set_in_layout(False)

    if not (result and result.has_effect):
        write("n/a")
        return
    if result.h is None:
        bounds = "" if result.high is None else f" [{result.low:.2f}, {ratio(result.high)}]"
        write(times(result.ratio or 0) + bounds + " \u2020" * result.doubted)
        if shape:
            axes.plot(-limit / 25, y, shape, color="black", mfc="white", ms=3, mew=0.6)
        return
    axes.barh(y, result.h, thickness, **look)
    low, high = (result.h if end is None else end for end in (result.low, result.high))
    axes.hlines(y, low, high, "black", linewidth=0.8)
    axes.plot(result.h, y, shape or ",", color="black", mfc="white", ms=3, mew=0.6)
    for end, head in (low, "<"), (high, ">"):
        if end < -limit if head == "<" else end > limit:
            axes.plot(max(min(end, limit), -limit), y, head, color="black", ms=3, clip_on=False)
    # At the bar's own end, above the line of its interval.
    side, tip = 1 if result.h >= 0 else -1, max(min(result.h, limit), -limit)
    inside = abs(tip) > 0.88 * limit
    where: Any = {"ha": "left" if (side > 0) != inside else "right", "va": "baseline"}
    axes.annotate(
        signed(result.h),
        (tip, y),
        (2 * side * (-1 if inside else 1), 1.4),
        textcoords="offset points",
        size=6.5,
        weight="bold" if result.stands_out else "normal",
        bbox={"facecolor": "white", "linewidth": 0, "pad": 0.2} if inside else None,
        **where,
    ).set_in_layout(False)


@matplotlib.rc_context(STYLE)
def distributions(study: Study) -> Figure:
    """The frequencies of each class that was coded, in two columns of panels."""
    sides = study.sides if len(study.sides) <= len(COLOURS) else study.summaries
    usable = {
        key for s in sides for key, e in s.values.items() if e.denominator and key not in s.weak
    }
    classes = by_section(m for m in study.frequencies if m.key in usable and m.section != "emotion")
    columns: list[list[list[Measure]]] = [[], []]
    for own in classes.values():
        min(columns, key=_height).append(own)
    height = 0.6 + max(map(_height, columns)) * (0.11 + 0.035 * len(sides))
    figure = Figure((7, height), layout="constrained")
    for half, column in zip(figure.subfigures(1, 2, squeeze=False)[0], columns, strict=True):
        ratios = [len(own) + 0.2 for own in column]
        panels = half.subplots(len(column), squeeze=False, height_ratios=ratios) if column else []
        for (axes,), measures in zip(panels, column, strict=True):
            _shares(axes, measures, sides)
    legend(figure, sides)
    return figure


def _height(column: list[list[Measure]]) -> int:
    """In rows, of which a panel's title and scale take about three."""
    return sum(len(own) + 3 for own in column)


def _shares(axes: Axes, measures: list[Measure], summaries: Sequence[Summary]) -> None:
    for colour, summary in enumerate(summaries):
        offset, thickness = _offset(colour, len(summaries))
        for row, measure in enumerate(measures):
            found = None if measure.key in summary.weak else summary.values.get(measure.key)
            if found and found.value is not None:
                axes.barh(row + offset, found.value, thickness, color=COLOURS[colour])
            else:
                axes.text(0, row + offset, " n/a", va="center", size=6, color="0.4")
    axes.set_yticks(range(len(measures)), [measure.label for measure in measures])
    axes.set(ylim=(len(measures) - 0.4, -0.6), xlim=(0, None), axisbelow=True)
    among = _AMONG.get(measures[0].section)
    axes.set_title(class_title(measures[0]) + f" (% of {among})" * bool(among), loc="left", size=8)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.grid(axis="x", color="0.9")
    axes.tick_params(labelsize=7)
    axes.tick_params(axis="y", length=0)
