"""How often does `stats` find a difference where there is none? It should be 5% of runs or less.

    python research/benchmarks/false_findings.py --runs 4000

A run is a made-up study. Each dream has a few codes, of which a share is counted. The dreamers'
own shares are spread by `--spread` in log odds, and the two sides come from the same people.
A trend is looked for where nothing changes, also in single dreamers.
A test is a function from a `World` to a p for each run: add it to `TESTS`.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit

from dreamcoder.statistics.comparison import Floats, compare
from dreamcoder.statistics.correction import Sampled
from dreamcoder.statistics.counts import Counts
from dreamcoder.statistics.estimation import Observed, estimates
from dreamcoder.statistics.length import like_length, weighted
from dreamcoder.statistics.trend import Design, trend

#: How many dreams each dreamer has.
DESIGNS = {
    "200, 60, 40, 30, 20, 15, 10, 10, 5, 5": [200, 60, 40, 30, 20, 15, 10, 10, 5, 5],
    "300 and 19 of 10": [300] + [10] * 19,
    "3 of 100 and 30 of 3": [100] * 3 + [3] * 30,
    "500 and 5 of 10": [500] + [10] * 5,
    "5 of 40": [40] * 5,
    "10 of 20": [20] * 10,
    "20 of 20": [20] * 20,
    "100 of 5": [5] * 100,
}
#: A single dreamer, in whom only a trend is looked for.
SERIES = {"1 of 75": [75], "1 of 300": [300], "1 of 1,000": [1000]}
AUDITED = 60
#: This many runs are made at once. They share their reports' lengths and the audit's draw.
BATCH = 50


@dataclass(frozen=True)
class World:
    """Its arrays have a row for each dream or dreamer, and a column for each of BATCH runs."""

    rng: np.random.Generator
    sizes: Sequence[int]
    share: float
    spread: float

    @property
    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def levels(self) -> Floats:
        """How far each dream's dreamer is from people in general, in log odds."""
        return self.rng.normal(0, self.spread, (len(self.sizes), BATCH)).take(self.owners, axis=0)

    def dreams(self, levels: Floats) -> Observed:
        codes = self.rng.poisson(2.5, levels.shape)
        hits = self.rng.binomial(codes, expit(logit(self.share) + levels))
        return Observed(Counts(hits, codes, codes >= 0), self.owners, np.ones(len(levels)))

    def by_a_model(self, true: Observed) -> Observed:
        """It misses a third of what is counted, more for some dreamers. A sample is right."""
        counts, size = true.counts, len(true.owners)
        found = self.rng.binomial(counts.numerators, expit(0.7 + self.levels()))
        drawn = self.rng.choice(size, AUDITED, replace=False)
        sampled = Sampled(drawn, counts.take(drawn.tolist()), [size / AUDITED] * AUDITED)
        return replace(true, counts=replace(counts, numerators=found), sampled=sampled)

    def norms(self) -> Observed:
        people = replace(self, sizes=[5] * 100)
        return people.dreams(people.levels())


def tested(*sides: Observed, paired: bool = False) -> list[float]:
    ours, theirs = (estimates(side, [False] * BATCH) for side in sides)
    places = np.tile(np.arange(len(ours[0].pulls)), 2) if paired else None
    results = (compare(a, b, False, places) for a, b in zip(ours, theirs, strict=True))
    return [1 if result.p_resampled is None else result.p_resampled for result in results]


def two_groups(world: World, paired: bool = False) -> list[Observed]:
    """Paired dreamers keep their own level, and each responds to the condition in their own way."""
    own = world.levels() * paired
    return [world.dreams(own + world.levels()) for _ in range(2)]


