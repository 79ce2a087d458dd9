"""What the loop needs to train a model that writes its codes."""

import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from dreamcoder.coders.seq2seq.targets import TargetFormat
from dreamcoder.records import CodedDream
from dreamcoder.training import int8
from dreamcoder.training.packed import Example, summed_loss
from dreamcoder.training.settings import Settings

_BATCHES_SORTED_TOGETHER = 50
#: A CPU gains nothing from more examples at once, and pays for their padding.
_CPU_PART = 4
_PACKED_PART = 8


class Seq2SeqTask:
    def __init__(
        self, network: Any, tokenizer: Tokenizer, settings: Settings, target: TargetFormat
    ) -> None:
        self._network, self._tokenizer = network, tokenizer
        self._settings, self._target = settings, target
        self._packed = network.device.type == "cpu" and (settings.int8 or settings.all_weights)

    def _example(self, row: CodedDream) -> Example:
        assert row.coding is not None
        source, answer = self._target.source(row.dream), self._target.write(row.coding)
        return self._tokenizer.encode(source).ids, self._tokenizer.encode(answer).ids

    def tokens(self, row: CodedDream) -> int:
        return max(map(len, self._example(row)))

    def batches(self, rows: Sequence[CodedDream]) -> list[list[Example]]:
        """Every batch of the run, in order. A resumed run gets the same ones from the seed."""
        settings, examples = self._settings, list(map(self._example, rows))
        rng, size = random.Random(settings.seed), settings.batch_size
        # Like lengths save padding, of which packed examples have none.
        pool_size = size if self._packed else size * _BATCHES_SORTED_TOGETHER
        batches: list[list[Example]] = []
        for _ in range(math.ceil(settings.epochs)):
            order, epoch = rng.sample(examples, len(examples)), []
            for start in range(0, len(order), pool_size):
                pool = sorted(order[start : start + pool_size], key=_cost)
                epoch += [pool[i : i + size] for i in range(0, len(pool), size)]
            batches += rng.sample(epoch, len(epoch))
        return batches[: settings.steps(len(rows))]

    def optimizer(self) -> torch.optim.Optimizer:
        parameters = [p for p in self._network.parameters() if p.requires_grad]
        return torch.optim.AdamW(parameters, self._settings.rate, weight_decay=0, fused=True)

    def add_gradients(self, batch: Sequence[Example]) -> float:
        if self._network.device.type != "cpu":
            return add_gradients(self._network, batch, len(batch))
        size = _PACKED_PART if self._packed else _CPU_PART
        return add_gradients(self._network, batch, size, self._packed)

    def save(self, folder: Path) -> dict[str, Any]:
        return {"kind": "seq2seq", "scheme": self._target.scheme}


def _cost(example: Example) -> int:
    """A target token costs about twice an input token."""
    return len(example[0]) + 2 * len(example[1])


def _tensors(examples: Sequence[Example], device: torch.device) -> dict[str, torch.Tensor]:
    def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
        tensors = [torch.tensor(row, device=device) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=filler)

    return {
        "input_ids": padded([source for source, _ in examples], 0),
        "attention_mask": padded([[1] * len(source) for source, _ in examples], 0),
        "labels": padded([target for _, target in examples], -100),
    }


def add_gradients(network: Any, batch: Sequence[Example], size: int, packed: bool = False) -> float:
    """The gradient of the batch's mean loss, taken `size` examples at a time. Returns the loss."""
    ordered = sorted(batch, key=lambda example: len(example[0]))
    tokens, total = sum(len(target) for _, target in batch), 0.0
    for start in range(0, len(ordered), size):
        part = ordered[start : start + size]
        if packed:
            with torch.autocast("cpu", torch.bfloat16, enabled=torch.float32 != int8.FLOAT):
                loss = summed_loss(network, part, int8.FLOAT) / tokens
        else:
            share = sum(len(target) for _, target in part) / tokens
            loss = network(**_tensors(part, network.device), use_cache=False).loss * share
        loss.backward()
        total += loss.item()
    return total
