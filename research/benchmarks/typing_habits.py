"""What other ways of typing cost: real reports are coded as they are, and retyped.

    python research/benchmarks/typing_habits.py GOLD SERIES MODEL [N]

With N, only the first N reports of SERIES are coded.
"""

import random
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.evaluation.matching import make_pair
from dreamcoder.evaluation.scores import score
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded

METRICS = "character emotion aggression friendliness misfortune settings".split()


def emphatic(text: str) -> str:
    """A word in five in capitals or between stars, and exclamations with an emoji."""
    rng = random.Random(0)
    ways: list[Callable[[str], str]] = [str.upper, "*{}*".format, *[str] * 8]
    text = re.sub(r"[A-Za-z]{3,}", lambda word: rng.choice(ways)(word[0]), text)
    return re.sub(r"\.(?= |$)", lambda _: rng.choice([".", "!!", "! \U0001f631"]), text)


HABITS: dict[str, Callable[[str], str]] = {
    "as typed": str,
    "in capitals": str.upper,
    "with emphasis and emoji": emphatic,
    "in lower case, with no punctuation": lambda text: re.sub(r'[.,;:!?"()]', "", text.lower()),
}


def main() -> None:
    rows = read_coded([Path(sys.argv[1])], ReadOptions())
    rows = [row for row in rows if row.dream.series == sys.argv[2]]
    rows = rows[: int(sys.argv[4])] if sys.argv[4:] else rows
    coder = load_coder(ModelFolder.open(sys.argv[3]))
    print("| F1", *METRICS, sep=" | ")
    for name, retyped in HABITS.items():
        coded = code_dreams(coder, [replace(r.dream, text=retyped(r.dream.text)) for r in rows])
        scores = score(list(map(make_pair, rows, coded)), "merged", 0).scores
        print(f"| {name}", *(f"{scores[metric].f1:.1f}" for metric in METRICS), sep=" | ")


if __name__ == "__main__":
    main()
