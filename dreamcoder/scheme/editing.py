"""Changing one code of a coding. What happens to a character happens in its other codes too."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dreamcoder.errors import DreamcoderError
from dreamcoder.records import Code, Coding, Member
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, Category
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import DREAMER, MERGED, UNIDENTIFIED, is_character


def linked(coding: Coding) -> Coding:
    """The coding with each party linked to its character, where only one has that symbol."""
    symbols = [character.symbol for character in coding.characters]

    def member(name: str, link: int | None) -> Member:
        return name, symbols.index(name) if symbols.count(name) == 1 else link

    return coding.mapped(lambda c: c.with_members([[member(*m) for m in p] for p in c.members]))


def with_categories(coding: Coding, names: Sequence[str]) -> Coding:
    """The coding of just these categories, and of any other in which it has codes."""
    kept = (name for name in CATEGORIES if name in names or coding.codes.get(name))
    return replace(coding, codes={name: coding.codes.get(name, ()) for name in kept})


def with_code(coding: Coding, category: Category, index: int | None, code: Code) -> Coding:
    """`code` is added, or takes the place of the one at `index`."""
    _check(category, code, coding.characters)
    codes = list(coding.codes.get(category.name, ()))
    place = len(codes) if index is None else index
    codes[place : place + 1] = [code]
    coding = with_categories(linked(coding), [*coding.codes, category.name])
    coding = replace(coding, codes={**coding.codes, category.name: tuple(codes)})
    changed = coding.mapped(lambda other: other.relinked(coding.characters))
    return changed.merged() if coding.scheme == MERGED else changed


def without_code(coding: Coding, category: Category, index: int) -> Coding:
    """A character leaves each party that it is in, and a code goes with a party's last member."""
    coding = linked(coding)
    codes = coding.codes[category.name]
    coding = replace(
        coding, codes={**coding.codes, category.name: codes[:index] + codes[index + 1 :]}
    )
    if category is not CHARACTERS:
        return coding

    def rest(party: list[Member]) -> list[Member]:
        return [(n, i if i is None else i - (i > index)) for n, i in party if i != index]

    left = coding.mapped(lambda code: code.with_members([*map(rest, code.members)]))
    return _only(left, lambda code: all(code.parties))


def _only(coding: Coding, keep: Callable[[Code], bool]) -> Coding:
    return replace(coding, codes={n: tuple(filter(keep, c)) for n, c in coding.codes.items()})


def check_character(symbol: str) -> None:
    if not is_character(symbol):
        raise DreamcoderError(f"'{symbol[:30]}' is not a character code such as 1FMA.")
    if why := Character.of(symbol).impossibility:
        raise DreamcoderError(f"Nobody can be {symbol}: {why}.")


def _check(category: Category, code: Code, cast: Sequence[Code]) -> None:
    if code.symbol not in category.symbols or len(code.parties) != category.roles(code.symbol):
        raise DreamcoderError(f"'{code.written[:40]}' is not a code for {category.label}.")
    if category is CHARACTERS:
        check_character(code.symbol)
    members = [member for party in code.members for member in party]
    for name, link in members:
        if link is not None and not (0 <= link < len(cast) and cast[link].symbol == name):
            raise DreamcoderError(f"{name[:30]} is not among this dream's characters.")
        if name not in (DREAMER, UNIDENTIFIED):
            check_character(name)
    known = [(name, link) for name, link in members if link is not None or name == DREAMER]
    if len(set(known)) < len(known):
        raise DreamcoderError("Nobody can be twice in one code. For an act on oneself, use *.")
