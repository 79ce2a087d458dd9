"""Whether a weak model finds some series harder than others, under the paper's conditions.

With each series left out in turn, a ridge regression on TF-IDF words predicts how many of each
merged code a dream has. The dream gets as many codes as are predicted in all, the likeliest first.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dreamcoder.evaluation.matching import make_pairs
from dreamcoder.evaluation.scores import rates, symbols
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.statistics.comparison import Floats
from dreamcoder.study.usable_rows import human_coded


def counted(rows: Sequence[Sequence[str]], fewest: int) -> Floats:
    """A column for each item that stands in `fewest` rows or more."""
    spread = Counter(item for row in rows for item in set(row))
    items = sorted(item for item, count in spread.items() if count >= fewest)
    return np.array([[seen[item] for item in items] for seen in map(Counter, rows)], dtype=float)


def likeness(texts: Sequence[str]) -> Floats:
    words = np.log1p(counted([re.findall(r"\w+", text.lower()) for text in texts], 3))
    words *= np.log(len(words) / (words > 0).sum(0))
    words /= np.linalg.norm(words, axis=1).mean()
    return words @ words.T


def whole_counts(expected: Floats) -> Floats:
    counts = np.zeros_like(expected)
    for _ in range(round(expected.sum())):
        counts[(expected - counts).argmax()] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    rows = read_coded([parser.parse_args().gold], ReadOptions(paper_conditions=True))
    rows = human_coded(rows, paper=True)
    kernel = likeness([row.dream.text for row in rows])
    series = np.array([row.dream.series for row in rows])
    names = sorted(set(series))

    print("| F1 |", " | ".join([*names, "mean"]), "|")
    print("| --- " * (len(names) + 2) + "|")
    for metric in ("character", "emotion"):
        sides = (symbols(pair, metric, "merged") for pair in make_pairs(rows, rows))
        gold = counted([both[0] for both in sides if both], 1)
        scores = []
        for name in names:
            test, train = series == name, series != name
            usual = gold[train].mean(0)
            ridge = kernel[train][:, train] + np.eye(train.sum())
            expected = kernel[test][:, train] @ np.linalg.solve(ridge, gold[train] - usual) + usual
            found = np.array([*map(whole_counts, expected)])
            tallies = np.stack([np.minimum(found, gold[test]), found, gold[test]], 1).sum(2)
            scores.append([rates(t)[:, 2].mean() for t in (tallies.sum(0, keepdims=True), tallies)])
        for averaging, each in zip(("pooled", "per dream"), np.array(scores).T, strict=True):
            cells = [f"{value:.1f}" for value in (*each, each.mean())]
            print(f"| {metric}, {averaging} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
