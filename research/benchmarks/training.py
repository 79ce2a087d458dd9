"""What the tagger's own forward pass and int8 gain: the time of one step's gradients.

    python research/benchmarks/training.py GOLD

Eight reports are shared between two cores, as in training. transformers gets its four padded
together, or one at a time.
"""

import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch

from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tokens import load_tokenizer
from dreamcoder.coders.weights import load_model, model_inputs
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.training.int8 import use_int8
from dreamcoder.training.tagger.packed import encode

Rows = list[list[int]]


def main() -> None:
    model, reports = ModelFolder.open(), read_coded([Path(sys.argv[1])], ReadOptions())
    tokenizer = load_tokenizer(base_folder(model))
    rows = [tokenizer.encode(row.dream.text).ids for row in random.Random(0).sample(reports, 8)]
    rows.sort(key=len)
    network = load_model(model, merge=False, dropout_rate=0.0).train()
    trained = [weight for weight in network.parameters() if weight.requires_grad]

    def padded(part: Rows) -> Any:
        return network(**model_inputs(part, network)).last_hidden_state

    def singly(part: Rows) -> Any:
        return torch.cat([padded([row])[0] for row in part])

    def packed(part: Rows) -> Any:
        return torch.cat(encode(network.encoder, part))

    def timed(label: str, forward: Callable[[Rows], Any]) -> None:
        def gradients(part: Rows) -> None:
            torch.set_num_threads(1)
            torch.autograd.grad(forward(part).square().sum(), trained)

        times = []
        for _ in range(2):
            started = time.perf_counter()
            with ThreadPoolExecutor(2) as pool:
                list(
                    pool.map(
                        gradients, [[rows[i] for i in p] for p in ((0, 3, 4, 7), (1, 2, 5, 6))]
                    )
                )
            times.append(time.perf_counter() - started)
        print(f"{label:<28}{min(times):8.2f} s", flush=True)

    for forward in padded, singly, packed:
        timed(f"fp32, {forward.__name__}", forward)
    use_int8(network)
    for forward in padded, singly, packed:
        timed(f"int8, {forward.__name__}", forward)


if __name__ == "__main__":
    main()
