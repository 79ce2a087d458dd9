"""Makes the norms' two tables from DreamBank's XML.

    python research/norms.py coded_dreams.xml FOLDER

`norms.csv` has each indicator's counts, with the standard error of leaving out each dreamer in
turn. `norm_lengths.csv` has, for bands of ten words, the reports and the figures per dream.

The shipped `norms.csv` counts all 500 men's and 491 women's dreams, and has its errors from
resampling the dreamers. The XML that is to be had lacks some of them, so replace that table in
dreamcoder/statistics/ only from a file that has them all.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.statistics.measures import INDICATORS
from dreamcoder.study.choice import Choice
from dreamcoder.study.study import analyse
from dreamcoder.study.summary import Summary

BAND = 10
PER_DREAM = [measure for measure in INDICATORS if measure.is_per_dream]


def indicators(summary: Summary) -> Iterator[list[object]]:
    for measure in INDICATORS:
        if estimate := summary.values.get(measure.key):
            yield [summary.group.name, measure.key, *estimate.counts, f"{estimate.error or 0:.4f}"]


def bands(summary: Summary) -> Iterator[list[object]]:
    """A dream whose text is not at hand is in none."""
    words, found = summary.dreams.words, summary.dreams.counts.of(PER_DREAM).numerators
    for band in np.unique(words[words > 0] // BAND):
        held = (words > 0) & (words // BAND == band)
        yield [summary.group.name, f"{words[held].mean():.1f}", held.sum(), *found[held].sum(0)]


def write(xml: Path, folder: Path) -> None:
    choice = Choice(series=["norms-m", "norms-f"], norms="none")
    summaries = analyse(read_coded([xml], ReadOptions()), choice).summaries
    summaries.sort(key=lambda summary: choice.series.index(summary.group.name))
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows, columns in (
        ("norms.csv", indicators, ["indicator", "numerator", "denominator", "standard_error"]),
        ("norm_lengths.csv", bands, ["words", "dreams", *(m.key for m in PER_DREAM)]),
    ):
        table = [row for summary in summaries for row in rows(summary)]
        pd.DataFrame(table, columns=["series", *columns]).to_csv(folder / name, index=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xml", type=Path)
    parser.add_argument("folder", type=Path)
    write(**vars(parser.parse_args()))
