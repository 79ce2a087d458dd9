"""Times whole commands, with their peak memory: `python benchmarks/commands.py`.

Run it on an idle Linux machine. The tables for `stats` are random, from a fixed seed.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "sample_dreams"


def measure(label: str, *arguments: object, repeats: int = 1) -> None:
    """Prints the median time and the highest memory."""
    command = [sys.executable, "-m", "dreamcoder", *map(str, arguments)]
    seconds, kilobytes = [], []
    for _ in range(repeats):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"Failed: {' '.join(command)}")
        seconds.append(time.perf_counter() - started)
        kilobytes.append(usage.ru_maxrss)
    print(f"{label:<44}{sorted(seconds)[repeats // 2]:7.2f} s{max(kilobytes) / 1000:7.0f} MB")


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
            evidence = "; ".join(f"{code}: Name{rng.randrange(99)}" for code in cast + felt)
            text = " ".join(rng.sample(texts, 2))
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
