"""Scores a language model that no server offers, by recording requests and replaying answers.

    python -m research.benchmarks.replay record coded_dreams.xml FOLDER
    python -m research.benchmarks.replay score coded_dreams.xml FOLDER

`record` runs `evaluate --llm` on a seeded sample of the norms, against a server on this machine
that writes system.txt, schema.json and requests/NNN.txt to FOLDER, and no human code. Have the
model's reply to each saved as answers/NNN.json. `score` runs the same command against a server that
gives those. Where a reply is asked for again, the reason goes to again/NNN.txt; the second reply is
answers/NNN-2.json if there is one, and else the first once more. --offset 100 draws other reports.
"""

import argparse
import json
import random
import tempfile
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from dreamcoder.api.evaluate import run_evaluation
from dreamcoder.api.evaluate_options import EvaluateOptions
from dreamcoder.coders.llm.options import LanguageModel, Server
from dreamcoder.evaluation.report import Report
from dreamcoder.evaluation.scores import MAIN
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.study.usable_rows import human_coded

Answerer = Callable[[Any], str]


def sample(gold: Path, seed: int, offset: int, size: int) -> list[CodedDream]:
    rows = human_coded(read_coded([gold], ReadOptions(), need_text=True))
    norms = [row for row in rows if row.dream.series.startswith("norms")]
    random.Random(seed).shuffle(norms)
    return norms[offset : offset + size]


def evaluate(rows: list[CodedDream], answer: Answerer) -> Report:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                status, text = 200, answer(request)
            except (LookupError, OSError) as error:
                status, text = 404, str(error)  # This stops the run.
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

        def log_message(self, *_: Any, **__: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as work:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        save_coded_table(gold := Path(work, "gold.jsonl"), rows)
        address = Server(f"http://127.0.0.1:{server.server_port}/v1", workers=1)
        model = LanguageModel("replayed", cache=Path(work), server=address)
        try:
            return run_evaluation(gold, EvaluateOptions(language_model=model))
        finally:
            server.shutdown()


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def record(rows: list[CodedDream], folder: Path) -> None:
    requests: list[Any] = []

    def keep(request: Any) -> str:
        requests.append(request)
        return json.dumps(dict.fromkeys(CATEGORIES, ()))

    evaluate(rows, keep)
    (system,) = {request["messages"][0]["content"] for request in requests}
    write(folder / "system.txt", system)
    schema = requests[0]["response_format"]["json_schema"]["schema"]
    write(folder / "schema.json", json.dumps(schema, indent=1))
    random.Random(0).shuffle(requests)  # They came in the order of their length.
    for number, request in enumerate(requests, 1):
        write(folder / "requests" / f"{number:03}.txt", request["messages"][1]["content"])
    print(f"Recorded {len(requests)} requests in {folder}.")


def score(rows: list[CodedDream], folder: Path) -> None:
    numbers = {p.read_text(encoding="utf-8"): p.stem for p in (folder / "requests").glob("*.txt")}
    asked_again = []

    def replay(request: Any) -> str:
        system, report, *later = (turn["content"] for turn in request["messages"])
        if system != (folder / "system.txt").read_text(encoding="utf-8"):
            raise LookupError("The prompt has changed since it was recorded.")
        path = folder / "answers" / f"{numbers[report]}.json"
        if later:
            asked_again.append(path.stem)
            write(folder / "again" / f"{path.stem}.txt", later[-1])
            path = second if (second := path.with_stem(f"{path.stem}-2")).exists() else path
        return path.read_text(encoding="utf-8")

    report = evaluate(rows, replay)
    print(f"{report.dreams} reports, {report.empty_predictions} scored as empty.")
    print(f"Asked again: {', '.join(sorted(asked_again)) or 'none'}.")
    print("| category | F1 | 95% interval | precision | recall | human codes |")
    for name, metric in MAIN.items():
        if (own := report.scores.get(metric)) and own.f1 is not None and own.f1_interval:
            low, high = own.f1_interval
            figures = f"{low:.1f}-{high:.1f} | {own.precision:.0f} | {own.recall:.0f}"
            print(f"| {name} | {own.f1:.1f} | {figures} | {own.gold} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["record", "score"])
    parser.add_argument("gold", type=Path)
    parser.add_argument("folder", type=Path)
    for option, default in ("--seed", 0), ("--offset", 0), ("--size", 100):
        parser.add_argument(option, type=int, default=default)
    given = parser.parse_args()
    step = record if given.step == "record" else score
    step(sample(given.gold, given.seed, given.offset, given.size), given.folder)
