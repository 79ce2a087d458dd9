"""The pace and the memory of a long run: `python research/benchmarks/corpus.py REPORTS [N]`.

The table's reports, or its N shortest, are repeated to make 1,300 and 13,000. Each repeat is coded
anew. Run it on an idle Linux machine, with the model already converted.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import measure

from dreamcoder.text.letters import count_words


def main() -> None:
    table = pd.read_csv(sys.argv[1], dtype=str)
    table["words"] = table["text"].map(count_words)
    table = table.nsmallest(int(sys.argv[2]), "words") if len(sys.argv) > 2 else table[:1300]
    small = table.iloc[np.arange(1300) % len(table)]
    print(f"{small['words'].mean():.0f} words a report")
    with tempfile.TemporaryDirectory() as folder:
        for corpus in small, pd.concat([small] * 10):
            path = Path(folder) / f"{len(corpus)}.csv"
            corpus[["series", "text"]].to_csv(path, index=False)
            command = "annotate", path, "-o", path.with_suffix(".xlsx")
            seconds = measure(f"annotate, {len(corpus):,} reports", *command)
            print(f"{len(corpus) / seconds:.1f} reports a second")


if __name__ == "__main__":
    main()
