"""What the proposed cast list gives, with no edit by a person.

    python research/benchmarks/cast.py GOLD PREDICTIONS... [--series emma b-baseline]

PREDICTIONS are a model's codes for series that it wasn't trained on. The list is the one that
`stats --names` writes from them, and it never sees GOLD.
"""

import argparse
from pathlib import Path

from dreamcoder.cast.applying import apply_cast
from dreamcoder.cast.proposal import frequent_names
from dreamcoder.evaluation.indicators import compare_indicators
from dreamcoder.evaluation.matching import make_pairs, partners
from dreamcoder.evaluation.scores import score
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.reports.workbook import NAMES_PER_SERIES
from dreamcoder.study.usable_rows import human_coded

INDICATORS = ("family", "friends", "familiarity", "male_female")
METRICS = {"character": "F1", "character_full": "F1, full codes"}


def show(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("predictions", type=Path, nargs="+")
    parser.add_argument("--series", nargs="+", default=["emma", "b-baseline"])
    given = parser.parse_args()
    gold = human_coded(read_coded([given.gold], ReadOptions()))
    guesses = read_coded(given.predictions, ReadOptions())

    header = ["series", "cast list", *METRICS.values(), *(f"{key} h" for key in INDICATORS)]
    show(*header)
    show(*["---"] * len(header))
    for series in given.series:
        own = [row for row in gold if row.dream.series == series]
        found, _ = partners(own, own, guesses)
        plain = list(found.values())
        names = frequent_names(plain, NAMES_PER_SERIES)
        cast = {(str(row[0]), str(row[1])): str(row[2]) for row in names}
        proposed = f"{len(names)} names, {sum(bool(row[-1]) for row in names)} settled"
        for label, rows in ("none", plain), (proposed, apply_cast(plain, cast)):
            pairs = make_pairs([own[index] for index in found], rows)
            scores = score(pairs, "merged", 0).scores
            indicators = compare_indicators(pairs, 0).indicators
            cells = [f"{scores[metric].f1:.1f}" for metric in METRICS]
            cells += [f"{indicators[key].h:+.2f}" for key in INDICATORS]
            show(series, label, *cells)


if __name__ == "__main__":
    main()
