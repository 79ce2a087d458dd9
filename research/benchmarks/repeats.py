"""How much of a model's error lies in how often it gives a code, and how much in which codes.

Prints the merged scheme's F1 as `evaluate` counts it, and with each code counted once a dream.
"""

import argparse
from pathlib import Path

import numpy as np

from dreamcoder.evaluation.matching import make_pairs, partners
from dreamcoder.evaluation.scores import PAPER_METRICS, rates, symbols, tallies
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.study.usable_rows import human_coded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("predictions", type=Path)
    given = parser.parse_args()
    gold = human_coded(read_coded([given.gold], ReadOptions(paper_conditions=True)))
    guesses = read_coded([given.predictions], ReadOptions(paper_conditions=True))
    found, _ = partners(gold, gold, guesses)
    pairs = make_pairs([gold[index] for index in found], list(found.values()))

    print(f"| F1, {len(pairs)} dreams | pooled | per dream | once, pooled | once, per dream |")
    print("| --- " * 5 + "|")
    for metric in PAPER_METRICS:
        sides = [both for pair in pairs if (both := symbols(pair, metric, "merged"))]
        sets = [(set(ours), set(theirs)) for ours, theirs in sides]
        once = np.array([(len(a & b), len(b), len(a)) for a, b in sets], dtype=np.float64)
        cells = [
            f"{rates(rows)[:, 2].mean():.1f}"
            for counts in (tallies(pairs, metric, "merged"), once)
            for rows in (counts.sum(0, keepdims=True), counts)
        ]
        print("|", " | ".join([metric, *cells]), "|")


if __name__ == "__main__":
    main()
