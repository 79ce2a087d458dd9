"""Makes the norms' tables from DreamBank's XML.

    python research/norms.py coded_dreams.xml FOLDER

`norms.csv` has each indicator's counts, with the standard error of leaving out each dreamer in
turn, and `norm_frequencies.csv` the same for each class's share of its category.
`norm_lengths.csv` has, for bands of ten words, the reports and the figures per dream.

The first two are shipped as counted from all 500 men's and 491 women's dreams, with their errors
from resampling the dreamers. The XML that is to be had lacks some of those, so replace them in
dreamcoder/statistics/ only from a file that has them all.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.statistics.measures import FREQUENCIES, INDICATORS, Measure
from dreamcoder.study.choice import Choice
from dreamcoder.study.study import analyse
from dreamcoder.study.summary import Summary

BAND = 10
PER_DREAM = [measure for measure in INDICATORS if measure.is_per_dream]
SECTIONS = "emotion aggression friendliness sexuality misfortune body_part activity object modifier"
CLASSES = [measure for measure in FREQUENCIES if measure.section in SECTIONS.split()]
COUNTS = ["indicator", "numerator", "denominator", "standard_error"]


def counts(measures: list[Measure], summary: Summary) -> Iterator[list[object]]:
    for measure in measures:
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
        ("norms.csv", partial(counts, INDICATORS), COUNTS),
        ("norm_frequencies.csv", partial(counts, CLASSES), COUNTS),
        ("norm_lengths.csv", bands, ["words", "dreams", *(m.key for m in PER_DREAM)]),
    ):
        table = [row for summary in summaries for row in rows(summary)]
        pd.DataFrame(table, columns=["series", *columns]).to_csv(folder / name, index=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xml", type=Path)
    parser.add_argument("folder", type=Path)
    write(**vars(parser.parse_args()))
