"""Generating a T5's answers, and reading the codes in them."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from dreamcoder.coders.coder import Reading, Readings, Setup
from dreamcoder.coders.engine import Engine, Network
from dreamcoder.coders.seq2seq.kind import FORMATS
from dreamcoder.records import Dream

_END = "</s>"
#: Each generated token's id and log-probability. A whole answer reaches `</s>`.
Answer = list[tuple[int, float]]


class Seq2SeqCoder:
    batch_tokens = 2560

    def __init__(self, setup: Setup) -> None:
        self.profile = setup.profile
        self._target = FORMATS[setup.model.manifest.target]
        self._engine = Engine(setup, "Translator", self._translate, _generate_fp32)

    def _ids(self, dream: Dream) -> list[int]:
        ids: list[int] = self._engine.tokenizer.encode(self._target.source(dream)).ids
        return ids

    def tokens(self, dream: Dream) -> int:
        return len(self._ids(dream))

    def read(self, batches: Sequence[Sequence[Dream]]) -> Readings:
        def readings(generate: Network, batch: Sequence[Dream]) -> list[Reading | None]:
            return list(map(self._reading, generate(list(map(self._ids, batch))), batch))

        return self._engine.map(readings, batches)

    def _translate(self, translator: Any, sources: list[list[int]]) -> list[Answer]:
        """Greedy answers from CTranslate2."""
        answers: list[Answer] = [[] for _ in sources]

        def record(step: Any) -> bool:
            answers[step.batch_id].append((step.token_id, step.log_prob))
            return self._engine.stop.is_set()

        translator.translate_batch(
            [list(map(self._engine.tokenizer.id_to_token, source)) for source in sources],
            beam_size=1,
            max_input_length=0,
            max_decoding_length=output_limit(sources),
            min_decoding_length=0,
            return_scores=True,
            callback=record,
        )
        return answers

    def _reading(self, answer: Answer, dream: Dream) -> Reading | None:
        tokens = [self._engine.tokenizer.id_to_token(token) or "" for token, _ in answer]
        if _END not in tokens:
            return None
        tokens = tokens[: tokens.index(_END) + 1]
        log_probs = [log_prob for _, log_prob in answer[: len(tokens)]]
        words = ["" if t in (_END, "<unk>") else t.replace("\u2581", " ") for t in tokens]
        ends = list(accumulate(map(len, words)))

        def certainty(start: int, end: int) -> float:
            # A bare space before an item is its first token, so it is counted in.
            first = bisect_left(ends, start)
            first += words[first] != " " and ends[first] == start
            return _rating(log_probs[first : bisect_right(ends[:-1], end)])

        if not (reading := self._target.read("".join(words), dream.text, certainty)):
            return None
        return replace(reading, coding=replace(reading.coding, confidence=_rating(log_probs)))


load = Seq2SeqCoder


def _generate_fp32(network: Any, inputs: dict[str, Any]) -> list[Answer]:
    """Greedy answers from transformers."""
    steps: list[list[float]] = []

    def keep_best(_: Any, scores: Any) -> Any:
        steps.append(scores.log_softmax(-1).amax(-1).tolist())
        return scores

    limit = output_limit(inputs["input_ids"])
    sequences = network.generate(
        **inputs, do_sample=False, num_beams=1, max_new_tokens=limit, logits_processor=[keep_best]
    )
    return [
        [(token, best[row]) for token, best in zip(ids, steps, strict=True)]
        for row, ids in enumerate(sequences[:, 1:].tolist())
    ]


def output_limit(sources: Sequence[Sequence[int]]) -> int:
    """Room for any real answer. One that reaches it is looping, and is never used as it is."""
    return min(200 + max(map(len, sources)), 512)


def _rating(log_probs: Sequence[float]) -> float:
    """The probability of all these tokens together. Rounding can lift one's above 1."""
    return math.exp(sum(min(value, 0) for value in log_probs))
