"""Coding in one pass: the encoder, the heads, and the decoding of their marks."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np
from ctranslate2 import Device
from threadpoolctl import threadpool_limits

from dreamcoder.coders.coder import Readings, Setup
from dreamcoder.coders.engine import Engine, Network
from dreamcoder.coders.tagger.decoding import Decoder
from dreamcoder.coders.tagger.heads import Floats, Mark, StoredHeads
from dreamcoder.coders.tagger.kind import HEADS
from dreamcoder.coders.tagger.words import Words, split_words
from dreamcoder.records import Dream

Marked = list[tuple[Words, list[Mark]]]


class TaggerCoder:
    batch_tokens = 768

    def __init__(self, setup: Setup) -> None:
        self.setup, self.profile = setup, setup.profile
        self._engine = Engine(setup, "Encoder", _states, _states_fp32)

    @cached_property
    def heads(self) -> StoredHeads:
        return StoredHeads.read(self.setup.model.path / HEADS)

    def tokens(self, dream: Dream) -> int:
        return len(split_words(dream, self._engine.tokenizer).ids)

    def read(self, batches: Sequence[Sequence[Dream]]) -> Readings:
        decoder = Decoder(self.heads.layout, self.setup.model.manifest)
        with closing(self.marks(batches)) as results:
            for index, marked in results:
                pairs = zip(batches[index], marked, strict=True)
                yield index, [decoder.read(dream.text, *own) for dream, own in pairs]

    def marks(self, batches: Sequence[Sequence[Dream]]) -> Generator[tuple[int, Marked]]:
        heads, tokenizer = self.heads, self._engine.tokenizer

        def mark(encode: Network, batch: Sequence[Dream]) -> Marked:
            reports = [split_words(dream, tokenizer) for dream in batch]
            states = encode([words.ids for words in reports])
            return list(zip(reports, map(heads.marks, states, reports), strict=True))

        # The encoder has every core already, and numpy's own threads would only be in its way.
        with threadpool_limits(1, "blas"):
            yield from self._engine.map(mark, batches)


load = TaggerCoder


def _states(encoder: Any, rows: list[list[int]]) -> Floats:
    states = encoder.forward_batch(rows).last_hidden_state
    return np.array(states if states.device == "cpu" else states.to_device(Device.cpu))


def _states_fp32(encoder: Any, inputs: dict[str, Any]) -> Floats:
    return np.asarray(encoder(**inputs).last_hidden_state.cpu())
