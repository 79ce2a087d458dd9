"""Times whole commands, with their peak memory: `python research/benchmarks/commands.py`.

Run it on an idle Linux machine. The tables for `stats` are random, from a fixed seed.
"""

import csv
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import measure

from dreamcoder.files.coded.evidence_cell import EVENT_EVIDENCE, label
from dreamcoder.records import Code
from dreamcoder.scheme.categories import EVENTS

SAMPLES = Path(__file__).parents[2] / "sample_dreams"


#: How many codes of each event a dream has, about as in the norms.
EVENTS_PER_DREAM = {
    "activities": 5,
    "objects": 5,
    "modifiers": 3,
    "settings": 1.3,
    "good_fortune": 0.1,
}


def events(rng: random.Random, cast: list[str], words: list[str]) -> Iterator[str]:
    """A cell for each of the other twelve categories, and one with the words behind them."""
    evidence = []
    for name, category in EVENTS.items():
        count = int(rng.random() * (2 * EVENTS_PER_DREAM.get(name, 0.6) + 1))
        symbols = rng.choices(list(category.symbols), k=count)
        sides = (rng.sample(["D", rng.choice(cast or ["Q"])], category.roles(s)) for s in symbols)
        codes = [Code(symbol, tuple(own)) for symbol, own in zip(symbols, sides, strict=True)]
        evidence += [f"{label(category, code)}: {rng.choice(words)}" for code in codes]
        yield "; ".join(code.written for code in codes)
    yield "; ".join(evidence)


def write_coded(path: Path, dreams: int, series: int, every_category: bool = False) -> None:
    rng = random.Random(0)
    with (SAMPLES / "dreams.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        columns = "series id text characters emotions evidence confidence status coder scheme"
        writer.writerow([*columns.split(), *([*EVENTS, EVENT_EVIDENCE] if every_category else ())])
        for number in range(dreams):
            cast = [
                "".join(map(rng.choice, ("11123", "MFJI", "KKKSSUOFMBTRP", "AAAATC")))
                for _ in range(rng.randrange(7))
            ]
            felt = [
                f"{rng.choice(['D', 'D', *cast[:1]])} {rng.choice(['AN', 'AP', 'SD', 'CO', 'HA'])}"
                for _ in range(rng.randrange(3))
            ]
            names = [f"Name{rng.randrange(99)}" for _ in cast + felt]
            evidence = "; ".join(map("{}: {}".format, cast + felt, names))
            text = " ".join([*rng.sample(texts, 2), *names])
            codes = "; ".join(cast), "; ".join(felt), evidence, round(rng.random(), 3)
            row = [f"s{number % series}", number, text, *codes, "ok", "model", "full"]
            words = list(filter(str.isalpha, text.split()))
            writer.writerow([*row, *(events(rng, cast, words) if every_category else ())])


def main() -> None:
    measure("--help", "--help", repeats=5)
    measure("annotate, one dream", "annotate", SAMPLES / "texts/monday.txt", "-o", "-", repeats=3)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "coded.csv"
        for dreams, series in (12_500, 50), (25_000, 50), (50_000, 50), (50_000, 1), (50_000, 1000):
            write_coded(path, dreams, series)
            measure(f"stats, {dreams:,} dreams in {series:,} series", "stats", path)
        for series in 1, 1000:
            write_coded(path, 50_000, series, every_category=True)
            title = f"stats, 50,000 dreams in {series:,} series, 14 categories"
            measure(title, "stats", path)
            measure(f"{title}, as CSV", "stats", path, "--format", "csv")
        write_coded(path, 50_000, 1, every_category=True)
        asked = "--character", "1FMA", "--mentions", "the,a", "--trend"
        measure(f"stats, the same in 1 series, {' '.join(asked)}", "stats", path, *asked)


if __name__ == "__main__":
    main()
