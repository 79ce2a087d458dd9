"""Making coded dreams fit to learn from: a target with evidence needs words for every code."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.devices import nearest_device
from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.seq2seq.formats import target_format
from dreamcoder.coders.seq2seq.targets import TargetFormat
from dreamcoder.errors import DreamcoderError, Note, plural
from dreamcoder.records import Code, CodedDream, Coding
from dreamcoder.scheme.pairing import character_likeness, emotion_likeness, pair_up
from dreamcoder.text import SpanFinder

#: Read a sentence or two at a time, the model mentions people and feelings that it passes over
#: in the whole report.
_CLOSE_READING = 48
_LIKENESS = {"characters": character_likeness, "emotions": emotion_likeness}


def prepare(
    dreams: Sequence[CodedDream],
    target: TargetFormat,
    start: ModelFolder | None,
    device: str,
    note: Note,
) -> list[CodedDream]:
    codings = [row.coding for row in dreams if row.coding]
    characters = sum(len(coding.characters) for coding in codings)
    emotions = sum(len(coding.single("emotions")) for coding in codings)
    note(
        f"Read {plural(len(dreams), 'dream')} with {plural(characters, 'character')} "
        f"and {plural(emotions, 'emotion')}."
    )
    if not target.has_evidence:
        return list(dreams)
    if any(coding.scheme != target.scheme for coding in codings):
        raise DreamcoderError(
            "These codes are in the merged scheme, and would teach a model of full codes that a "
            "mother is merely 'known'. Train one of the paper's formats: --variant comma."
        )
    rows = [
        replace(row, coding=_located(row.coding, row.dream.text)) for row in dreams if row.coding
    ]
    if not (wanted := sum(map(_untied, rows))):
        return rows
    usable = start and target_format(start.manifest.target).has_evidence
    model = start if start and usable else ModelFolder.open()
    note(f"Finding the words behind {plural(wanted, 'code')} with {model.manifest.coder}.")
    for window in model.manifest.window, _CLOSE_READING:
        waiting = [index for index, row in enumerate(rows) if _untied(row)]
        coder = load_coder(model.adjusted(window=window), note, device=nearest_device(device))
        for index, guess in zip(
            waiting, code_dreams(coder, [rows[i].dream for i in waiting]), strict=True
        ):
            rows[index] = replace(rows[index], coding=tie(rows[index].coding, guess.coding))
    kept, untied = [row for row in rows if not _untied(row)], sum(map(_untied, rows))
    note(f"Tied {plural(wanted - untied, 'code')} to words; {untied:,} could not be tied.")
    if untied:
        lost = plural(len(rows) - len(kept), "dream")
        note(f"Left out {lost} with such a code, which would teach the model to miss it.")
    if not kept:
        raise DreamcoderError(
            "No dream had all its codes tied to words. Add an 'evidence' column, with cells such "
            "as '1FMA: my mother; D AP: scared'."
        )
    return kept


def _untied(row: CodedDream) -> int:
    return sum(item.evidence is None for item in row.coding.items) if row.coding else 0


def _located(coding: Coding, text: str) -> Coding:
    """The coding with an offset for all its evidence. Words that aren't in the report are lost."""
    finder = SpanFinder(text)

    def locate(item: Code) -> Code:
        if not item.evidence or item.start is not None:
            return item
        spans = finder.spans(item.evidence)
        return replace(item, start=spans[0][0]) if spans else replace(item, evidence=None)

    return replace(coding, codes={n: tuple(map(locate, coding.single(n))) for n in _LIKENESS})


def tie(coding: Coding | None, guess: Coding | None) -> Coding | None:
    """`coding`, its codes without evidence given the words of the likeliest mention in `guess`."""
    if coding is None or guess is None:
        return coding
    tied = {n: _tied(coding.codes[n], guess.codes[n], alike) for n, alike in _LIKENESS.items()}
    return replace(coding, codes=tied)


def _tied(
    items: tuple[Code, ...], guesses: tuple[Code, ...], likeness: Callable[[str, str], int]
) -> tuple[Code, ...]:
    taken = {word for item in items for word in (item.evidence or "").lower().split()[-1:]}
    mentions = [g for g in guesses if g.evidence and g.evidence.lower().split()[-1] not in taken]
    waiting = [index for index, item in enumerate(items) if item.evidence is None]
    pairs = pair_up([items[i].written for i in waiting], [m.written for m in mentions], likeness)
    found = {waiting[i]: mentions[j] for i, j in pairs.items()}
    return tuple(
        replace(item, evidence=found[i].evidence, start=found[i].start) if i in found else item
        for i, item in enumerate(items)
    )
