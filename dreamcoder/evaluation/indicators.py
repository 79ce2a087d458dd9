"""The indicators as `stats` would give them from each side's codes, and how far they differ."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dreamcoder.analysis.comparison import Floats, resampled_sums
from dreamcoder.analysis.counts import count
from dreamcoder.analysis.measures import FURTHER, INDICATORS, PLACE, Measure
from dreamcoder.evaluation.matching import Pair

#: Under this denominator, chance alone moves h too far for it to say much of a coder.
LEAST_DENOMINATOR = 50


def _errors(sums: Floats, is_rate: bool) -> Floats:
    """Predicted against gold, for each row of gold's and then predicted's two sums.

    That is h, or for a rate the log of the ratio, in which a count of none is taken as a half.
    """
    tops, bottoms = sums[:, ::2], sums[:, 1::2]
    if is_rate:
        return np.diff(np.log(np.maximum(tops, 0.5) / bottoms))[:, 0]
    return np.diff(2 * np.arcsin(np.sqrt(tops / bottoms)))[:, 0]


def _entry(rows: Floats, is_rate: bool, seed: int) -> dict[str, Any]:
    sums = rows.sum(axis=0)
    gold, predicted = (float(sums[i] / sums[i + 1]) if sums[i + 1] else None for i in (0, 2))
    entry: dict[str, Any] = {"gold": gold, "predicted": predicted, "h": None, "h_interval": None}
    entry |= {"gold_denominator": int(sums[1]), "dreams": len(rows)}
    if is_rate:
        entry |= {"log_ratio": None, "log_ratio_interval": None}
    if gold is not None and predicted is not None and (gold or predicted or not is_rate):
        drawn = resampled_sums(rows, seed)
        errors = _errors(drawn[(drawn[:, 1::2] > 0).all(axis=1)], is_rate)
        name = "log_ratio" if is_rate else "h"
        entry[name] = float(_errors(sums[None], is_rate)[0])
        entry[f"{name}_interval"] = np.percentile(errors, [2.5, 97.5]).tolist()
    return entry


def error_of(entry: dict[str, Any]) -> tuple[float, float, float] | None:
    """An indicator's h or log of the ratio, with the ends of its interval."""
    name = "log_ratio" if "log_ratio" in entry else "h"
    return None if entry[name] is None else (entry[name], *entry[f"{name}_interval"])


def compare_indicators(pairs: Sequence[Pair], seed: int) -> dict[str, Any]:
    """Each indicator over the dreams that both sides coded for it, and the mean size of h.

    `further_measures` are the rates per dream and single emotions, which `stats` tests too.
    """
    sides = count([pair.gold for pair in pairs]), count([pair.predicted for pair in pairs])
    columns = [part for side in sides for part in (side.numerators, side.denominators)]
    both = sides[0].coded & sides[1].coded

    def compared(measure: Measure) -> dict[str, Any]:
        index = PLACE[measure.key]
        rows = np.stack([part[both[:, index], index] for part in columns], 1).astype(np.float64)
        return _entry(rows, measure.is_rate, seed)

    entries = {measure.key: compared(measure) for measure in INDICATORS}
    sizes = {
        key: abs(entry["h"])
        for key, entry in entries.items()
        if entry["h"] is not None and entry["gold_denominator"] >= LEAST_DENOMINATOR
    }
    mean = sum(sizes.values()) / len(sizes) if sizes else None
    return {
        "indicators": entries,
        "mean_abs_h": mean,
        "mean_abs_h_of": list(sizes),
        "further_measures": {m.key: compared(m) for m in FURTHER if both[:, PLACE[m.key]].any()},
    }
