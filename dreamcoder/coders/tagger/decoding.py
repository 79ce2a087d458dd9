"""From a report's marks to its codes."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from dreamcoder.coders.coder import Reading
from dreamcoder.coders.identity import without_repeats
from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.tagger.candidates import Candidate, candidates
from dreamcoder.coders.tagger.heads import Floats, Mark
from dreamcoder.coders.tagger.layout import Layout
from dreamcoder.coders.tagger.words import DREAMER_WORD, UNIDENTIFIED_WORD, Words
from dreamcoder.records import Code, Coding, Member
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, EVENTS
from dreamcoder.scheme.codes import DREAMER, NO_SETTING, UNIDENTIFIED

UNCERTAIN_EVENTS = "uncertain events"

#: A joint party's members share the pointer's probability. Each needs this much of it.
_JOINT_SHARE = 0.35
_DEFAULT_THRESHOLD = 0.4
_INDICATED_EVENTS = {n for n, c in EVENTS.items() if c.parties and not c.optional}
_FIXED_PARTIES: dict[Member, list[int]] = {
    (DREAMER, None): [DREAMER_WORD],
    (UNIDENTIFIED, None): [UNIDENTIFIED_WORD],
}


class Decoder:
    def __init__(self, layout: Layout, manifest: Manifest) -> None:
        self._layout, self._manifest = layout, manifest
        biases = [manifest.class_biases.get(" ".join(output), 0) for output in layout.outputs]
        self._biases = np.array(biases, np.float32)

    def read(self, text: str, words: Words, marks: Sequence[Mark]) -> Reading:
        codes: dict[str, list[Code]] = {name: [] for name in self._manifest.categories}
        parties, certainty = dict(_FIXED_PARTIES), dict.fromkeys(codes, 1.0)
        for name, own in codes.items():
            found = candidates([m for m in marks if m.category == name], words, self._layout)
            ordered = sorted(found, key=lambda candidate: candidate.marks[0].word)
            chosen = self._chosen(name, ordered, words.recased)
            for index, candidate in enumerate(ordered):
                if not (code := chosen.get(index)):
                    certainty[name] *= 1 - candidate.probability
                    continue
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
        return Reading(without_repeats(coding).quoting(text), doubts)

    def _chosen(self, name: str, found: Sequence[Candidate], text: str) -> dict[int, Code]:
        """The code of each candidate that gets one."""
        if not found:
            return {}
        symbols, outputs = self._layout.symbols[name]
        shares = np.array([candidate.mean("shares") for candidate in found])
        scores = np.log(shares + 1e-9) + self._biases
        for own in self._layout.slices[name].values():
            scores[:, own] -= scores[:, own].max(1, keepdims=True)
        odds = np.exp(scores @ outputs.T) + 1e-30  # Only symbols that can be are weighed.
        present = np.array([candidate.probability for candidate in found])
        threshold = self._manifest.thresholds.get(name, _DEFAULT_THRESHOLD)
        if self._manifest.by_count:
            picks = _by_count(present, odds, self._layout.subclasses[name], threshold)
        else:
            picks = {int(i): int(odds[i].argmax()) for i in np.flatnonzero(present >= threshold)}
        chosen = {}
        for index, best in picks.items():
            start, end = found[index].span
            sure = float(present[index] * shares[index, outputs[best] > 0].prod())
            chosen[index] = Code(symbols[best], (), text[start:end], start, min(sure, 1))
        return chosen


def _by_count(
    present: Floats, odds: Floats, subclasses: Floats, threshold: float
) -> dict[int, int]:
    """Decides how many of each subclass there are, and gives the likeliest candidates a symbol.

    Three unsure marks for a fight make one fight likely, though none of them is.
    """
    chances = present[:, None] * (odds @ subclasses) / odds.sum(1, keepdims=True)
    at_least = np.zeros((len(chances) + 1, chances.shape[1]))
    at_least[0] = 1
    for row in chances:
        at_least[1:] += row * (at_least[:-1] - at_least[1:])
    likely = sorted(np.argwhere(at_least[1:] >= threshold), key=lambda at: -at_least[1:][*at])
    picks = {}
    for _, subclass in likely[: len(chances)]:
        index = int(chances[:, subclass].argmax())
        chances[index] = -1
        picks[index] = int((odds[index] * subclasses[:, subclass]).argmax())
    return picks


def _with_parties(
    code: Code, roles: int, candidate: Candidate, known: Mapping[Member, list[int]]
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
