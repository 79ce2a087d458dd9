"""Sets a tagger's thresholds and biases, in its manifest.

    python research/thresholds.py GOLD SERIES MODEL

They are moved, round by round, until the model gives each category and each choice in SERIES about
as often as the human coders do. A rare choice's count is mostly chance, so for such a choice the
aim is nearer to the count that the model's own probabilities expect.
"""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from dreamcoder.coders.coder import Setup
from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tagger.coder import Marked, TaggerCoder
from dreamcoder.coders.tagger.decoding import Decoder
from dreamcoder.coders.tagger.layout import LENGTH, Layout
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import CodedDream, Coding
from dreamcoder.scheme.codes import NO_SETTING

#: Where the coders' count and the expected one add up to this, they weigh the same.
RARE = 20
#: What a round keeps of each bias, so that one which changes little stays small.
DECAY, ROUNDS = 0.96, 14
FOR_REVIEW = 0.2


def counts(layout: Layout, codings: Sequence[Coding]) -> Counter[str]:
    """How often each category occurs, and each choice of its classes."""
    found: Counter[str] = Counter()
    for name in layout.categories:
        for code in (c for coding in codings for c in coding.codes.get(name, ())):
            if code.symbol != NO_SETTING:
                own = layout.choices(name, code.symbol).items()
                found.update([name, *(" ".join((name, *choice)) for choice in own)])
    return found


def aims(layout: Layout, human: Counter[str], marked: Marked) -> dict[str, float]:
    """How often each choice should be given. Signs feed no count, so they are left alone."""
    found: dict[str, float] = {}
    for name, classes in layout.slices.items():
        own = [m.probability * m.shares for _, marks in marked for m in marks if m.category == name]
        for group in sorted(classes.keys() - {LENGTH, "sign"}):
            keys = [" ".join(output) for output in layout.outputs[classes[group]]]
            coded, expected = np.array([human[k] for k in keys]), np.sum(own, 0)[classes[group]]
            expected *= coded.sum() / expected.sum()
            aim = coded + (expected - coded) * RARE / (coded + expected + RARE)
            found |= dict(zip(keys, aim, strict=True))
    return found


def tuned(model: Manifest, layout: Layout, rows: Sequence[CodedDream], marked: Marked) -> Manifest:
    def code(settings: Manifest) -> list[Coding]:
        decoder, pairs = Decoder(layout, settings), zip(rows, marked, strict=True)
        return [decoder.read(row.dream.text, *own).coding for row, own in pairs]

    def lack(wanted: float, given: float) -> float:
        return math.log((wanted + RARE / 2) / (given + RARE / 2))

    human = counts(layout, [row.coding for row in rows if row.coding])
    wanted = aims(layout, human, marked)
    thresholds, biases = dict.fromkeys(layout.categories, 0.4), dict.fromkeys(wanted, 0.0)
    for _ in range(ROUNDS):
        given = counts(layout, code(replace(model, thresholds=thresholds, class_biases=biases)))
        for name, value in thresholds.items():
            thresholds[name] = expit(logit(value) - 2 * lack(human[name], given[name]))
        for key, value in biases.items():
            name = key.split()[0]
            biases[key] = DECAY * (
                value + lack(wanted[key] * given[name] / human[name], given[key])
            )
    # The whole of the characters' biases costs a point of F1, and half of them nothing.
    biases = {key: bias / 2 if "characters" in key else bias for key, bias in biases.items()}
    model = replace(
        model,
        thresholds={name: round(float(value), 2) for name, value in thresholds.items()},
        class_biases={key: round(bias, 1) for key, bias in biases.items() if abs(bias) >= 0.15},
    )
    ratings = [coding.confidence or 0 for coding in code(model)]
    return replace(model, review_below=round(float(np.quantile(ratings, FOR_REVIEW)), 3))


def main() -> None:
    rows = read_coded([Path(sys.argv[1])], ReadOptions())
    rows = [row for row in rows if row.dream.series == sys.argv[2] and row.coding]
    folder = ModelFolder.open(sys.argv[3])
    coder = TaggerCoder(Setup(folder, "ctranslate2", "auto"))
    marked = [own for _, (own,) in sorted(coder.marks([[row.dream] for row in rows]))]
    model = replace(folder.manifest, by_count=True)
    tuned(model, coder.heads.layout, rows, marked).write(folder.path)


if __name__ == "__main__":
    main()