def unlike_lengths(world: World) -> list[float]:
    """Dreams with at least one, where one group's reports are half as long again."""
    sides = []
    for middle in 80, 120:
        own = world.rng.normal(0, 0.2, len(world.sizes))[world.owners]
        words = np.round(world.rng.lognormal(np.log(middle) + own, 0.4))
        missed = 1 - expit(logit(world.share) + world.levels())
        has = world.rng.random(missed.shape) > missed ** (words[:, None] / 100)
        sides.append(Observed(Counts(has, np.ones(has.shape), has | True), world.owners, words))
    weights = like_length([s.words for s in sides], [np.ones(len(s.words)) for s in sides])
    return tested(*map(weighted, sides, weights)) if weights else [1] * BATCH


def over_time(
    world: World, moods: float = 0, audited: bool = False, longer: bool = False
) -> list[float]:
    """Each dreamer has their own years, unevenly filled, and drifts their own way if several.

    `moods` is the correlation of a dream's own level with the one before. `longer` counts the
    dreams with at least one, in reports that double in length.
    """
    rng, owners, several = world.rng, world.owners, len(world.sizes) > 1
    own = np.concatenate([np.sort(rng.beta(2, 1, size)) for size in world.sizes])
    times = own + rng.normal(0, 0.5, len(world.sizes))[owners]
    levels = (world.levels() + world.levels() * (own[:, None] - 2 / 3)) * several
    noise = rng.normal(0, world.spread * (1 - moods**2) ** 0.5, levels.shape)
    levels += lfilter([1], [1, -moods], noise, axis=0)
    dreams = world.dreams(levels)
    if longer:
        words = np.round(rng.lognormal(np.log(60 * 2**own), 0.4))
        missed = 1 - expit(logit(world.share) + levels)
        has = rng.random(missed.shape) > missed ** (words[:, None] / 100)
        dreams = Observed(Counts(has, np.ones(has.shape), has | True), owners, words)
    dreams = world.by_a_model(dreams) if audited else dreams
    design = Design.of(times, owners, by_dreamer=several)
    found = (
        trend(dreams, run, design, at_like_length=longer, corrected=audited) for run in range(BATCH)
    )
    return [1 if not own or (p := own.result.p_resampled) is None else p for own in found]


TRENDS: dict[str, Callable[[World], list[float]]] = {
    "a trend": over_time,
    "a trend, with moods": lambda w: over_time(w, moods=0.8),
    "a trend, audited": lambda w: over_time(w, audited=True),
    "a trend, longer reports": lambda w: over_time(w, longer=True),
}
TESTS: dict[str, Callable[[World], list[float]]] = {
    "a group": lambda w: tested(*two_groups(w)),
    "the norms": lambda w: tested(w.dreams(w.levels()), w.norms()),
    "paired": lambda w: tested(*two_groups(w, True), paired=True),
    "audited": lambda w: tested(*map(w.by_a_model, two_groups(w))),
    "audited, norms": lambda w: tested(w.by_a_model(w.dreams(w.levels())), w.norms()),
    "audited, paired": lambda w: tested(*map(w.by_a_model, two_groups(w, True)), paired=True),
    "unlike lengths": unlike_lengths,
}


def false_findings(test: str, world: World, runs: int) -> float:
    """The percentage of runs with a p under .05."""
    p_values = [p for _ in range(runs // BATCH) for p in (TESTS | TRENDS)[test](world)]
    return 100 * float(np.mean(np.array(p_values) < 0.05))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--share", type=float, default=0.4)
    parser.add_argument("--spread", type=float, default=0.4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only-trends", action="store_true")
    given = parser.parse_args()
    for tests, designs in [(TESTS, DESIGNS), (TRENDS, SERIES | DESIGNS)][given.only_trends :]:
        print(f"\n| dreams of each dreamer | {' | '.join(tests)} |\n{'| --- ' * (len(tests) + 1)}|")
        for name, sizes in designs.items():
            world = World(np.random.default_rng(given.seed), sizes, given.share, given.spread)
            rates = (f"{false_findings(test, world, given.runs):.1f}" for test in tests)
            print(f"| {name} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
