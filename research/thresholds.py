"""Finds a tagger's settings for coding, and prints them for its recipe.

    python research/thresholds.py GOLD SERIES MODEL

MODEL must not have been trained on SERIES. Thresholds and biases are moved, round by round, until
the model gives each category and each choice about as often as the human coders do.
"""

import math
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit, logit

from dreamcoder.coders.coder import Setup
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tagger.coder import TaggerCoder
from dreamcoder.coders.tagger.decoding import Decoder
from dreamcoder.coders.tagger.layout import Layout
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import Coding
from dreamcoder.scheme.codes import NO_SETTING

#: Added to both counts of a choice, so that a rare one gets little bias.
PRIOR_COUNT = 10
#: What a round keeps of each bias, so that one which changes little stays small.
DECAY, ROUNDS = 0.93, 16
FOR_REVIEW = 0.2


def choices(layout: Layout, codings: Sequence[Coding]) -> Counter[str]:
    """How often each category occurs, and each choice of its classes."""
    found: Counter[str] = Counter()
    for name in layout.categories:
        for code in (c for coding in codings for c in coding.codes.get(name, ())):
            if code.symbol != NO_SETTING:
                own = layout.choices(name, code.symbol).items()
                found.update([name, *(" ".join((name, *choice)) for choice in own)])
    return found


def tune(layout: Layout, gold: Sequence[Coding], code: Callable[..., list[Coding]]) -> None:
    human = choices(layout, gold)
    thresholds = dict.fromkeys(layout.categories, 0.4)
    biases = dict.fromkeys((" ".join(o) for o in layout.outputs if o[1] != "length"), 0.0)
    for _ in range(ROUNDS):
        model = choices(layout, code(thresholds=thresholds, class_biases=biases))
        lack = {k: math.log((human[k] + PRIOR_COUNT) / (model[k] + PRIOR_COUNT)) for k in human}
        for name, value in thresholds.items():
            thresholds[name] = round(float(expit(logit(value) - 2 * lack[name])), 3)
        for key, value in biases.items():
            biases[key] = DECAY * (value + lack.get(key, 0) - lack[key.split()[0]] * (key in lack))
    thresholds = {name: round(value, 2) for name, value in thresholds.items()}
    biases = {key: round(bias, 1) for key, bias in biases.items() if abs(bias) >= 0.15}
    ratings = [c.confidence or 0 for c in code(thresholds=thresholds, class_biases=biases)]
    print(f"review_below = {np.quantile(ratings, FOR_REVIEW):.3f}")
    for title, table in ("thresholds", thresholds), ("class_biases", biases):
        print(f"\n[stage-two.{title}]", *(f'"{k}" = {v}' for k, v in table.items()), sep="\n")


def main() -> None:
    rows = read_coded([Path(sys.argv[1])], ReadOptions())
    rows = [row for row in rows if row.dream.series == sys.argv[2] and row.coding]
    model = ModelFolder.open(sys.argv[3]).adjusted(class_biases={})
    coder = TaggerCoder(Setup(model, "ctranslate2", "auto"))
    marked = dict(coder.marks([[row.dream] for row in rows]))

    def code(**settings: Any) -> list[Coding]:
        decoder = Decoder(coder.heads.layout, replace(model.manifest, **settings))
        return [decoder.read(row.dream.text, *marked[i][0]).coding for i, row in enumerate(rows)]

    tune(coder.heads.layout, [row.coding for row in rows if row.coding], code)


if __name__ == "__main__":
    main()
