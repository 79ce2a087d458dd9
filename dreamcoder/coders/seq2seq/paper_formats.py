"""The target formats of Cortal (2024), sections 3.3.2 and 4.1. They use the merged scheme.

The paper doesn't show an animal, a creature or the dreamer. Here an animal or a creature has a
status and an identity only, and the dreamer is `D`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from dreamcoder.coders.coder import Reading
from dreamcoder.records import Code, Coding, Dream
from dreamcoder.scheme import codes
from dreamcoder.scheme.character import Character
from dreamcoder.text.letters import for_model

NO_CHARACTER = "There is no character."
NO_EMOTION = "There is no emotion."

_STATUSES = codes.NUMBERS | {"1": "individual alive", "2": "group alive"}
_FEELINGS = {"AN": "angry", "AP": "apprehensive", "SD": "sad", "CO": "confused", "HA": "happy"}
_CHARACTERS = [
    *map("".join, product(codes.NUMBERS, codes.GENDERS, "KPOES", "AC")),
    *map("".join, product(codes.NUMBERS, codes.NON_HUMANS)),
]
_PART = re.compile(r"(\[CHARACTERS?\]|\[EMOTION\]|There is no (?:character|emotion)\.?)", re.I)


def _describe(code: str, style: str) -> str:
    if style == "symbols":
        return code
    character = Character.of(code)
    words = _STATUSES[character.status], *character.words[1:]
    classes = [(name, word) for name, word in zip(codes.CLASSES, words, strict=True) if word]
    if style == "marker":
        return " ".join(f"[{name.upper()}] {word}" for name, word in classes)
    return ", ".join(word if style == "comma" else f"{name} is {word}" for name, word in classes)


def _key(words: str) -> str:
    return re.sub(r"[\s.]", "", words.lower())


_CODE_OF = {
    style: {_key(_describe(code, style)): code for code in _CHARACTERS}
    for style in ("phrases", "symbols", "comma", "marker")
}
_EMOTION_OF = {
    _key(f"{who} is {word}"): (emotion, (who,))
    for who in (*_CHARACTERS, codes.DREAMER, codes.UNIDENTIFIED)
    for emotion, word in _FEELINGS.items()
}


@dataclass(frozen=True)
class PaperFormat:
    """`first` is what comes first: "group", "individual", "emotion", or nothing special."""

    name: str
    style: str = "phrases"
    first: str = ""
    hides_names: bool = False
    characters_only: bool = False
    scheme: str = codes.MERGED

    def source(self, dream: Dream) -> str:
        if not self.hides_names:
            return for_model(dream.text)
        from dreamcoder.coders.seq2seq.person_names import hide_names

        return hide_names(for_model(dream.text))

    def write(self, coding: Coding) -> str:
        coding = coding.merged()
        cast = [character.symbol for character in coding.characters]
        if self.first in ("group", "individual"):
            cast.sort(key=lambda code: Character.of(code).is_group != (self.first == "group"))
        characters = [
            f"[CHARACTER] {_describe(code, self.style)}"
            + ("" if self.style == "symbols" or self.characters_only else f" [SYMBOL] {code}")
            for code in cast
        ]
        emotions = [
            f"[EMOTION] {e.parties[0]} is {_FEELINGS[e.symbol]}" for e in coding.single("emotions")
        ]
        steps = [" ".join(characters) or NO_CHARACTER, " ".join(emotions) or NO_EMOTION]
        if self.characters_only:
            return steps[0]
        return " ".join(reversed(steps) if self.first == "emotion" else steps)

    def read(
        self, output: str, text: str, certainty: Callable[[int, int], float] | None = None
    ) -> Reading | None:
        """As in the paper, the words count, not the symbol, and any fault voids the answer."""
        opening, *parts = _PART.split(output)
        characters, emotions, steps, end = [], [], set(), len(opening)
        for marker, body in zip(parts[::2], parts[1::2], strict=True):
            start, end = end, end + len(marker) + len(body)
            confidence = certainty(start, end) if certainty else None
            steps.add("character" if "character" in marker.lower() else "emotion")
            words = _key(body.partition("[SYMBOL]")[0]).rstrip(",;")
            if marker.upper().startswith("[CHARACTER") and words in _CODE_OF[self.style]:
                characters.append(Code(_CODE_OF[self.style][words], confidence=confidence))
            elif marker.upper() == "[EMOTION]" and _key(body) in _EMOTION_OF:
                emotions.append(Code(*_EMOTION_OF[_key(body)], confidence=confidence))
            elif marker.startswith("[") or body.strip():
                return None
        needed = {"character"} if self.characters_only else {"character", "emotion"}
        if _key(opening) not in ("", "characters:") or not steps >= needed:
            return None
        felt = {} if self.characters_only else {"emotions": tuple(emotions)}
        return Reading(Coding({"characters": tuple(characters), **felt}, codes.MERGED))


PAPER_FORMATS = [
    PaperFormat("baseline"),
    PaperFormat("no_semantics", style="symbols"),
    PaperFormat("no_names", hides_names=True),
    PaperFormat("first_group", first="group"),
    PaperFormat("first_individual", first="individual"),
    PaperFormat("first_emotion", first="emotion"),
    PaperFormat("comma", style="comma"),
    PaperFormat("marker", style="marker"),
]
