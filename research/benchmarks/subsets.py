"""Writes Emma's dreams from DreamBank's XML as two tables of codes alone, to train and to test.

    python research/benchmarks/subsets.py coded_dreams.xml FOLDER

The tables hold DreamBank's reports, so keep FOLDER out of the repository.
"""

import random
import sys
from pathlib import Path

from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.writing import save_coded_table
from dreamcoder.study.usable_rows import human_coded


def main() -> None:
    source, folder = map(Path, sys.argv[1:3])
    folder.mkdir(parents=True, exist_ok=True)
    rows = human_coded(read_coded([source], ReadOptions()))
    random.Random(0).shuffle(rows)
    emma = [row for row in rows if row.dream.series == "emma"]
    save_coded_table(folder / "emma-train.csv", emma[:150])
    save_coded_table(folder / "emma-test.csv", emma[150:])


if __name__ == "__main__":
    main()
