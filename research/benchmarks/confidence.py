"""How well `confidence` finds the rows with an error.

    python research/benchmarks/confidence.py GOLD PREDICTIONS...

A row has an error if its characters or emotions differ from the human ones in the merged scheme.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from dreamcoder.evaluation.matching import make_pair, partners
from dreamcoder.evaluation.scores import tallies
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import REVIEW
from dreamcoder.text.letters import count_words


def main() -> None:
    paths = list(map(Path, sys.argv[1:]))
    gold, guesses = (read_coded(p, ReadOptions()) for p in (paths[:1], paths[1:]))
    found, _ = partners(gold, gold, guesses)
    pairs = [make_pair(gold[place], row) for place, row in found.items()]
    counts = tallies(pairs, "character", "merged") + tallies(pairs, "emotion", "merged")
    hits, predicted, human = counts.T
    errors = predicted + human - 2 * hits
    wrong = errors > 0
    confidence = np.array([pair.predicted.confidence or 0 for pair in pairs])
    words = np.array([count_words(pair.dream.text) for pair in pairs])

    print(f"{len(pairs)} rows, {wrong.mean():.0%} with an error")
    for name, doubt in ("confidence", -confidence), ("report length", words):
        wins = mannwhitneyu(doubt[wrong], doubt[~wrong]).statistic
        print(f"AUROC of {name}: {wins / (wrong.sum() * (~wrong).sum()):.3f}")
    fifth = confidence.argsort(kind="stable").argsort() < len(pairs) / 5
    flagged = np.array([row.state == REVIEW for row in found.values()])
    for name, low in ("The least sure fifth", fifth), ("For review", flagged):
        print(
            f"{name}: {low.mean():.0%} of rows, "
            f"{errors[low].sum() / errors.sum():.0%} of the wrong or missed codes; "
            f"{wrong[low].mean():.0%} of these rows have an error, "
            f"{wrong[~low].mean():.0%} of the rest"
        )


if __name__ == "__main__":
    main()
