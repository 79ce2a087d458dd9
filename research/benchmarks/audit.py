"""Does `stats --audit` work? Draws many samples, and sets each result beside the human coders'.

    python research/benchmarks/audit.py coded_dreams.xml left-out-predictions.jsonl

The interval that `stats` prints also covers the choice of dreams, so it should hold the value of
these very reports more often than 95%. The stricter `own` is the audit's part of it alone.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import CodedDream
from dreamcoder.statistics.comparison import Estimate, score_interval, value_interval
from dreamcoder.statistics.correction import Sampled
from dreamcoder.statistics.counts import Counts, count
from dreamcoder.statistics.estimation import Observed, estimates
from dreamcoder.statistics.measures import INDICATORS, PER_DREAM, PLACE
from dreamcoder.study.audit import HARD_TO_MISS

#: An indicator is common where what it counts, and what it doesn't, each occur this often a report.
COMMON = 0.1
IS_RATE = np.array([measure.is_rate for measure in INDICATORS])


def read(path: Path) -> dict[tuple[str, str], CodedDream]:
    rows = read_coded([path], ReadOptions())
    return {(row.dream.series, row.dream.id): row for row in rows if row.coding and not row.flaw}


def trial(
    human: Counts, model: Counts, owners: np.ndarray, size: int, draws: int, seed: int
) -> Iterator[dict[str, object]]:
    """A record for each indicator of one series."""
    reports, shown = len(owners), slice(len(INDICATORS))
    drawn = np.random.default_rng(seed).random((draws, reports)).argsort(axis=1)[:, :size]
    both = (human.coded & model.coded)[:, shown]
    filled = np.ones((draws, 1, len(INDICATORS)), bool)
    for rate in PER_DREAM:
        theirs, its = (side.numerators[drawn, PLACE[rate.key]].sum(1) for side in (human, model))
        needed = np.array([rate.needs[0] in measure.needs for measure in INDICATORS])
        filled &= ~(((theirs == 0) & (its >= HARD_TO_MISS))[:, None, None] & needed)
    top, bottom, its_top, its_bottom = (
        cells[:, shown] * both
        for side in (human, model)
        for cells in (side.numerators, side.denominators)
    )
    hand = Counts(top[drawn], bottom[drawn], both[drawn] & filled)
    counts = Counts(its_top, its_bottom, both)
    hands = map(Counts, hand.numerators, hand.denominators, hand.coded)
    samples = (Sampled(rows, own, [1] * size) for rows, own in zip(drawn, hands, strict=True))
    found = [estimates(Observed(counts, owners, owners, own), list(IS_RATE)) for own in samples]

    def each(figure: Callable[..., object], table: list[list[Estimate]] = found) -> np.ndarray:
        """A row for each draw and a column for each indicator; None becomes NaN."""
        return np.array([list(map(figure, row, IS_RATE)) for row in table], float)

    def audits(name: str) -> np.ndarray:
        return each(lambda estimate, _: getattr(estimate.correction, name, None))

    truth, value = top.sum(0) / bottom.sum(0), each(lambda estimate, _: estimate.value)
    usable, (low, high) = audits("rows") > 0, each(value_interval).transpose(2, 0, 1)
    own = audits("dispersion"), audits("freedom")
    own_low, own_high = score_interval(value, [(0, 1), own], IS_RATE)

    # The sample alone is given the benefit of the doubt: its dreams count as independent.
    total, units = hand.denominators.sum(1), (hand.denominators > 0).sum(1)
    alone = hand.numerators.sum(1) / total
    squares = ((hand.numerators - alone[:, None] * hand.denominators) ** 2).sum(1)
    error = np.sqrt(squares * units / (units - 1)) / total
    sums = zip(hand.numerators.sum(1), total, error, units - 1, strict=True)
    plain = [list(map(Estimate, *row)) for row in sums]
    alone_low, alone_high = each(value_interval, plain).transpose(2, 0, 1)

    def off(share: np.ndarray) -> np.ndarray:
        """h against the human coders, or for a rate the log of the ratio."""
        h = 2 * (np.arcsin(np.sqrt(share)) - np.arcsin(np.sqrt(truth)))
        return np.asarray(np.where(IS_RATE, np.log(share / truth), h))

    def mean(cells: np.ndarray) -> np.ndarray:
        kept = usable & (units > 1)
        return np.asarray(np.where(kept, cells, 0).sum(0) / kept.sum(0))

    rarer = np.minimum(top.sum(0), np.where(IS_RATE, np.inf, bottom.sum(0) - top.sum(0)))
    columns = {
        "kind": np.where(rarer >= COMMON * reports, "common", "rare"),
        "corrected": 100 * usable.mean(0),
        "coverage": 100 * mean((low <= truth) & (truth <= high)),
        "own": 100 * mean((own_low <= truth) & (truth <= own_high)),
        "width": mean(high - low) / mean(alone_high - alone_low),
        "worth": mean(audits("worth")),
        "h before": off(its_top.sum(0) / its_bottom.sum(0)),
        "h after": off(mean(value)),
    }
    for i in np.flatnonzero(bottom.sum(0)):
        yield {"size": size, "indicator": INDICATORS[i].key} | {n: c[i] for n, c in columns.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("human", type=Path)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 100])
    parser.add_argument("--draws", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--csv", type=Path, help="write every series and indicator here too")
    given = parser.parse_args()
    human, model = read(given.human), read(given.predictions)
    records = []
    for series in dict.fromkeys(name for name, _ in model):
        keys = [key for key in human if key[0] == series and key in model]
        sides = [count([c for key in keys if (c := side[key].coding)]) for side in (human, model)]
        names = [human[key].dream.dreamer or key[1] for key in keys]
        owners = np.unique(names, return_inverse=True)[1]
        for size in (size for size in given.sizes if size < len(keys)):
            with np.errstate(all="ignore"):
                found = list(trial(sides[0], sides[1], owners, size, given.draws, given.seed))
            records += [{"series": f"{series} ({len(keys)})", **record} for record in found]
    table = pd.DataFrame(records).dropna(subset="coverage")
    if given.csv:
        table.to_csv(given.csv, index=False)
    named = table[table.indicator.isin(["family", "friends"])]
    bias = named.set_index(["indicator", "series", "size"])[["h before", "h after"]].sort_index()
    table[["h before", "h after"]] = table[["h before", "h after"]].abs()
    print(f"{given.draws} draws. Coverage is in percent; width is against the sample alone.")
    for by in ["kind"], ["kind", "series"], ["kind", "indicator"]:
        groups = table.groupby([*by, "size"])
        means = groups.mean(numeric_only=True)
        means.insert(0, "cases", groups.size())
        means.insert(3, "lowest", groups.coverage.min())
        means.insert(5, "own lowest", groups.own.min())
        print(f"\n{means.round(2).to_string()}")
    print(f"\n{bias.round(3).to_string()}")


if __name__ == "__main__":
    main()
