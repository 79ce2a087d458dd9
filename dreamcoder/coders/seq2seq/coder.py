"""The T5 coder: reports to batches, and the model's answers to coded dreams."""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from tokenizers import Tokenizer

from dreamcoder.coders import pieces
from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.saved_work import ResumingEngine
from dreamcoder.coders.seq2seq.engine import Engine, Generation
from dreamcoder.coders.seq2seq.formats import target_format
from dreamcoder.coders.seq2seq.targets import Reading, UnusableOutput
from dreamcoder.coders.tokens import load_tokenizer
from dreamcoder.errors import Note
from dreamcoder.records import OK, REVIEW, SKIPPED, CodedDream, Dream
from dreamcoder.screening import skip_reason
from dreamcoder.text import for_model

WINDOW = 512
#: About the least sure fifth of DreamBank's female norms.
REVIEW_BELOW = 0.02
UNUSABLE = "unusable model output"

_END = "</s>"
_PROMPT_TOKENS = 8
_BATCH_TOKENS, _BATCH_REPORTS = 2560, 32

#: Told how much of the work is done, and how much there is in all.
Progress = Callable[[float, float], None]


@dataclass
class _Piece:
    row: int
    span: pieces.Span
    tokens: Sequence[int]
    reading: Reading | None = None


@dataclass(frozen=True)
class T5Coder:
    """Nothing is loaded until there is a report to code. `saved_work` makes a run resumable."""

    model: ModelFolder
    note: Note
    backend: str = "ctranslate2"
    device: str = "auto"
    window: int = WINDOW
    review_below: float = REVIEW_BELOW
    saved_work: Path | None = None

    @cached_property
    def _parts(self) -> tuple[Tokenizer, Engine]:
        engine: Engine
        if self.backend == "transformers":
            from dreamcoder.coders.seq2seq.torch_engine import TorchEngine
            from dreamcoder.coders.weights import base_folder

            engine = TorchEngine(self.model, self.device)
            tokenizer = load_tokenizer(base_folder(self.model))
        else:
            from dreamcoder.coders.seq2seq.ct2_engine import Ct2Engine, converted, pick_device

            pick_device(self.device)
            folder = converted(self.model, self.note)
            tokenizer = load_tokenizer(folder)
            engine = Ct2Engine(folder, tokenizer, self.device)
        if self.saved_work:
            identity = f"{self.model.key} {self.backend} {self.device}"
            engine = ResumingEngine(engine, self.saved_work, identity, self.note)
        return tokenizer, engine

    def code(
        self, dreams: Sequence[Dream], progress: Progress = lambda *_: None
    ) -> list[CodedDream]:
        """One result for each dream, in order."""
        target = target_format(self.model.manifest.target)
        reasons = [skip_reason(dream.text) for dream in dreams]
        work = [
            piece
            for row, dream in enumerate(dreams)
            if not reasons[row]
            for piece in self._cut(row, dream, (0, len(dream.text)), self.window)
        ]
        self._answer(dreams, work, progress)
        # An answer that loops or overflows is asked for again, for shorter pieces. The paper's
        # formats are not, since it scores such an answer as empty.
        halves = {
            index: parts
            for index, piece in enumerate(work)
            if piece.reading is None and target.has_evidence
            if len(parts := self._halve(piece, dreams[piece.row])) > 1
        }
        self._answer(dreams, [part for parts in halves.values() for part in parts], lambda *_: None)
        by_row: list[list[_Piece]] = [[] for _ in dreams]
        for index, piece in enumerate(work):
            by_row[piece.row] += halves.get(index, [piece])
        return list(map(self._result, dreams, by_row, reasons))

    def _halve(self, piece: _Piece, dream: Dream) -> list[_Piece]:
        return self._cut(piece.row, dream, piece.span, max(len(piece.tokens) * 2 // 3, 32))

    def _cut(self, row: int, dream: Dream, span: pieces.Span, window: int) -> list[_Piece]:
        tokenizer, target = self._parts[0], target_format(self.model.manifest.target)

        def piece(start: int, end: int) -> _Piece:
            source = target.source(replace(dream, text=dream.text[start:end]))
            return _Piece(row, (start, end), array("i", tokenizer.encode(source).ids))

        def count(text: str) -> int:
            return len(tokenizer.encode(for_model(text), add_special_tokens=False).ids)

        if len((whole := piece(*span)).tokens) <= window:
            return [whole]
        parts = pieces.cut(dream.text[slice(*span)], window - _PROMPT_TOKENS, count)
        return [piece(span[0] + start, span[0] + end) for start, end in parts]

    def _answer(self, dreams: Sequence[Dream], work: list[_Piece], progress: Progress) -> None:
        if not work:
            return
        batches = list(_batches(work))
        done, total = 0, sum(len(piece.tokens) for piece in work)
        progress(done, total)
        with closing(self._parts[1].generate([[p.tokens for p in b] for b in batches])) as results:
            for index, answers in results:
                for piece, answer in zip(batches[index], answers, strict=True):
                    piece.reading = self._read(answer, dreams[piece.row].text[slice(*piece.span)])
                    done += len(piece.tokens)
                progress(done, total)

    def _read(self, answer: Generation, text: str) -> Reading | None:
        tokens = [self._parts[0].id_to_token(token) or "" for token in answer.ids]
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
            reading = target_format(self.model.manifest.target).read(
                "".join(words), text, certainty
            )
        except UnusableOutput:
            return None
        return replace(
            reading, coding=replace(reading.coding, confidence=_rating(answer.log_probs))
        )

    def _result(self, dream: Dream, parts: list[_Piece], reason: str | None) -> CodedDream:
        coder = self.model.manifest.coder
        readings = [(part.span[0], part.reading) for part in parts if part.reading]
        if reason or len(readings) < len(parts):
            return CodedDream(dream, None, f"{SKIPPED}: {reason or UNUSABLE}", coder)
        coding = pieces.join([(offset, reading.coding) for offset, reading in readings])
        doubts = list(dict.fromkeys(doubt for _, r in readings for doubt in r.doubts))
        if len(parts) > 1:
            doubts.insert(0, f"coded in {len(parts)} pieces")
        if round(coding.confidence or 0, 3) < self.review_below:
            doubts.append("low confidence")
        return CodedDream(dream, coding, f"{REVIEW}: {', '.join(doubts)}" if doubts else OK, coder)


def _rating(log_probs: Sequence[float]) -> float:
    """The probability of all these tokens together. Rounding can lift one's above 1."""
    return math.exp(sum(min(value, 0) for value in log_probs))


def _batches(work: list[_Piece]) -> Iterator[list[_Piece]]:
    """Pieces of like length together, the longest first, so that the cores finish together."""
    ordered = sorted(work, key=lambda piece: -len(piece.tokens))
    start = 0
    while start < len(ordered):
        size = min(max(_BATCH_TOKENS // len(ordered[start].tokens), 1), _BATCH_REPORTS)
        yield ordered[start : start + size]
        start += size
