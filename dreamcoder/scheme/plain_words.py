"""A code as a person would say it: "a dog chases the dreamer"."""

import re

from dreamcoder.records import Code, Coding, Member
from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS
from dreamcoder.scheme.character import Character

_NOT_CHARACTERS = {codes.DREAMER: "the dreamer", codes.UNIDENTIFIED: "someone unidentified"}
#: One and several of each identity that isn't just "the dreamer's brother" and "brothers".
_WHO = {
    "K": ("someone known", "known people"),
    "P": ("someone prominent", "prominent people"),
    "O": ("someone at their job", "people at their jobs"),
    "E": ("someone known by nationality", "people known by nationality"),
    "S": ("a stranger", "strangers"),
    "U": ("someone", "some people"),
    "C": ("the dreamer's child", "the dreamer's children"),
    "Y": ("a family member", "family members"),
    "R": ("a relative", "relatives"),
    "X": ("the dreamer's parents", "the dreamer's parents"),
    "W": ("the dreamer's wife", "the dreamer's wives"),
    "ANI": ("an animal", "animals"),
    "CZZ": ("a creature", "creatures"),
}
_COMMON_OPENINGS = frozenset("a an the my our his her their some two three several".split())
_SIGNS = {"R": " in return", "=": ", and it is mutual", codes.SELF: " themselves"}
_IRREGULAR = {"is": "are", "has": "have", "does": "do", "kisses": "kiss", "marries": "marry"}


def describe(party: str) -> str:
    """A character or a party by its classes: "individual, female, mother, adult"."""
    return " and ".join(
        _NOT_CHARACTERS.get(member) or ", ".join(filter(None, Character.of(member).words))
        for member in party.split("+")
    )


def in_words(category_name: str, code: Code, coding: Coding) -> str:
    """Parties go by the report's words for them where those are known, and else are described."""
    category = CATEGORIES[category_name]
    if category is CHARACTERS:
        return describe(code.symbol)
    if not code.parties:
        return category.symbols[code.symbol]
    who, *to = (" and ".join(_name(m, coding) for m in party) for party in code.members)
    verb = category.verbs.get(code.subclass) or f"feels {category.symbols[code.symbol]}"
    (actor, _), *others = code.members[0]
    if others or (codes.is_character(actor) and Character.of(actor).is_group):
        verb = _plural(verb)
    if category.aimed and to:
        verb += " to"
    return " ".join([who, verb, *to]) + _SIGNS.get(code.symbol.removeprefix(code.subclass), "")


def _plural(verb: str) -> str:
    """A verb phrase for several people: "chases" as "chase", "is hurt" as "are hurt"."""

    def plural(phrase: str) -> str:
        return re.sub(r"\w+s\b", lambda m: _IRREGULAR.get(m[0], m[0][:-1]), phrase, count=1)

    first, *others = verb.split(" or ")
    # After "or" comes a second verb only where the first stands alone: "rejects or coerces".
    return " or ".join([plural(first), *(others if " " in first else map(plural, others))])


def _name(member: Member, coding: Coding) -> str:
    symbol, link = member
    if symbol in _NOT_CHARACTERS:
        return _NOT_CHARACTERS[symbol]
    cast = coding.characters if link is None else [coding.characters[link]]
    alike = [code.own_evidence or "" for code in cast if code.symbol == symbol]
    if len(alike) == 1 and (words := " ".join(alike[0].split())):
        common = words.split()[0].lower() in _COMMON_OPENINGS
        return words[0].lower() + words[1:] if common else words
    character = Character.of(symbol)
    kin = f"the dreamer's {codes.IDENTITIES.get(character.identity)}"
    one, several = _WHO.get(character.identity, (kin, f"{kin}s"))
    return several if character.is_group else one
