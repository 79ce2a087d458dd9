"""Counts the norms in bands of length, as `stats` needs them to compare at like length.

python research/benchmarks/norm_lengths.py coded_dreams.xml > dreamcoder/statistics/norm_lengths.csv
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.statistics.counts import count
from dreamcoder.statistics.measures import INDICATORS
from dreamcoder.text.letters import count_words

BAND = 10


def lines(path: Path) -> Iterator[str]:
    measures = [measure for measure in INDICATORS if measure.is_per_dream]
    rows = [row for row in read_coded([path], ReadOptions()) if row.dream.text]
    yield ",".join(["series", "words", "dreams", *(measure.key for measure in measures)])
    for series in "norms-m", "norms-f":
        own = [(r.dream, r.coding) for r in rows if r.coding and r.dream.series == series]
        words = np.array([count_words(dream.text) for dream, _ in own])
        found = count([coding for _, coding in own]).of(measures).numerators
        for band in np.unique(words // BAND):
            held = words // BAND == band
            cells = series, f"{words[held].mean():.1f}", held.sum(), *found[held].sum(axis=0)
            yield ",".join(map(str, cells))


if __name__ == "__main__":
    print(*lines(Path(sys.argv[1])), sep="\n")
