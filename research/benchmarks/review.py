"""Times the review page on a large table: `python research/benchmarks/review.py [REPORTS [.csv]]`.

Run it on an idle Linux machine with Chromium. The table is random, from a fixed seed: 13,000
reports of about 100 words with 20 codes each, in a workbook. A time runs from the key to the
changed page, and includes the flush to disk.
"""

import csv
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from dreamcoder.api.saving import save_coded
from dreamcoder.files.about import About
from dreamcoder.files.coded.wording import words_of
from dreamcoder.records import OK, Code, CodedBy, CodedDream, Coding, Dream, Status
from dreamcoder.scheme.categories import CATEGORIES

SAMPLES = Path(__file__).parents[2] / "sample_dreams"
CODES = {"characters": 3, "emotions": 1, "aggression": 1, "friendliness": 1, "settings": 1}
CODES |= {"body_parts": 1, "activities": 5, "objects": 5, "modifiers": 2}
REPEATS = 30
FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()
PRESS = """async (keys) => {
    const started = performance.now();
    for (const key of keys) {
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        if (document.body.ariaBusy === "true")
            await new Promise((done) => new MutationObserver((_, observer) => {
                if (document.body.ariaBusy === "false") done(observer.disconnect());
            }).observe(document.body, {attributes: true}));
    }
    document.body.offsetHeight;
    return (performance.now() - started) / 1000;
}"""


def write_table(path: Path, reports: int) -> None:
    rng = random.Random(0)
    with (SAMPLES / "dreams.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]

    def row(number: int) -> CodedDream:
        text = " ".join([*rng.sample(texts, 2), str(number)])
        cast, words = rng.sample(["1FMA", "1MKA", "2JSA", "1ANI", "1FOA"], 3), words_of(text)

        def code(name: str, index: int) -> Code:
            category = CATEGORIES[name]
            symbol = cast[index] if name == "characters" else rng.choice([*category.symbols])
            parties = rng.sample(["D", *cast], category.roles(symbol))
            return Code(symbol, tuple(parties), rng.choice(words))

        codes = {n: tuple(code(n, i) for i in range(CODES.get(n, 0))) for n in CATEGORIES}
        dream = Dream(f"s{number % 50}", str(number), text)
        coding = Coding(codes, confidence=rng.random())
        return CodedDream(dream, coding, Status(OK), CodedBy("dreamcoder-random", is_model=True))

    save_coded(path, [*map(row, range(reports))], About())


def time_keys(label: str, page: Page, key: str, cpu: Callable[[], float]) -> None:
    """The key `a` is an edit: the last of a character's code."""
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def clocks() -> tuple[float, float]:
        metrics = meter.send("Performance.getMetrics")["metrics"]
        return cpu(), next(m["value"] for m in metrics if m["name"] == "TaskDuration")

    seconds, server, browser = [], 0.0, 0.0
    for _ in range(REPEATS):
        page.evaluate(PRESS, ["]", "ArrowRight", *"1mk"] if key == "a" else [])
        before = clocks()
        seconds.append(page.evaluate(PRESS, [key]))
        now = clocks()
        server, browser = server + now[0] - before[0], browser + now[1] - before[1]
    times = f"median {statistics.median(seconds):.3f} s, longest {max(seconds):.3f} s"
    used = f"CPU {server / REPEATS:.3f} s in the server, {browser / REPEATS:.3f} s in the page"
    print(f"{label:<28}{times}; {used}", flush=True)
    meter.detach()


def time_page(page: Page, path: Path) -> None:
    command = [sys.executable, "-m", "dreamcoder", "review", str(path), "--no-browser"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:

        def cpu() -> float:
            ticks = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        try:
            assert server.stdout
            page.goto(server.stdout.readline().decode().strip())
            page.wait_for_selector("#text .word")
            print(f"{'opening':<28}{time.perf_counter() - started:.1f} s, CPU {cpu():.1f} s")
            time_keys("the next report", page, "]", cpu)
            time_keys("accepting, and the next", page, "Enter", cpu)
            time_keys("a saved edit", page, "a", cpu)
            idle = cpu()
            while cpu() < idle + 1:
                time.sleep(0.2)
            time_keys("the same, during a write", page, "a", cpu)
        finally:
            server.send_signal(signal.SIGKILL)


def main() -> None:
    reports = int(sys.argv[1]) if sys.argv[1:] else 13_000
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        write_table(path := Path(folder) / f"coded{(sys.argv[2:] or ['.xlsx'])[0]}", reports)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        time_page(browser.new_page(), path)


if __name__ == "__main__":
    main()
