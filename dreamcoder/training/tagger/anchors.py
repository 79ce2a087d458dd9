"""A coding as the tagger learns it: each code at one word of its evidence."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from dreamcoder.coders.tagger.layout import LENGTH, LONGEST_EVIDENCE, Layout, ends_at_anchor
from dreamcoder.coders.tagger.words import DREAMER_WORD, PREFIX_WORDS, UNIDENTIFIED_WORD, Words
from dreamcoder.records import Code, Coding, Member
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS
from dreamcoder.scheme.codes import DREAMER, UNIDENTIFIED
from dreamcoder.training.tagger.kinship import as_told


@dataclass(frozen=True)
class Anchor:
    """`outputs` are the class head's right choices, and `parties` the words of each role."""

    category: str
    word: int
    outputs: list[int]
    parties: list[list[int]]


@dataclass(frozen=True)
class TaggedReport:
    """Only the categories in `coded` give a loss for the codes that they lack."""

    words: Words
    anchors: list[Anchor]
    coded: list[str]


def tag(
    text: str, words: Words, coding: Coding, layout: Layout, forget_names: bool = False
) -> TaggedReport:
    """Codes without words are left out. Where words are unknown, so is the rest of the category."""
    anchors: dict[tuple[str, int], Anchor] = {}
    people: dict[int | None, int] = {}

    def party(members: list[Member]) -> list[int]:
        fixed = {DREAMER: DREAMER_WORD, UNIDENTIFIED: UNIDENTIFIED_WORD}
        found = (fixed.get(name, people.get(_link(coding, name, link))) for name, link in members)
        return [word for word in found if word is not None]

    for name in layout.categories:
        for index, code in enumerate(coding.codes.get(name, ())):
            if not (span := _span(code, words)):
                continue
            backwards = ends_at_anchor(name)
            candidates = [w for w in span if text[words.spans[w][0]].isalnum()] or [*span]
            forget = forget_names and name == CHARACTERS.name
            choices = layout.choices(name, as_told(code, text) if forget else code.symbol)
            outputs = [layout.outputs.index((name, *choice)) for choice in choices.items()]
            parties = list(map(party, code.members))
            for word in reversed(candidates) if backwards else candidates:
                twin = anchors.get((name, word))
                if twin and CATEGORIES[name].parties == 1 and twin.outputs[:-1] == outputs:
                    twin.parties[0].extend(parties[0])  # One feeling or fate that several share.
                    break
                if not twin:
                    length = min(abs(word - span[0 if backwards else -1]), LONGEST_EVIDENCE - 1)
                    outputs.append(layout.slices[name][LENGTH].start + length)
                    anchors[name, word] = Anchor(name, word, outputs, parties)
                    if name == CHARACTERS.name:
                        people[index] = word
                    break
    coded = [n for n, codes in coding.codes.items() if all(c.evidence is not None for c in codes)]
    return TaggedReport(words, list(anchors.values()), coded)


def _link(coding: Coding, symbol: str, link: int | None) -> int | None:
    """A table names a party by its symbol, which settles who it is if one character has it."""
    alike = [index for index, code in enumerate(coding.characters) if code.symbol == symbol]
    return alike[0] if link is None and len(alike) == 1 else link


def _span(code: Code, words: Words) -> range:
    if not code.evidence or code.start is None:
        return range(0)
    first = bisect_right(words.spans, code.start, PREFIX_WORDS, key=lambda span: span[1])
    end = code.start + len(code.evidence)
    return range(first, bisect_left(words.spans, end, PREFIX_WORDS, key=lambda span: span[0]))
