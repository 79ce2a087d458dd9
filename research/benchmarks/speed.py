"""`annotate` beside the paper's way: `python research/benchmarks/speed.py uncoded.csv [N]`.

Run it on an idle Linux machine. The paper's way is a T5 of our size in transformers, in fp32, in
sorted batches of 16. It is made to generate as many tokens as the paper's baseline target has for
the codes that `annotate` gave. Its imports and loading are not timed, and it reads at most 512
tokens of a report, both of which favour it. With N, both sides get only every Nth batch, in order
of length, for a slow machine.
"""

import cProfile
import pstats
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from timing import measure

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.seq2seq.kind import FORMATS
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.records import CodedDream, Coding

REPORTS = {"dorothea": 500, "alta": 100}
#: The functions that make up the command, for the profile.
STEPS = {
    "read_dreams": "reading",
    "skip_reason": "screening, with the language check",
    "tokens": "counting tokens",
    "_load": "loading the model",
    "as_completed": "waiting for the encoder and the heads",
    "save_coded": "statistics and workbook",
}


def papers_way(rows: Sequence[CodedDream]) -> float:
    import torch
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    from dreamcoder.coders.store.download import base_folder

    folder, target = base_folder(ModelFolder.open()), FORMATS["baseline"]
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = T5ForConditionalGeneration.from_pretrained(folder, dtype=torch.float32).eval()
    work = sorted(
        (len(tokenizer(text).input_ids), text, len(tokenizer(answer).input_ids))
        for row in rows
        for text, answer in [(target.source(row.dream), target.write(row.coding or Coding({})))]
    )
    print(f"The paper's target has {sum(n for *_, n in work) / len(work):.0f} tokens a report.")
    started = time.perf_counter()
    for start in range(0, len(work), 16):
        _, texts, lengths = zip(*work[start : start + 16], strict=True)
        inputs = tokenizer(
            list(texts), padding=True, truncation=True, max_length=512, return_tensors="pt"
        )
        steps = max(lengths)
        network.generate(**inputs, do_sample=False, min_new_tokens=steps, max_new_tokens=steps)
    return time.perf_counter() - started


def products_alone(rows: Sequence[CodedDream]) -> float:
    """The encoder's int8 products with its weights, for these reports' tokens, and nothing else."""
    import torch

    coder = load_coder(ModelFolder.open())
    tokens = sum(coder.tokens(row.dream) for row in rows if row.coding)
    shapes = [(768, 3 * 768), (768, 768), (768, 2048), (768, 2048), (2048, 768)] * 12
    # Unlike torch._int_mm, these have a quick kernel for CPUs without AVX-512 too.
    torch.backends.quantized.engine = "onednn"
    layers = [torch.ao.nn.quantized.dynamic.Linear(*shape, bias_=False) for shape in shapes]
    inputs = {n: torch.randn(coder.batch_tokens, n) for n in (768, 2048)}
    started = time.perf_counter()
    for _ in range(round(tokens / coder.batch_tokens)):
        for layer in layers:
            layer(inputs[layer.in_features])
    return time.perf_counter() - started


def profile(*arguments: object) -> None:
    from dreamcoder.cli.commands import app

    with cProfile.Profile() as profiler:
        app(list(map(str, arguments)), standalone_mode=False)
    stats = pstats.Stats(profiler)
    print(f"Under the profiler: {stats.get_stats_profile().total_tt:.1f} s")
    for name, label in STEPS.items():
        seconds = [
            entry[3]
            for (path, _, function), entry in vars(stats)["stats"].items()
            if function == name and ("dreamcoder" in path or "futures" in path)
        ]
        print(f"  {label:<42}{max(seconds):8.2f} s")


def main() -> None:
    table = pd.read_csv(sys.argv[1], dtype=str)
    chosen = pd.concat(table[table["series"] == name].head(n) for name, n in REPORTS.items())
    if len(sys.argv) > 2:
        every, batch = int(sys.argv[2]), chosen["text"].str.len().rank(method="first").sub(1) // 16
        chosen = chosen[batch % every == (every - 1) // 2]
    with tempfile.TemporaryDirectory() as folder:
        reports, coded = Path(folder) / "reports.csv", Path(folder) / "coded.xlsx"
        chosen.to_csv(reports, index=False)
        command = "annotate", reports, "-o", coded, "--force"
        measure("annotate, one report, to warm up", *command, "--sample", 1)
        ours = measure(f"annotate, {len(chosen)} reports", *command)
        rows = read_coded([coded], ReadOptions())
        profile(*command)
    print(f"{'the int8 products alone':<44}{products_alone(rows):8.2f} s")
    theirs = papers_way(rows)
    print(f"{'transformers, fp32':<44}{theirs:8.2f} s")
    print(f"annotate is {theirs / ours:.1f} times as fast.")


if __name__ == "__main__":
    main()
