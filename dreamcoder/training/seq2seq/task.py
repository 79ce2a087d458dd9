"""What the loop needs to train a model that writes its codes."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from dreamcoder.coders.seq2seq.formats import target_format
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import log, plural
from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import CHARACTERS, EMOTIONS
from dreamcoder.training.examples import untied, with_words
from dreamcoder.training.loop import Start

_BATCHES_SORTED_TOGETHER = 50
#: A CPU gains nothing from more examples at once, and pays for their padding.
_CPU_PART = 4

#: The token ids of an input and of its target.
Example = tuple[list[int], list[int]]


def prepare(
    rows: Sequence[CodedDream], target: str, start: ModelFolder | None, device: str
) -> list[CodedDream]:
    """A written answer has characters and emotions, always both, and nothing else."""
    names = CHARACTERS.name, EMOTIONS.name
    kept = [
        replace(row, coding=replace(row.coding, codes={n: row.coding.codes[n] for n in names}))
        for row in rows
        if row.coding and all(name in row.coding.codes for name in names)
    ]
    if lost := len(rows) - len(kept):
        log.info(f"Left out {plural(lost, 'row')} not coded for both characters and emotions.")
    if target_format(target).has_evidence:
        tied = with_words(kept, None, device)
        kept = [row for row in tied if not untied(row)]
        if lost := len(tied) - len(kept):
            log.info(
                f"Left out {plural(lost, 'dream')} with such a code, lest it learn to miss it."
            )
    if not kept:
        raise DreamcoderError("No row is left that has both characters and emotions.")
    return kept


class Task:
    def __init__(self, start: Start, rows: Sequence[CodedDream]) -> None:
        network, settings = start.network, start.settings
        self._network, self._tokenizer = network, start.tokenizer
        self._settings, self._target = settings, target_format(start.target)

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
        pool_size = size * _BATCHES_SORTED_TOGETHER  # Like lengths save padding.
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
        size = _CPU_PART if self._network.device.type == "cpu" else len(batch)
        return add_gradients(self._network, batch, size)

    def save(self, folder: Path) -> dict[str, Any]:
        return {"scheme": self._target.scheme}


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


def add_gradients(network: Any, batch: Sequence[Example], size: int) -> float:
    """The gradient of the batch's mean loss, taken `size` examples at a time. Returns the loss."""
    ordered = sorted(batch, key=lambda example: len(example[0]))
    tokens, total = sum(len(target) for _, target in batch), 0.0
    for start in range(0, len(ordered), size):
        part = ordered[start : start + size]
        share = sum(len(target) for _, target in part) / tokens
        loss = network(**_tensors(part, network.device), use_cache=False).loss * share
        loss.backward()
        total += loss.item()
    return total
