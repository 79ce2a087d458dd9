"""The shipped model's target: the report's words, then the code in words, in report order.

    my mother: one female mother adult; a dog: one animal; | scared: I afraid;

Characters stand before the bar and emotions after it.
"""

import re
from collections.abc import Callable
from difflib import get_close_matches
from itertools import product

from dreamcoder.coders.coder import Reading
from dreamcoder.records import Code, Coding, Dream
from dreamcoder.scheme import codes
from dreamcoder.text.letters import for_model, search_key
from dreamcoder.text.span_finder import SpanFinder

#: The model's words for each symbol, where they aren't the scheme's own.
_NUMBERS = codes.NUMBERS | {"1": "one", "3": "dead", "5": "imaginary"}
_NUMBERS |= {"7": "original", "8": "changed"}
_GENDERS = codes.GENDERS | {"J": "mixed", "I": "unknown"}
_IDENTITIES = codes.IDENTITIES | {"Y": "family", "P": "famous", "O": "job"}
_AGES = codes.AGES | {"T": "teen"}
_FEELINGS = {"AN": "angry", "AP": "afraid", "SD": "sad", "CO": "confused", "HA": "happy"}

_WORDS_OF = {
    "".join(symbol for symbol, _ in parts): " ".join(word for _, word in parts)
    for classes in ((_NUMBERS, _GENDERS, _IDENTITIES, _AGES), (_NUMBERS, codes.NON_HUMANS))
    for parts in product(*(symbols.items() for symbols in classes))
} | {codes.DREAMER: "I", codes.UNIDENTIFIED: "unidentified"}
_CODE_OF = {words: code for code, words in _WORDS_OF.items()}
_EMOTION_OF = {word: emotion for emotion, word in _FEELINGS.items()}
_ITEM = re.compile(r"[^;\s][^;]*;?")

NO_EVIDENCE = "a code's words are not in the report"
UNREADABLE = "part of the model's answer was unusable"


def _phrase(evidence: str) -> str:
    return " ".join(re.sub(r"[:;|]", " ", for_model(evidence)).split())


class EvidenceFormat:
    scheme = codes.FULL

    def source(self, dream: Dream) -> str:
        return f"Dream of {dream.age}: {for_model(dream.text)}"

    def write(self, coding: Coding) -> str:
        """The target for a coding. Codes with no evidence are left out."""
        cast = coding.characters
        items = [
            f"{_phrase(character.evidence)}: {_WORDS_OF[character.symbol]};"
            for character in sorted(cast, key=lambda c: c.start or 0)
            if character.evidence
        ]
        items.append("|")
        for emotion in sorted(coding.single("emotions"), key=lambda e: e.start or 0):
            if emotion.evidence:
                who = self._who(emotion, cast)
                items.append(f"{_phrase(emotion.evidence)}: {who} {_FEELINGS[emotion.symbol]};")
        return " ".join(items)

    @staticmethod
    def _who(emotion: Code, cast: tuple[Code, ...]) -> str:
        """A listed character is named by its evidence, anyone else by the words of the code."""
        who, link = emotion.members[0][0]
        linked = () if link is None else (cast[link],)
        for character in (*linked, *cast):
            if character.symbol == who and character.evidence:
                return _phrase(character.evidence)
        return _WORDS_OF[who]

    def read(
        self, output: str, text: str, certainty: Callable[[int, int], float] | None = None
    ) -> Reading | None:
        if (bar := output.find("|")) < 0:
            return None
        reader = _Reader(text)
        for start, end, add in (0, bar, reader.character), (bar + 1, len(output), reader.emotion):
            for match in _ITEM.finditer(output, start, end):
                phrase, _, words = match[0].rstrip("; ").rpartition(":")
                add(phrase.strip(), words.strip(), certainty and certainty(*match.span()))
        if UNREADABLE in reader.doubts and not reader.characters:
            return None
        found = {"characters": tuple(reader.characters), "emotions": tuple(reader.emotions)}
        return Reading(Coding(found), tuple(dict.fromkeys(reader.doubts)))


class _Reader:
    """Turns the items of one answer into codes that are tied to spans of the report."""

    def __init__(self, text: str) -> None:
        self.characters: list[Code] = []
        self.emotions: list[Code] = []
        self.doubts: list[str] = []
        self._text = text
        self._finder = SpanFinder(text)
        self._phrases: list[str] = []
        self._used: dict[tuple[str, str], set[int]] = {}
        self._last = {"characters": 0, "emotions": 0}

    def character(self, phrase: str, words: str, confidence: float | None) -> None:
        code = _CODE_OF.get(words, "")
        if not codes.is_character(code):
            self.doubts.append(UNREADABLE)
        elif place := self._place(phrase, code, "characters"):
            self.characters.append(Code(code, (), *place, confidence))
            self._phrases.append(search_key(phrase))

    def emotion(self, phrase: str, words: str, confidence: float | None) -> None:
        person, _, feeling = words.rpartition(" ")
        index = None if person == "I" else self._listed(search_key(person))
        who = _CODE_OF.get(person) if index is None else self.characters[index].symbol
        if who is None or feeling not in _EMOTION_OF:
            self.doubts.append(UNREADABLE)
        elif place := self._place(phrase, words, "emotions"):
            links = () if index is None else ((index,),)
            self.emotions.append(Code(_EMOTION_OF[feeling], (who,), *place, confidence, links))

    def _listed(self, key: str) -> int | None:
        """The character that these words name: by its whole evidence, else by its last words.

        The model can miscopy a letter of a rare name, so all but the same words count too.
        """
        whole = [i for i, phrase in enumerate(self._phrases) if phrase == key]
        partly = [i for i, p in enumerate(self._phrases) if len(key) > 2 and p.endswith(key)]
        if whole or partly:
            return [*whole, *partly][0]
        nearly = get_close_matches(key, self._phrases, cutoff=0.92)
        return self._phrases.index(nearly[0]) if nearly else None

    def _place(self, phrase: str, code: str, kind: str) -> tuple[str | None, int | None] | None:
        """An item's evidence and offset; None for one that repeats more than its words do."""
        spans = self._finder.spans(phrase)
        used = self._used.setdefault((search_key(phrase), code), set())
        if not spans and not used:
            used.add(-1)
            self.doubts.append(NO_EVIDENCE)
            return None, None
        free = [span for span in spans if span[0] not in used]
        if not free:
            return None
        start, end = next((span for span in free if span[0] >= self._last[kind]), free[0])
        used.add(start)
        self._last[kind] = start
        return self._text[start:end], start
