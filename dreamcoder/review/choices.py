"""The scheme as the choices that the page offers, each with the codebook's words and example."""

import string
from dataclasses import dataclass
from functools import cache

from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, Category
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codebook import codebook
from dreamcoder.scheme.codes import DREAMER, UNIDENTIFIED


@dataclass(frozen=True)
class Choice:
    """`means` is the codebook's fuller wording of `words`."""

    symbol: str
    words: str
    means: str
    example: str
    typed: str


@dataclass(frozen=True)
class Place:
    """One place of a symbol. A choice of several letters can fill the places after it too."""

    name: str
    choices: list[Choice]


@dataclass(frozen=True)
class Offer:
    """`key` chooses the category. `roles` has each symbol's number of parties."""

    name: str
    label: str
    noun: str
    key: str
    rules: tuple[str, ...]
    places: list[Place]
    roles: dict[str, int]
    impossible: dict[str, str]


@dataclass(frozen=True)
class Scheme:
    rules: tuple[str, ...]
    categories: list[Offer]


@cache
def scheme() -> Scheme:
    taken = {DREAMER, UNIDENTIFIED}
    offers = []
    for category in CATEGORIES.values():
        letters = (category.letters + category.name).upper() + string.ascii_uppercase
        free = (letter for letter in letters if letter.isalpha() and letter not in taken)
        taken.add(key := "" if category is CHARACTERS else next(free))
        people = category.symbols if category is CHARACTERS else ()
        offers.append(
            Offer(
                *(category.name, category.label, category.noun, key),
                codebook().categories[category.name].rules,
                _places(category),
                {symbol: category.roles(symbol) for symbol in category.symbols},
                {s: why for s in people if (why := Character.of(s).impossibility)},
            )
        )
    return Scheme(codebook().general, offers)


def _places(category: Category) -> list[Place]:
    tables = codebook().categories[category.name].tables
    everywhere = (t for entry in codebook().categories.values() for t in entry.tables)
    shared = {table.name: table for table in reversed(list(everywhere))}
    places = []
    for index, (name, words) in enumerate(category.classes.items()):
        told = {c.symbol: c for c in (tables[index] if tables[index:] else shared[name]).choices}
        choices = [
            Choice(s, own, *told[s][1:]) if s in told else Choice(s, own, own, "", "")
            for s, own in words.items()
        ]
        places.append(Place("number" if name == "status" else name, choices))
    # The codebook lists last what ends a symbol early: an animal, or no setting.
    for choice in (c for table in tables[len(places) :] for c in table.choices if c.symbol):
        whole = next(s for s in category.other_symbols if s.endswith(choice.symbol))
        own = Choice(choice.symbol, choice.means, *choice[1:])
        places[len(whole) - len(choice.symbol)].choices.append(own)
    return places
