"""The "male" and the "female" norms, from the tables that `research/norms.py` makes."""

import csv
from functools import cache
from pathlib import Path

import numpy as np

from dreamcoder.statistics.comparison import Estimate, Floats

#: The length in words of the norms' reports, and how many dreamers gave those of each sex.
SHORTEST, LONGEST, DREAMERS = 50, 300, 100


def _columns(name: str, sex: str) -> dict[str, list[str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row.pop("series") == f"norms-{sex[0]}"]
    return {column: [row[column] for row in rows] for column in rows[0]}


@cache
def norms(sex: str) -> dict[str, Estimate]:
    """The indicators, and each class's share of its category."""
    return {
        key: Estimate(int(part), int(whole), float(error), DREAMERS - 1)
        for table in ("norms.csv", "norm_frequencies.csv")
        for key, part, whole, error in zip(*_columns(table, sex).values(), strict=True)
    }


@cache
def norm_lengths(sex: str) -> dict[str, Floats]:
    """For each band of length: the mean `words`, the `dreams`, and each indicator's numerator."""
    return {name: np.array(own, float) for name, own in _columns("norm_lengths.csv", sex).items()}


def weighted_norm(sex: str, key: str, weights: Floats) -> Estimate:
    """The bands lack a sixth of the norms' reports, so they only say by how much a norm moves."""
    bands, norm = norm_lengths(sex), norms(sex)[key]
    size = float(weights @ bands["dreams"])
    moved = weights @ bands[key] / size / (bands[key].sum() / bands["dreams"].sum())
    value = min(float(moved) * norm.numerator / norm.denominator, 1)
    variance = value * (1 - value) / size
    plain = norm.numerator * (norm.denominator - norm.numerator) / norm.denominator**3
    return Estimate(value * size, size, (norm.error or 0) * (variance / plain) ** 0.5, norm.freedom)
