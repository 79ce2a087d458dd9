"""Writes the parts of DreamBank's XML that docs/results.md uses, as tables of codes alone.

    python benchmarks/subsets.py coded_dreams.xml FOLDER

The tables hold DreamBank's reports, so keep FOLDER out of the repository.
"""

import random
import sys
from pathlib import Path

from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.writing import save_coded_table
from dreamcoder.selection import human_coded


def main() -> None:
    source, folder = map(Path, sys.argv[1:3])
    folder.mkdir(parents=True, exist_ok=True)
    rows = human_coded(read_coded([source], ReadOptions(), print), print)
    random.Random(0).shuffle(rows)
    emma, *others = (
        [row for row in rows if row.dream.series == name] for name in ("emma", "norms-f", "norms-m")
    )
    save_coded_table(folder / "emma-train.csv", emma[:150])
    save_coded_table(folder / "emma-test.csv", emma[150:])
    few = [row for series in (emma, *others) for row in series[:5]]
    save_coded_table(folder / "small.csv", few)


if __name__ == "__main__":
    main()
