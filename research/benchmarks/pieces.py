"""What coding in pieces costs: reports that fit whole are forced through a 128-token window.

    python research/benchmarks/pieces.py GOLD PREDICTIONS MODEL

PREDICTIONS are MODEL's codes for the whole reports, as a protocol saves them.
"""

import sys
from pathlib import Path

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.evaluation.matching import make_pair, partners
from dreamcoder.evaluation.scores import score
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded


def main() -> None:
    gold, guesses = (read_coded([Path(p)], ReadOptions()) for p in sys.argv[1:3])
    found, _ = partners(gold, gold, guesses)
    whole = {place: row for place, row in found.items() if "pieces" not in row.status.reason}
    coder = load_coder(ModelFolder.open(sys.argv[3]).adjusted(window=128))
    cut = dict(zip(whole, code_dreams(coder, [gold[place].dream for place in whole]), strict=True))
    places = [place for place, row in cut.items() if "pieces" in row.status.reason]
    print(f"{len(places)} of {len(whole)} reports were cut.")
    for name, rows in ("whole", whole), ("in pieces", cut):
        scores = score([make_pair(gold[p], rows[p]) for p in places], "merged", 0).scores
        for metric in "character", "emotion":
            f1, predicted, human = (s := scores[metric]).f1, s.predicted or 0, s.gold or 0
            rates = f"{predicted / len(places):.2f} a dream (human {human / len(places):.2f})"
            print(f"{name}, {metric}: F1 {f1:.1f}, {rates}")


if __name__ == "__main__":
    main()
