"""Times whole commands, with their peak memory: `python research/benchmarks/commands.py`.

Run it on an idle Linux machine. The tables for `stats` are random, from a fixed seed.
"""

import csv
import random
import tempfile
from pathlib import Path

from timing import measure

SAMPLES = Path(__file__).parents[2] / "sample_dreams"


def write_coded(path: Path, dreams: int, series: int) -> None:
    rng = random.Random(0)
    with (SAMPLES / "dreams.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        columns = "series id text characters emotions evidence confidence status coder scheme"
        writer.writerow(columns.split())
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
            writer.writerow([f"s{number % series}", number, text, *codes, "ok", "model", "full"])


def main() -> None:
    measure("--help", "--help", repeats=5)
    measure("annotate, one dream", "annotate", SAMPLES / "texts/monday.txt", "-o", "-", repeats=3)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "coded.csv"
        for dreams, series in (12_500, 50), (25_000, 50), (50_000, 50), (50_000, 1), (50_000, 1000):
            write_coded(path, dreams, series)
            measure(f"stats, {dreams:,} dreams in {series:,} series", "stats", path)


if __name__ == "__main__":
    main()
