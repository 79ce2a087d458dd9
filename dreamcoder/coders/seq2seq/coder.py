"""Generating a T5's answers, and reading the codes in them."""

import math
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from tokenizers import Tokenizer

from dreamcoder.coders.coder import Reading, Readings, Setup
from dreamcoder.coders.engine import Engine
from dreamcoder.coders.seq2seq.formats import target_format
from dreamcoder.coders.seq2seq.targets import Generation, UnusableOutput
from dreamcoder.coders.store.conversion import converted
from dreamcoder.coders.tokens import tokenizer_for
from dreamcoder.records import Dream

_END = "</s>"


class Seq2SeqCoder:
    batch_tokens = 2560

    def __init__(self, setup: Setup) -> None:
        self.setup, self.profile = setup, setup.profile
        self._target = target_format(setup.model.manifest.target)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return tokenizer_for(self.setup)

    @cached_property
    def _engine(self) -> Any:
        if self.setup.backend == "transformers":
            from dreamcoder.coders.seq2seq.fp32 import Fp32Model

            return Fp32Model(self.setup)
        folder = converted(self.setup.model)
        return Engine(self.setup, folder, "Translator", lambda t: t.translate_batch([[_END]]))

    def _ids(self, dream: Dream) -> list[int]:
        ids: list[int] = self._tokenizer.encode(self._target.source(dream)).ids
        return ids

    def tokens(self, dream: Dream) -> int:
        return len(self._ids(dream))

    def read(self, batches: Sequence[Sequence[Dream]]) -> Readings:
        with closing(self._generate(batches)) as results:
            for index, answers in results:
                yield index, list(map(self._reading, answers, batches[index]))

    def _generate(
        self, batches: Sequence[Sequence[Dream]]
    ) -> Generator[tuple[int, list[Generation]]]:
        """Greedy answers for each batch."""
        if not isinstance(self._engine, Engine):
            for index, batch in enumerate(batches):
                sources = list(map(self._ids, batch))
                yield index, self._engine.generate(sources, output_limit(sources))
            return
        stop = threading.Event()

        def translate(translator: Any, batch: Sequence[Dream]) -> list[Generation]:
            sources, answers = list(map(self._ids, batch)), [Generation([], []) for _ in batch]

            def record(step: Any) -> bool:
                answers[step.batch_id].ids.append(step.token_id)
                answers[step.batch_id].log_probs.append(step.log_prob)
                return stop.is_set()

            translator.translate_batch(
                [[self._tokenizer.id_to_token(token) for token in source] for source in sources],
                beam_size=1,
                max_input_length=0,
                max_decoding_length=output_limit(sources),
                min_decoding_length=0,
                return_scores=True,
                callback=record,
            )
            return answers

        yield from self._engine.map(translate, batches, stop.set)

    def _reading(self, answer: Generation, dream: Dream) -> Reading | None:
        tokens = [self._tokenizer.id_to_token(token) or "" for token in answer.ids]
        if tokens[-1:] != [_END]:
            return None
        words = ["" if t in (_END, "<unk>") else t.replace("\u2581", " ") for t in tokens]
        ends = list(accumulate(map(len, words)))

        def certainty(start: int, end: int) -> float:
            # A bare space before an item is its first token, so it is counted in.
            first = bisect_left(ends, start)
            first += words[first] != " " and ends[first] == start
            return _rating(answer.log_probs[first : bisect_right(ends[:-1], end)])

        try:
            reading = self._target.read("".join(words), dream.text, certainty)
        except UnusableOutput:
            return None
        return replace(
            reading, coding=replace(reading.coding, confidence=_rating(answer.log_probs))
        )


load = Seq2SeqCoder


def output_limit(sources: Sequence[Sequence[int]]) -> int:
    """Room for any real answer. One that reaches it is looping, and is never used as it is."""
    return min(200 + max(map(len, sources)), 512)


def _rating(log_probs: Sequence[float]) -> float:
    """The probability of all these tokens together. Rounding can lift one's above 1."""
    return math.exp(sum(min(value, 0) for value in log_probs))
