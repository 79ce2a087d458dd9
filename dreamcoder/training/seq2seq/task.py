"""What the loop needs to train a model that writes its codes."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch

from dreamcoder.coders.seq2seq.kind import FORMATS
from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.weights import model_inputs, padded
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


def _usable(rows: Sequence[CodedDream], needs_words: bool, device: str) -> list[CodedDream]:
    """A written answer has characters and emotions, always both, and nothing else."""
    names = CHARACTERS.name, EMOTIONS.name
    kept = [
        replace(row, coding=replace(row.coding, codes={n: row.coding.codes[n] for n in names}))
        for row in rows
        if row.coding and all(name in row.coding.codes for name in names)
    ]
    if lost := len(rows) - len(kept):
        log.info(f"Left out {plural(lost, 'row')} not coded for both characters and emotions.")
    if needs_words:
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
        self.rows = _usable(rows, start.draft.gives_evidence, start.device)
        self._network, self._settings = start.network, start.settings
        self._target = FORMATS[start.draft.target]
        self._ids = cache(lambda text: start.tokenizer.encode(text).ids)

    def _example(self, row: CodedDream) -> Example:
        assert row.coding is not None
        return self._ids(self._target.source(row.dream)), self._ids(self._target.write(row.coding))

    def tokens(self, row: CodedDream) -> int:
        return max(map(len, self._example(row)))

    def epoch(self, shuffled: Sequence[CodedDream], rng: random.Random) -> list[list[Example]]:
        size, batches = self._settings.batch_size, []
        pool_size = size * _BATCHES_SORTED_TOGETHER  # Like lengths save padding.
        for start in range(0, len(shuffled), pool_size):
            pool = sorted(map(self._example, shuffled[start : start + pool_size]), key=_cost)
            batches += [pool[i : i + size] for i in range(0, len(pool), size)]
        return rng.sample(batches, len(batches))

    def optimizer(self) -> torch.optim.Optimizer:
        parameters = [p for p in self._network.parameters() if p.requires_grad]
        return torch.optim.AdamW(parameters, self._settings.rate, weight_decay=0, fused=True)

    def add_gradients(self, batch: Sequence[Example]) -> float:
        """The gradient of the batch's mean loss, taken a few examples at a time."""
        network, ordered = self._network, sorted(batch, key=lambda example: len(example[0]))
        size = _CPU_PART if network.device.type == "cpu" else len(batch)
        tokens, total = sum(len(target) for _, target in batch), 0.0
        for start in range(0, len(ordered), size):
            sources, targets = zip(*ordered[start : start + size], strict=True)
            inputs, share = model_inputs(sources, network), sum(map(len, targets)) / tokens
            loss = network(**inputs, labels=padded(targets, network), use_cache=False).loss * share
            loss.backward()
            total += loss.item()
        return total

    def save(self, folder: Path, manifest: Manifest) -> Manifest:
        return replace(manifest, scheme=self._target.scheme)


def _cost(example: Example) -> int:
    """A target token costs about twice an input token."""
    return len(example[0]) + 2 * len(example[1])
