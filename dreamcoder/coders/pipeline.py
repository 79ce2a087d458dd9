"""The one way from dreams to coded dreams, around any coder: screen, cut, code, join, flag."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder.coders import pieces
from dreamcoder.coders.coder import Coder, Profile, Reading, Readings
from dreamcoder.files.resuming import SavedAnswers
from dreamcoder.messages import log
from dreamcoder.records import OK, REVIEW, SKIPPED, CodedBy, CodedDream, Dream, Status
from dreamcoder.text.dialogue import telling
from dreamcoder.text.screening import skip_reason

UNUSABLE = "unusable model output"
#: Such a row says nothing of the coder, so it is not scored, and a later run tries it again.
NO_ANSWER = Status(SKIPPED, "no answer from the model")

_BATCH_REPORTS = 32

#: Told how much of the work is done, and how much there is in all.
Progress = Callable[[float, float], None]
_Saved = SavedAnswers[list[Reading | None]]


@dataclass
class _Piece:
    """A part of the report in `row`, which begins there at `offset`."""

    row: int
    offset: int
    dream: Dream
    tokens: int
    reading: Reading | None = None
    answered: bool = False


def code_dreams(
    coder: Coder,
    dreams: Sequence[Dream],
    progress: Progress = lambda *_: None,
    saved_work: Path | None = None,
    screen: bool = True,
) -> list[CodedDream]:
    """One result for each dream, in order. With `saved_work`, a run goes on where it stopped.

    The coder sees only what the dreamer says, at the offsets of the whole text.
    Without `screen`, every text that has a word is coded, whatever it seems to say.
    """
    profile = coder.profile
    saved = SavedAnswers(saved_work, list[Reading | None]) if saved_work else None
    reasons = [skip_reason(dream.text, screen) for dream in dreams]
    told = {
        row: replace(dream, text=telling(dream.text))
        for row, dream in enumerate(dreams)
        if not reasons[row]
    }
    work = [
        piece
        for row, dream in told.items()
        for piece in _cut(coder, _Piece(row, 0, dream, coder.tokens(dream)), profile.window)
    ]
    _answer(coder, work, saved, progress)
    # An answer that loops or overflows is asked for again, for shorter pieces.
    shorter = {
        index: parts
        for index, piece in enumerate(work)
        if piece.reading is None and profile.retry_shorter
        if len(parts := _cut(coder, piece, max(piece.tokens * 2 // 3, 32))) > 1
    }
    _answer(coder, [part for parts in shorter.values() for part in parts], saved, lambda *_: None)
    by_row: list[list[_Piece]] = [[] for _ in dreams]
    for index, piece in enumerate(work):
        by_row[piece.row] += shorter.get(index, [piece])
    return [_result(profile, *row) for row in zip(dreams, by_row, reasons, strict=True)]


def _cut(coder: Coder, whole: _Piece, window: int) -> list[_Piece]:
    if whole.tokens <= window:
        return [whole]

    def piece(start: int, text: str) -> _Piece:
        dream = replace(whole.dream, text=text)
        return _Piece(whole.row, whole.offset + start, dream, coder.tokens(dream))

    text, prompt = whole.dream.text, piece(0, "").tokens
    spans = pieces.cut(text, window - pieces.PROMPT_TOKENS, lambda t: piece(0, t).tokens - prompt)
    return [piece(start, text[start:end]) for start, end in spans]


def _answer(coder: Coder, work: list[_Piece], saved: _Saved | None, progress: Progress) -> None:
    if not work:
        return
    batches = list(_batches(work, coder.batch_tokens))
    dreams = [[piece.dream for piece in batch] for batch in batches]
    done, total = 0, sum(piece.tokens for piece in work)
    progress(done, total)
    with closing(_resumed(coder, dreams, saved) if saved else coder.read(dreams)) as results:
        for index, readings in results:
            for piece, reading in zip(batches[index], readings, strict=True):
                piece.reading, piece.answered = reading, True
                done += piece.tokens
            progress(done, total)


def _batches(work: list[_Piece], tokens: int) -> Iterator[list[_Piece]]:
    """Pieces of like length together, the longest first, so that the cores finish together."""
    ordered = sorted(work, key=lambda piece: -piece.tokens)
    start = 0
    while start < len(ordered):
        size = min(max(tokens // ordered[start].tokens, 1), _BATCH_REPORTS)
        yield ordered[start : start + size]
        start += size


def _resumed(coder: Coder, batches: list[list[Dream]], saved: _Saved) -> Readings:
    identity = coder.profile.key, coder.profile.backend
    questions = [[identity, [(dream.age, dream.text) for dream in batch]] for batch in batches]
    known = list(map(saved.get, questions))
    if any(known):
        log.info(f"Going on from the work saved in {saved.path}.")
    yield from ((index, readings) for index, readings in enumerate(known) if readings)
    if waiting := [index for index, readings in enumerate(known) if not readings]:
        with closing(coder.read([batches[index] for index in waiting])) as results:
            for index, readings in results:
                saved.add(questions[waiting[index]], readings)
                yield waiting[index], readings


def _result(model: Profile, dream: Dream, parts: list[_Piece], reason: str | None) -> CodedDream:
    readings = [(part.offset, part.reading) for part in parts if part.reading]
    coder = CodedBy(model.name, is_model=True)
    if not all(part.answered for part in parts):
        return CodedDream(dream, None, NO_ANSWER, coder)
    if reason or len(readings) < len(parts):
        return CodedDream(dream, None, Status(SKIPPED, reason or UNUSABLE), coder)
    coding = pieces.join([(offset, reading.coding) for offset, reading in readings])
    if any(part.dream.text not in dream.text for part in parts):
        coding = coding.quoting(dream.text)  # Evidence may reach across an interviewer's words.
    doubts = list(dict.fromkeys(doubt for _, reading in readings for doubt in reading.doubts))
    if len(parts) > 1:
        doubts.insert(0, f"coded in {len(parts)} pieces")
    if round(coding.confidence or 0, 3) < (model.review_below or 0):
        doubts.append("low confidence")
    status = Status(REVIEW if doubts else OK, ", ".join(doubts))
    return CodedDream(dream, coding, status, coder)
