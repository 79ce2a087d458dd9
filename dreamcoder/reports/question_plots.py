"""The figures for a trend, a character and a word, and which figures --plot saves."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.output import atomically
from dreamcoder.reports import plots
from dreamcoder.reports.plots import COLOURS, STYLE
from dreamcoder.reports.printing import change, shown
from dreamcoder.statistics.comparison import value_interval
from dreamcoder.statistics.measures import Measure, by_section
from dreamcoder.study.frequent import Frequent
from dreamcoder.study.study import Study
from dreamcoder.study.summary import Summary
from dreamcoder.text.letters import printable

_MOST_BARS = 40


@matplotlib.rc_context(STYLE)
def save_figures(paths: Sequence[Path], study: Study, limit: float | None) -> None:
    """A trend's figure or a character's, and else the h-profile and the distributions."""
    by_bars = study.focus and not study.timeline
    study.refuse_over(_MOST_BARS if by_bars else len(COLOURS), "A figure can show")
    if study.timeline and has_trends(study, study.summaries):
        figures = [trends(study, study.summaries)]
    elif by_bars and has_values(study):
        figures = [values(study)]
    elif study.timeline or study.focus:
        raise DreamcoderError(
            "There is nothing to plot: too few dreams, or none that is coded well."
        )
    elif plots.has_profile(study, study.summaries):
        figures = [plots.profile(study, study.summaries, limit), plots.distributions(study)]
    else:
        raise DreamcoderError("An h-profile needs a comparison: the norms, or another group.")
    for path, figure in zip(paths, figures, strict=True):
        with atomically(path) as draft:
            figure.savefig(draft, dpi=plots.DPI)


def _panels(count: int, across: int, height: float) -> tuple[Figure, list[Axes]]:
    across = min(count, across)
    down = -(-count // across)
    figure = Figure((7, 0.8 + down * height), layout="constrained")
    panels = list(figure.subplots(down, across, squeeze=False).flat)
    for axes in panels[count:]:
        axes.remove()
    return figure, panels[:count]


def _tested(summary: Summary, measure: Measure) -> bool:
    return measure.key in summary.trends and summary.trends[measure.key].result.has_effect


def has_trends(study: Study, summaries: Sequence[Summary]) -> bool:
    return any(_tested(summary, measure) for summary in summaries for measure in study.indicators)


@matplotlib.rc_context(STYLE)
def trends(study: Study, summaries: Sequence[Summary]) -> Figure:
    """A panel for each indicator that was tested: its line, the band, and the dreams in bins."""
    ordered = (measure for own in by_section(study.indicators).values() for measure in own)
    measures = [m for m in ordered if any(_tested(summary, m) for summary in summaries)]
    dated = bool(study.timeline and study.timeline.dated)
    across = 4 if len(measures) > 9 else 3
    figure, panels = _panels(
        len(measures), across, 2.2 if len(measures) <= 3 else 1.05 + 0.5 * (across < 4)
    )
    for axes, measure in zip(panels, measures, strict=True):
        said, stands_out = [], False
        for colour, summary in zip(COLOURS, summaries, strict=False):
            if _tested(summary, measure):
                trend = summary.trends[measure.key]
                times, middle, low, high = trend.band.T
                sure = trend.result.stands_out
                axes.fill_between(
                    times, low, high, color=colour, alpha=0.35 if sure else 0.12, lw=0
                )
                axes.plot(times, middle, color=colour, lw=2 if sure else 0.8)
                axes.plot(*trend.points.T, "o", color=colour, ms=2.5, clip_on=False)
                said.append(change(trend.result))
                stands_out |= sure
        title = printable(measure.label)[:30] + f"\n{said[0]}" * (len(summaries) == 1)
        axes.set_title(title, size=7.5, weight="bold" if stands_out else "normal", loc="left")
        axes.set_ylim(0, None if measure.is_rate else min(axes.get_ylim()[1], 1))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        _time_scale(axes, dated)
        if not measure.is_rate:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.tick_params(labelsize=6.5)
    scale = "Date" if dated else "Place in the series"
    note = "The fitted line with its 95% band; a strong one is a finding. Dots: runs of dreams."
    figure.supxlabel(f"{scale}. {note}", size=7)
    plots.legend(figure, summaries)
    return figure


def _time_scale(axes: Axes, dated: bool) -> None:
    """Whole years or places, or months or days where a series is shorter."""
    first, last = axes.get_xlim()
    if not dated or last - first > 2:
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=True))
        axes.xaxis.set_major_formatter("{x:.0f}")
        return
    ticks = [first + (last - first) * part for part in (0.2, 0.8)]
    days = (dt.date(int(t), 1, 1) + dt.timedelta(t % 1 * 365) for t in ticks)
    axes.set_xticks(ticks, [f"{day:%Y-%m}" if last - first > 0.5 else f"{day}" for day in days])


def _asked(study: Study) -> list[Measure]:
    return [
        m for m in study.asked if any(not (s.reason(m) or s.withheld(m.key)) for s in study.sides)
    ]


def has_values(study: Study) -> bool:
    return bool(_asked(study))


@matplotlib.rc_context(STYLE)
def values(study: Study) -> Figure:
    """A panel for each of those figures, with a bar for each group."""
    measures = _asked(study)
    sides = [side for side in study.sides if any(m.key in side.values for m in measures)]
    figure, panels = _panels(len(measures), 3, 0.6 + 0.22 * len(sides))
    for place, (axes, measure) in enumerate(zip(panels, measures, strict=True)):
        for row, side in enumerate(sides):
            if side.reason(measure) or side.withheld(measure.key):
                axes.text(0, row, " n/a", va="center", size=7, color="0.4")
                continue
            estimate = side.values[measure.key]
            value, (low, high) = estimate.value or 0, value_interval(estimate, measure.is_rate)
            axes.barh(row, value, 0.7, color=COLOURS[5])
            axes.hlines(row, low or 0, high or 0, "black", linewidth=0.8)
            axes.annotate(
                shown(value, measure), (value, row), (2, 2), textcoords="offset points", size=7
            )
        titles = [printable(side.group.title)[:30] * (place % 3 == 0) for side in sides]
        axes.set_yticks(range(len(sides)), titles)
        axes.set(ylim=(len(sides) - 0.4, -0.6), xlim=(0, None))
        axes.set_title(printable(measure.label)[:60], size=8, loc="left")
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        if not measure.is_rate:
            axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.tick_params(labelsize=7)
        axes.tick_params(axis="y", length=0)
    whose = (
        f"The dreamer's dealings with {printable(study.focus.title)[:60]}. " if study.focus else ""
    )
    whose += f"Words: {printable(str(study.words))[:80]}. " * bool(study.words)
    figure.supxlabel(f"{whose}Lines are 95% intervals.", size=7)
    return figure


@matplotlib.rc_context(STYLE)
def characters(found: Sequence[Frequent]) -> Figure:
    """The share of dreams that list each: by code, and beside that by name."""
    halves = [own for named in (False, True) if (own := [f for f in found if f.is_name == named])]
    rows = max(map(len, halves))
    figure, panels = _panels(len(halves), 2, 0.25 * rows)
    for axes, own in zip(panels, halves, strict=True):
        shares = [each.dreams.value or 0 for each in own]
        bars = axes.barh(range(len(own)), shares, 0.7, color=COLOURS[own[0].is_name])
        axes.bar_label(bars, [f"{each.dreams.numerator:,}" for each in own], padding=2, size=7)
        axes.set_yticks(range(len(own)), [f"{printable(f.who)[:30]} ({f.code})" for f in own])
        axes.set(ylim=(rows - 0.4, -0.6), xlim=(0, 1.12 * max(f.dreams.value or 0 for f in found)))
        axes.set_title("By name" if own[0].is_name else "By code", size=8, loc="left")
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.tick_params(labelsize=7)
        axes.tick_params(axis="y", length=0)
    figure.supxlabel("Share of dreams that list them, with the number of those dreams", size=7)
    return figure
