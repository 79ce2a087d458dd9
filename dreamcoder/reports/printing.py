"""Statistics as journals print them."""

from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.comparison import Comparison, Finding
from dreamcoder.statistics.measures import Measure
from dreamcoder.study.summary import Summary

DASH = "\N{EN DASH}"
_CLASSES = {
    "status": "Status",
    "gender": "Gender",
    "identity": "Identity",
    "age": "Age",
    "kind": "Not human",
    "emotion_dreamer": "Dreamer's emotions",
    "emotion_others": "Others' emotions",
    "setting_familiarity": "Settings' familiarity",
}
_OVER_TIME = {
    Finding.HIGHER: "rises",
    Finding.LOWER: "falls",
    Finding.MAYBE_HIGHER: "maybe rises",
    Finding.MAYBE_LOWER: "maybe falls",
    Finding.NONE: "no clear change",
    Finding.NOT_COMPARED: "not tested",
}


def class_title(measure: Measure) -> str:
    """What a frequency is a share of."""
    return _CLASSES.get(measure.section) or CATEGORIES[measure.needs[0]].label.capitalize()


def change(result: Comparison) -> str:
    """A trend's finding."""
    return _OVER_TIME.get(result.finding, result.finding.value)


def shown(value: float | None, measure: Measure, unit: str = "%") -> str:
    """A share in percent, with a decimal where it is small; a rate as it is."""
    if value is None:
        return DASH
    if measure.is_rate:
        return f"{value:.2f}" if value < 20 else f"{value:.0f}"
    return f"{100 * value:.{int(0 < value < 0.0995 or 0.995 <= value < 0.9995)}f}{unit}"


def value_of(summary: Summary, measure: Measure) -> str:
    """A group's value, or the range that its unexplained names leave."""
    if ends := summary.range(measure.key):
        return f"{100 * ends[0]:.0f}{DASH}{ends[1]:.0%}"
    estimate = summary.values.get(measure.key)
    return shown(estimate.value if estimate else None, measure)


def effect(result: Comparison) -> str:
    """h or the ratio, with its interval."""
    if not result.has_effect:
        return ""
    size = times(result.ratio or 0) if result.h is None else signed(result.h)
    if result.low is None or result.high is None:
        return size
    ends = map(ratio if result.h is None else signed, (result.low, result.high))
    return f"{size} [{', '.join(ends).replace('+', '')}]"


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "\N{MINUS SIGN}") if round(value, 2) else "0.00"


def ratio(value: float) -> str:
    return f"{value:.2f}" if value < 100 else ">100"


def times(value: float) -> str:
    return f"\N{MULTIPLICATION SIGN}{ratio(value)}"


def p_value(value: float | None) -> str:
    if value is None:
        return "-"
    return "<.001" if value < 0.001 else f"{value:.3f}".removeprefix("0")
