"""Making coded dreams fit to learn from: a target with evidence needs words for every code."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.devices import nearest_device
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import log, plural
from dreamcoder.records import Code, CodedDream, Coding
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, EVENTS
from dreamcoder.scheme.codes import FULL, NO_SETTING, merge
from dreamcoder.scheme.pairing import character_likeness, pair_up
from dreamcoder.text.span_finder import SpanFinder

#: With this threshold, the tagger also names the words that it would pass over.
_ANY_CANDIDATE = 0.01


def tell_counts(rows: Sequence[CodedDream]) -> None:
    codings = [row.coding for row in rows if row.coding]
    counts = [
        plural(sum(len(coding.single(category.name)) for coding in codings), category.noun)
        for category in (CHARACTERS, EMOTIONS)
    ]
    log.info(f"Read {plural(len(rows), 'dream')} with {' and '.join(counts)}.")
    if events := Counter(name for coding in codings for name in coding.codes if name in EVENTS):
        log.info(f"Dreams coded for events: {', '.join(f'{n} {c:,}' for n, c in events.items())}.")


def with_words(
    rows: Sequence[CodedDream], start: ModelFolder | None, device: str
) -> list[CodedDream]:
    """The rows with their codes tied to words, as far as `start` or the default model can."""
    if any(row.coding and row.coding.scheme != FULL for row in rows):
        raise DreamcoderError(
            "These codes are in the merged scheme, and would teach a model of full codes that a "
            "mother is merely 'known'. Train one of the paper's formats: --variant comma."
        )
    rows = [replace(r, coding=_located(r.coding, r.dream.text)) for r in rows if r.coding]
    if not (wanted := sum(map(untied, rows))):
        return rows
    model = start or ModelFolder.open()
    log.info(f"Finding the words behind {plural(wanted, 'code')} with {model.manifest.coder}.")
    for reader in model, model.adjusted(thresholds=dict.fromkeys(CATEGORIES, _ANY_CANDIDATE)):
        waiting = [index for index, row in enumerate(rows) if untied(row)]
        coder = load_coder(reader, device=nearest_device(device))
        guesses = code_dreams(coder, [rows[index].dream for index in waiting], screen=False)
        for index, guess in zip(waiting, guesses, strict=True):
            if (own := rows[index].coding) and guess.coding:
                rows[index] = replace(rows[index], coding=tie(own, guess.coding))
    left = sum(map(untied, rows))
    log.info(f"Tied {plural(wanted - left, 'code')} to words; {left:,} could not be tied.")
    if not any(code.evidence for row in rows if row.coding for code in row.coding.items):
        raise DreamcoderError(
            "No code could be tied to words. Add an 'evidence' column, with cells such as "
            "'1FMA: my mother; D AP: scared'."
        )
    return rows


def untied(row: CodedDream) -> int:
    return sum(item.evidence is None for item in row.coding.items) if row.coding else 0


def _located(coding: Coding, text: str) -> Coding:
    """The coding with an offset for all its evidence. Words that aren't in the report are lost."""
    finder, taken = SpanFinder(text), set[tuple[str, int]]()

    def locate(name: str, code: Code) -> Code:
        if code.symbol == NO_SETTING:
            return replace(code, evidence="")
        if not code.evidence or code.start is not None:
            return code
        if not (spans := finder.spans(code.evidence)):
            return replace(code, evidence=None)
        start, end = next((span for span in spans if (name, span[0]) not in taken), spans[0])
        if not code.parties:  # Several can share one feeling's words, but not one character's.
            taken.add((name, start))
        return replace(code, evidence=text[start:end], start=start)

    codes = {n: coding.single(n) if n == EMOTIONS.name else c for n, c in coding.codes.items()}
    return replace(coding, codes={n: tuple(locate(n, c) for c in own) for n, own in codes.items()})


def tie(coding: Coding, guess: Coding) -> Coding:
    """`coding`, its codes without evidence given the words of the likeliest mention in `guess`."""
    tied = {n: _tied(n, codes, guess.codes.get(n, ())) for n, codes in coding.codes.items()}
    return replace(coding, codes=tied)


def _tied(name: str, codes: tuple[Code, ...], guesses: tuple[Code, ...]) -> tuple[Code, ...]:
    def likeness(code: Code, other: Code) -> int:
        if name == CHARACTERS.name:
            return character_likeness(code.symbol, other.symbol)
        # The same subclass counts for more than the same person.
        parties = zip(map(merge, code.parties), map(merge, other.parties), strict=False)
        place = not code.parties and code.symbol[0] == other.symbol[0]
        return 3 * (code.subclass == other.subclass) + 2 * sum(a == b for a, b in parties) + place

    taken = {word for code in codes for word in (code.evidence or "").lower().split()[-1:]}
    mentions = [g for g in guesses if g.evidence and g.evidence.lower().split()[-1] not in taken]
    mentions.sort(key=lambda mention: -(mention.confidence or 0))
    waiting = [index for index, code in enumerate(codes) if code.evidence is None]
    pairs = pair_up([codes[index] for index in waiting], mentions, likeness)
    found = {waiting[i]: mentions[j] for i, j in pairs.items()}
    return tuple(
        replace(code, evidence=found[i].evidence, start=found[i].start) if i in found else code
        for i, code in enumerate(codes)
    )
