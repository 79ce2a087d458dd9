"""The h-profile and the distributions, as figures for a journal."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from dreamcoder.analysis.measures import FREQUENCIES
from dreamcoder.analysis.summary import Study, Summary
from dreamcoder.errors import DreamcoderError, plural
from dreamcoder.files.output import atomically
from dreamcoder.text import printable

#: Okabe and Ito's colours, which stay distinct for colour-blind readers.
_COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#555555"]
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "text.parse_math": False,
    "savefig.dpi": 300,
}
_DOUBTED: Any = {"hatch": "/////", "edgecolor": "white", "linewidth": 0}
_PANELS = {
    "status": "Status (% of characters)",
    "gender": "Gender (% of humans)",
    "identity": "Identity (% of humans)",
    "age": "Age (% of humans)",
    "emotion_dreamer": "The dreamer's emotions",
    "emotion_others": "Others' emotions",
}


def check_plottable(study: Study) -> None:
    if len(study.summaries) > len(_COLOURS):
        raise DreamcoderError(
            f"A figure can show {len(_COLOURS)} groups, and there are {len(study.summaries)}. "
            "Choose some with --series or --where, or pool them with --by."
        )
    if not study.references:
        raise DreamcoderError("An h-profile needs a comparison: the norms, or another group.")


def _offset(index: int, groups: int) -> tuple[float, float]:
    """Where a group's bar lies within its row, and how thick it is."""
    thickness = 0.75 / groups
    return (index - (groups - 1) / 2) * thickness, thickness


def _finish(figure: Figure, shown: list[tuple[int, Summary]], path: Path) -> None:
    handles = [Patch(color=_COLOURS[colour]) for colour, _ in shown]
    labels = [
        f"{printable(s.group.name)[:40]} ({plural(len(s.group.members), 'dream')})"
        for _, s in shown
    ]
    figure.legend(
        handles, labels, loc="outside upper center", ncols=min(len(shown), 3), frameon=False
    )
    with atomically(path) as draft:
        figure.savefig(draft)


def plot_profile(study: Study, path: Path) -> None:
    """A panel for each reference: a bar for each indicator's h, with its resampled interval."""
    shown = [(colour, s) for colour, s in enumerate(study.summaries) if s.comparisons]
    measures = [
        m
        for m in study.indicators
        if any(
            c[m.key].h is not None for _, s in shown for c in s.comparisons.values() if m.key in c
        )
    ]
    with matplotlib.rc_context(_STYLE):
        height = 1.3 + len(measures) * (0.2 + 0.07 * len(shown))
        figure = Figure((7, height), layout="constrained")
        panels = figure.subplots(1, len(study.references), sharex=True, sharey=True, squeeze=False)
        for axes, name in zip(panels[0], study.references, strict=True):
            here = [(colour, s) for colour, s in shown if name in s.comparisons]
            for index, (colour, summary) in enumerate(here):
                offset, thickness = _offset(index, len(here))
                for row, measure in enumerate(measures):
                    result = summary.comparisons[name].get(measure.key)
                    if result is None or result.h is None:
                        axes.text(0, row + offset, " n/a", va="center", size=6, color="0.4")
                        continue
                    look = _DOUBTED if summary.doubted(name, measure.key) else {}
                    axes.barh(row + offset, result.h, thickness, color=_COLOURS[colour], **look)
                    if result.low is not None:
                        axes.hlines(row + offset, result.low, result.high, "black", linewidth=0.8)
            axes.axvline(0, color="black", linewidth=0.8)
            axes.grid(axis="x", color="0.9")
            axes.set(axisbelow=True, title=f"Against {printable(study.reference_label(name))[:40]}")
            axes.set_xlabel("Cohen's h, with 95% interval")
            axes.tick_params(axis="y", length=0)
        reach = max(map(abs, axes.get_xlim()))
        axes.set(xlim=(-reach, reach), ylim=(len(measures) - 0.4, -0.6))
        axes.set_yticks(range(len(measures)), [measure.label for measure in measures])
        if any(s.doubted(name, m.key) for _, s in shown for name in s.verdicts for m in measures):
            figure.supxlabel("Hatched: the model's own error could explain it.", size=8)
        _finish(figure, shown, path)


def plot_distributions(study: Study, path: Path) -> None:
    """The frequencies of each class, as in the paper's Figures 2 and 3."""
    shown = list(enumerate(study.summaries))
    layout: Any = [["status", "identity"], ["gender", "identity"], ["age", "identity"]]
    with matplotlib.rc_context(_STYLE):
        figure = Figure((7, 6.5 + 0.6 * len(shown)), layout="constrained")
        panels = figure.subplot_mosaic(
            [*layout, ["emotion_dreamer", "emotion_others"]], height_ratios=[8, 4, 4, 5]
        )
        for name, axes in panels.items():
            measures = [
                m
                for m in FREQUENCIES
                if m.key.startswith(f"{name}:") and any(s.values[m.key] for _, s in shown)
            ]
            for colour, summary in shown:
                offset, thickness = _offset(colour, len(shown))
                for row, measure in enumerate(measures):
                    if (found := summary.values[measure.key]) and found.value is not None:
                        axes.barh(row + offset, found.value, thickness, color=_COLOURS[colour])
                    else:
                        axes.text(0, row + offset, " n/a", va="center", size=6, color="0.4")
            axes.set_yticks(range(len(measures)), [measure.label for measure in measures])
            axes.set(ylim=(max(len(measures), 1) - 0.4, -0.6), xlim=(0, None), axisbelow=True)
            axes.set_title(_PANELS[name] + ("" if measures else ": not coded"), loc="left")
            axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            axes.grid(axis="x", color="0.9")
            axes.tick_params(axis="y", length=0)
        _finish(figure, shown, path)
