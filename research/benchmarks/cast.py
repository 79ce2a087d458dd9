"""How near family and friends percent come to the human coders', with no edit by a person.

    python research/benchmarks/cast.py GOLD PREDICTIONS... [--series emma b-baseline]

PREDICTIONS are a model's codes for series that it wasn't trained on. Only the last row of each
series sees GOLD: it stands for a user who answers for the names that `stats` asks about.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dreamcoder.cast.applying import apply_cast
from dreamcoder.cast.cast_list import name_key
from dreamcoder.cast.proposal import find_names
from dreamcoder.cast.who_is_who import WhoIsWho
from dreamcoder.evaluation.indicators import compare_indicators
from dreamcoder.evaluation.matching import make_pairs, partners
from dreamcoder.evaluation.scores import score
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import CodedDream, Coding
from dreamcoder.statistics.counts import count
from dreamcoder.statistics.measures import PLACE
from dreamcoder.study.usable_rows import human_coded

KEYS = ("family", "friends")


def show(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def percent(codings: Sequence[Coding], key: str) -> str:
    counts, place = count(codings), PLACE[key]
    return f"{counts.numerators[:, place].sum() / counts.denominators[:, place].sum():.1%}"


def compare(label: str, gold: list[CodedDream], rows: list[CodedDream], stated: bool) -> list[str]:
    """Shows a row of the table, and gives the names that `stats` would ask about."""
    who = WhoIsWho(rows, stated=stated)
    counted = [replace(row, coding=own) for row, own in zip(rows, who.codings, strict=True)]
    pairs = make_pairs(gold, counted)
    indicators = compare_indicators(pairs, 0).indicators
    doubt = who.doubt(range(len(rows))) if stated else None
    cells = [f"{score(pairs, 'merged', 0).scores['character_full'].f1:.1f}"]
    for key in KEYS:
        ends = "{:.1%} to {:.1%}".format(*doubt.ranges[key]) if doubt else ""
        cells += [percent(who.codings, key), f"{indicators[key].h:+.2f}", ends]
    show(gold[0].dream.series, label, *cells)
    return doubt.names if doubt else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("predictions", type=Path, nargs="+")
    parser.add_argument("--series", nargs="+", default=["emma", "b-baseline"])
    given = parser.parse_args()
    gold = human_coded(read_coded([given.gold], ReadOptions()))
    guesses = read_coded(given.predictions, ReadOptions())

    header = ["series", "codes", "character F1, full codes"]
    header += [cell for key in KEYS for cell in (key, "h", "range")]
    show(*header)
    show(*["---"] * len(header))
    for series in given.series:
        own = [row for row in gold if row.dream.series == series]
        found, _ = partners(own, own, guesses)
        own, rows = [own[index] for index in found], list(found.values())
        truth = [row.coding for row in own if row.coding]
        show(series, "human", "", *(cell for k in KEYS for cell in (percent(truth, k), "", "")))
        compare("the model's", own, rows, stated=False)
        asked = compare("with what the reports state", own, rows, stated=True)
        coded: dict[str, Counter[str]] = {name_key(n.written): n.codes for n in find_names(own)}
        known = [name for name in asked if name_key(name) in coded]
        cast = {(series, name): coded[name_key(name)].most_common(1)[0][0] for name in known}
        compare(f"and {len(cast)} names answered", own, apply_cast(rows, cast), stated=True)


if __name__ == "__main__":
    main()
