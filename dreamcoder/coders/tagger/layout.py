"""What the heads' outputs mean. A model stores its own layout, so the scheme can grow."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EVENTS, OBJECTS
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import NO_SETTING, NON_HUMANS

#: The class that says how many more words than the anchor the evidence has.
LENGTH = "length"
LONGEST_EVIDENCE = 6
#: Who, and to whom.
ROLES = 2
#: A party's distance counts by its sign and its power of two, up to this many of them.
DISTANCES = 11


@dataclass(frozen=True)
class Layout:
    """The choices of each class of each category, in the order of the heads' outputs."""

    classes: Mapping[str, Mapping[str, Sequence[str]]]

    @classmethod
    def of(cls, names: Iterable[str]) -> "Layout":
        classes = {n: {c: [*words] for c, words in CATEGORIES[n].classes.items()} for n in names}
        # An animal or a creature has no gender, identity or age, so it is one more gender.
        classes[CHARACTERS.name]["gender"] += NON_HUMANS
        lengths = {LENGTH: list(map(str, range(LONGEST_EVIDENCE)))}
        return cls({name: own | lengths for name, own in classes.items()})

    @cached_property
    def categories(self) -> list[str]:
        return list(self.classes)

    @cached_property
    def outputs(self) -> list[tuple[str, str, str]]:
        """The category, class and choice of each output of the class head."""
        classes = ((n, c, choices) for n, own in self.classes.items() for c, choices in own.items())
        return [(name, group, choice) for name, group, choices in classes for choice in choices]

    @cached_property
    def slices(self) -> dict[str, dict[str, slice]]:
        def span(name: str, group: str, choices: Sequence[str]) -> slice:
            start = self.outputs.index((name, group, choices[0]))
            return slice(start, start + len(choices))

        return {n: {c: span(n, c, own[c]) for c in own} for n, own in self.classes.items()}

    def choices(self, category: str, symbol: str) -> dict[str, str]:
        """A symbol's choice in each class that it has."""
        found = {}
        for group, choices in self.classes[category].items():
            if group != LENGTH and (fitting := [c for c in choices if symbol.startswith(c)]):
                found[group] = max(fitting, key=len)
                symbol = symbol[len(found[group]) :]
        return found

    @cached_property
    def symbols(self) -> dict[str, tuple[list[str], NDArray[np.float32]]]:
        """The symbols that each category can have, and for each a row that marks its outputs."""
        index = {output: number for number, output in enumerate(self.outputs)}
        found = {}
        for name in self.classes:
            symbols = [s for s in CATEGORIES[name].symbols if s != NO_SETTING]
            if name == CHARACTERS.name:
                symbols = [s for s in symbols if not Character.of(s).impossibility]
            marked = np.zeros((len(symbols), len(index)), np.float32)
            for row, symbol in zip(marked, symbols, strict=True):
                row[[index[name, *choice] for choice in self.choices(name, symbol).items()]] = 1
            found[name] = symbols, marked
        return found

    @cached_property
    def subclasses(self) -> dict[str, NDArray[np.float32]]:
        """For each of a category's symbols, a row that marks its subclass. Characters have one."""
        found = {}
        for name, (symbols, _) in self.symbols.items():
            length = 0 if name == CHARACTERS.name else 1 if CATEGORIES[name].parties == 2 else None
            keys = [symbol[:length] for symbol in symbols]
            found[name] = np.equal.outer(keys, sorted(set(keys))).astype(np.float32)
        return found


def ends_at_anchor(category: str) -> bool:
    """Evidence ends at the anchor in "my old friend", and begins there in "chased me"."""
    return category not in EVENTS or category == OBJECTS.name


def distance_buckets(anchors: NDArray[np.int64], words: int) -> NDArray[np.int64]:
    """For each anchor and each word, the index of their distance in the heads' table."""
    gaps = np.arange(words) - anchors[:, None]
    powers = np.minimum(np.frexp(np.abs(gaps))[1], DISTANCES)
    buckets: NDArray[np.int64] = DISTANCES + np.sign(gaps) * powers
    return buckets
