"""A code as a person would say it: "a dog chases the dreamer"."""

from dreamcoder.records import Code, Coding, Member
from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS

_WHO = {
    "K": "someone known",
    "P": "someone prominent",
    "O": "someone at their job",
    "E": "someone known by nationality",
    "S": "a stranger",
    "U": "someone",
    "C": "the dreamer's child",
    "I": "the dreamer's infant",
    "Y": "a family member",
    "R": "a relative",
    "X": "the dreamer's parents",
}
_WHO_IN_A_GROUP = {
    "K": "known people",
    "P": "prominent people",
    "O": "people at their jobs",
    "E": "people known by nationality",
    "S": "strangers",
    "U": "some people",
    "C": "the dreamer's children",
    "I": "the dreamer's infants",
    "Y": "family members",
    "R": "relatives",
    "X": "the dreamer's parents",
    "W": "the dreamer's wives",
}
_COMMON_OPENINGS = frozenset("a an the my our his her their some two three several".split())
_SIGNS = {"R": " in return", "=": ", and it is mutual"}


def in_words(category_name: str, code: Code, coding: Coding) -> str:
    """Parties go by the report's words for them where those are known, and else are described."""
    category = CATEGORIES[category_name]
    if category is CHARACTERS:
        return codes.describe(code.symbol)
    if not code.parties:
        return category.symbols[code.symbol]
    who, *to = (" and ".join(_name(m, coding) for m in party) for party in code.members)
    actors = code.parties[0].split("+")
    several = len(actors) > 1 or _is_group(actors[0])
    verb = category.verbs.get(code.subclass) or f"feels {category.symbols[code.symbol]}"
    words = [
        who,
        _plural(verb) if several else verb,
        *(["to"] if category.aimed and to else []),
        *to,
    ]
    if code.symbol.endswith(codes.SELF):
        words.append("themselves")
    return " ".join(words) + (_SIGNS.get(code.symbol[-1], "") if to else "")


def _is_group(member: str) -> bool:
    return member[0] in "246"


def _plural(verb: str) -> str:
    """A verb phrase for several people: "chases" as "chase", "is hurt" as "are hurt"."""

    def plural(phrase: str) -> str:
        words = phrase.split()
        for index, word in enumerate(words):
            if word.endswith("s"):
                irregular = {
                    "is": "are",
                    "has": "have",
                    "does": "do",
                    "kisses": "kiss",
                    "marries": "marry",
                }
                words[index] = irregular.get(word, word[:-1])
                break
        return " ".join(words)

    first, *others = verb.split(" or ")
    # After "or" comes a second verb only where the first stands alone: "rejects or coerces".
    return " or ".join([plural(first), *(others if " " in first else map(plural, others))])


def _name(member: Member, coding: Coding) -> str:
    symbol, link = member
    alike = [character for character in coding.characters if character.symbol == symbol]
    character = (
        coding.characters[link] if link is not None else alike[0] if len(alike) == 1 else None
    )
    if character and (words := character.own_evidence):
        common = words.split()[0].lower() in _COMMON_OPENINGS if words.strip() else False
        return " ".join((words[0].lower() + words[1:] if common else words).split())
    if symbol in (codes.DREAMER, codes.UNIDENTIFIED):
        return codes.describe(symbol)
    if not codes.is_human(symbol):
        kind = codes.NON_HUMANS[symbol[1:]]
        return f"{kind}s" if _is_group(symbol) else f"{'an' if kind[0] == 'a' else 'a'} {kind}"
    kin = f"the dreamer's {codes.IDENTITIES[symbol[2]]}"
    if _is_group(symbol):
        return _WHO_IN_A_GROUP.get(symbol[2], f"{kin}s")
    return _WHO.get(symbol[2], kin)
