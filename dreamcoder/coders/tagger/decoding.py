"""From a report's marks to its codes."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dreamcoder.coders.coder import Reading
from dreamcoder.coders.identity import without_repeats
from dreamcoder.coders.pieces import Span
from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.tagger.heads import Mark
from dreamcoder.coders.tagger.layout import LENGTH, Layout, ends_at_anchor
from dreamcoder.coders.tagger.words import DREAMER_WORD, PREFIX_WORDS, UNIDENTIFIED_WORD, Words
from dreamcoder.records import Code, Coding, Member
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, EVENTS
from dreamcoder.scheme.codes import DREAMER, NO_SETTING, UNIDENTIFIED

UNCERTAIN_EVENTS = "uncertain events"

#: Marks this many words apart, whose probabilities add up to no more than this, are one code.
_REACH, _MOST = 10, 1.2
#: The reach for activities, objects and modifiers, which stand close together.
_NEAR = 2
_TWO_THINGS = re.compile(r"['\u2019]s? |,| (?:and|or|with) ")
#: A joint party's members share the pointer's probability. Each needs this much of it.
_JOINT_SHARE = 0.35
_DEFAULT_THRESHOLD = 0.4
_INDICATED_EVENTS = {n for n, c in EVENTS.items() if c.parties and not c.optional}
_FIXED_PARTIES: dict[Member, list[int]] = {
    (DREAMER, None): [DREAMER_WORD],
    (UNIDENTIFIED, None): [UNIDENTIFIED_WORD],
}


@dataclass(frozen=True)
class _Candidate:
    """Rival marks for one code, the likeliest first."""

    marks: list[Mark]
    span: Span

    @property
    def probability(self) -> float:
        return min(sum(mark.probability for mark in self.marks), 1)

    def mean(self, field: str) -> np.ndarray:
        total = sum(mark.probability for mark in self.marks)
        return np.asarray(sum(getattr(m, field) * (m.probability / total) for m in self.marks))


class Decoder:
    def __init__(self, layout: Layout, manifest: Manifest) -> None:
        self._layout, self._manifest = layout, manifest
        biases = [manifest.class_biases.get(" ".join(output), 0) for output in layout.outputs]
        self._biases = np.array(biases, np.float32)

    def read(self, text: str, words: Words, marks: Sequence[Mark]) -> Reading:
        codes: dict[str, list[Code]] = {name: [] for name in self._manifest.categories}
        parties, certainty = dict(_FIXED_PARTIES), dict.fromkeys(codes, 1.0)
        for name, own in codes.items():
            found = self._candidates(words, [mark for mark in marks if mark.category == name])
            threshold = self._manifest.thresholds.get(name, _DEFAULT_THRESHOLD)
            for candidate in sorted(found, key=lambda candidate: candidate.marks[0].word):
                if candidate.probability < threshold:
                    certainty[name] *= 1 - candidate.probability
                    continue
                code = self._code(words, candidate)
                if name == CHARACTERS.name:
                    parties[code.symbol, len(own)] = [mark.word for mark in candidate.marks]
                elif roles := CATEGORIES[name].roles(code.symbol):
                    code = _with_parties(code, roles, candidate, parties)
                certainty[name] *= code.confidence or 0
                own += code.split() if name == EMOTIONS.name else [code]
            if not own and NO_SETTING in CATEGORIES[name].symbols:
                own.append(Code(NO_SETTING, evidence=""))
        # A row's confidence is for its characters and emotions, with every kind of model.
        confidence = math.prod(c for n, c in certainty.items() if n not in EVENTS)
        events = math.prod(c for n, c in certainty.items() if n in _INDICATED_EVENTS)
        doubts = (UNCERTAIN_EVENTS,) if events < self._manifest.review_below else ()
        coding = Coding({n: tuple(own) for n, own in codes.items()}, confidence=confidence)
        return Reading(without_repeats(coding).mapped(partial(_as_typed, text)), doubts)

    def _candidates(self, words: Words, marks: Sequence[Mark]) -> Iterator[_Candidate]:
        """Marks are rivals for one code if they share its words, or are near and unsure."""
        rest = [(m, self._span(words, m)) for m in sorted(marks, key=lambda m: -m.probability)]
        while rest:
            (best, span), others = rest[0], []
            rivals, total = [best], best.probability
            reach = _NEAR if CATEGORIES[best.category].optional else _REACH
            for mark, own in rest[1:]:
                near = abs(mark.word - best.word) <= reach and total + mark.probability <= _MOST
                if near or _one_phrase(words.recased, span, own):
                    rivals.append(mark)
                    total += mark.probability
                else:
                    others.append((mark, own))
            rest = others
            yield _Candidate(rivals, span)

    def _span(self, words: Words, mark: Mark) -> Span:
        length = int(mark.shares[self._layout.slices[mark.category][LENGTH]].argmax())
        other = mark.word - length if ends_at_anchor(mark.category) else mark.word + length
        other = min(max(other, PREFIX_WORDS), len(words.spans) - 1)
        while other != mark.word and not words.recased[words.spans[other][0]].isalnum():
            other += 1 if other < mark.word else -1
        first, last = sorted((mark.word, other))
        return words.spans[first][0], words.spans[last][1]

    def _code(self, words: Words, candidate: _Candidate) -> Code:
        category, shares = candidate.marks[0].category, candidate.mean("shares")
        scores = np.log(shares + 1e-9) + self._biases
        for own in self._layout.slices[category].values():
            scores[own] -= scores[own].max()
        # Each class takes its likeliest choice, unless they make a code that can't be.
        symbols, outputs = self._layout.symbols[category]
        chosen = int((outputs @ scores).argmax())
        confidence = candidate.probability * math.prod(shares[outputs[chosen] > 0].tolist())
        start, end = candidate.span
        return Code(symbols[chosen], (), words.recased[start:end], start, min(confidence, 1))


def _one_phrase(text: str, one: Span, other: Span) -> bool:
    """Whether they overlap. "My sister's baby" holds two people, and so may a list."""
    (_, inner), (start, end) = sorted((one, other), key=lambda span: span[1])
    return start < inner and not _TWO_THINGS.search(text, inner - 2, end)


def _as_typed(text: str, code: Code) -> Code:
    if code.start is None or not code.evidence:
        return code
    return replace(code, evidence=text[code.start : code.start + len(code.evidence)])


def _with_parties(
    code: Code, roles: int, candidate: _Candidate, known: Mapping[Member, list[int]]
) -> Code:
    """Nobody is on both sides."""
    parties: list[list[Member]] = []
    for pointers in candidate.mean("pointers")[:roles]:
        free = [member for member in known if not any(member in party for party in parties)]
        shares = {member: float(pointers[known[member]].sum()) for member in free}
        best = max(free, key=shares.__getitem__, default=(UNIDENTIFIED, None))
        joint = [m for m in free if shares[m] > _JOINT_SHARE and m[0] != UNIDENTIFIED]
        parties.append(joint if len(joint) > 1 else [best])
    return code.with_members(parties)
