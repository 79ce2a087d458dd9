"""Coding in one pass: the encoder, the heads, and the decoding of their marks."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from dreamcoder.coders.coder import Readings, Setup
from dreamcoder.coders.engine import Engine
from dreamcoder.coders.store.conversion import converted
from dreamcoder.coders.tagger.decoding import Decoder
from dreamcoder.coders.tagger.heads import Floats, Mark, StoredHeads
from dreamcoder.coders.tagger.kind import HEADS
from dreamcoder.coders.tagger.words import Words, split_words
from dreamcoder.coders.tokens import tokenizer_for
from dreamcoder.records import Dream

Marked = list[tuple[Words, list[Mark]]]


class TaggerCoder:
    batch_tokens = 768

    def __init__(self, setup: Setup) -> None:
        self.setup, self.profile = setup, setup.profile

    @cached_property
    def heads(self) -> StoredHeads:
        return StoredHeads.read(self.setup.model.path / HEADS)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return tokenizer_for(self.setup)

    @cached_property
    def _engine(self) -> Any:
        if self.setup.backend == "transformers":
            from dreamcoder.coders.tagger.fp32 import Fp32Encoder

            return Fp32Encoder(self.setup)
        folder = converted(self.setup.model)
        return Engine(self.setup, folder, "Encoder", lambda encoder: _states(encoder, [[1]]))

    def tokens(self, dream: Dream) -> int:
        return len(split_words(dream, self._tokenizer).ids)

    def read(self, batches: Sequence[Sequence[Dream]]) -> Readings:
        decoder = Decoder(self.heads.layout, self.setup.model.manifest)
        with closing(self.marks(batches)) as results:
            for index, marked in results:
                pairs = zip(batches[index], marked, strict=True)
                yield index, [decoder.read(dream.text, *own) for dream, own in pairs]

    def marks(self, batches: Sequence[Sequence[Dream]]) -> Generator[tuple[int, Marked]]:
        heads, engine = self.heads, self._engine

        def mark(encoder: Any, batch: Sequence[Dream]) -> Marked:
            reports = [split_words(dream, self._tokenizer) for dream in batch]
            rows = [words.ids for words in reports]
            states = engine.states(rows) if encoder is None else _states(encoder, rows)
            return list(zip(reports, map(heads.marks, states, reports), strict=True))

        # The encoder has every core already, and numpy's own threads would only be in its way.
        with threadpool_limits(1, "blas"):
            if isinstance(engine, Engine):
                yield from engine.map(mark, batches)
            else:
                yield from ((index, mark(None, batch)) for index, batch in enumerate(batches))


load = TaggerCoder


def _states(encoder: Any, rows: list[list[int]]) -> Floats:
    from ctranslate2 import Device

    states = encoder.forward_batch(rows).last_hidden_state
    return np.array(states if states.device == "cpu" else states.to_device(Device.cpu))
