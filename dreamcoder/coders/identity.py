"""Which mentions are one character: within a reading, and across the pieces of a report."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dreamcoder.records import Code, Coding
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.text.letters import without_possessive

_PRONOUNS = frozenset("he him his she her they them their we us our it".split())
_NEWCOMER = frozenset("a an another some other several two three four someone somebody".split())
_DEFINITE = frozenset("the this that these those everyone everybody".split())
_ONE_OF_A_KIND = frozenset("FMXHW")
_UNSPECIFIC = frozenset("KSU")


def without_repeats(coding: Coding) -> Coding:
    """The coding with one character for a person who was found twice. The surer code stays."""
    cast: list[Code] = []
    moved = {}
    for index, new in enumerate(coding.characters):
        moved[index] = next((i for i, known in enumerate(cast) if _repeats(known, new)), len(cast))
        if moved[index] == len(cast):
            cast.append(new)
        elif (new.confidence or 0) > (cast[moved[index]].confidence or 0):
            cast[moved[index]] = new
    coding = coding.mapped(lambda code: code.relinked(cast, moved))
    return replace(coding, codes={**coding.codes, CHARACTERS.name: tuple(cast)}).without_doubles()


def _repeats(known: Code, new: Code) -> bool:
    """By a name or as the one mother, say. Two of "the man" in one reading are two men."""
    changes = known.character.is_metamorphosis or new.character.is_metamorphosis
    if changes or _is_pronoun(new) or not _words(new):
        return False
    return (_the_only_one(known, new) or _words(new)[-1].istitle()) and _same(known, new)


def met_before(cast: Sequence[Code], characters: Sequence[Code]) -> dict[int, int]:
    """The index in `cast` of each of a piece's characters who is there already."""
    indices, taken = dict[int, int](), set[int]()
    for matches in _same, _may_refer_to:
        for index, new in enumerate(characters):
            free = [i for i in range(len(cast)) if i not in taken or _is_pronoun(new)]
            if index not in indices and (found := [i for i in free if matches(cast[i], new)]):
                indices[index] = found[-1]
                if not _is_pronoun(new):
                    taken.add(found[-1])
    return indices


def _words(character: Code) -> list[str]:
    return re.findall(r"\w+", without_possessive(character.evidence or ""))


def _is_pronoun(character: Code) -> bool:
    return (character.evidence or "").lower() in _PRONOUNS


def _the_only_one(known: Code, new: Code) -> bool:
    return known.character.identity == new.character.identity in _ONE_OF_A_KIND


def _apart(known: Code, new: Code) -> bool:
    """A changed form is a character of its own."""
    return known.character.contradicts(new.character) or new.character.status == "8"


def _same(known: Code, new: Code) -> bool:
    """Whether a character of a later piece is one that was met before."""
    old, words = _words(known), _words(new)
    if not old or not words:
        return known.symbol == new.symbol
    if _apart(known, new):
        return False
    if _is_pronoun(new):
        return known.character.is_human == new.character.is_human
    if words[0].lower() in _NEWCOMER:
        return False
    if _the_only_one(known, new):
        return True
    owners = {w[0].lower() for w in (old, words)} & {"my", "his", "her", "their", "your"}
    if len(owners) > 1:
        return False  # My mother is not his mother.
    named = len(words) == 1 and words[0].istitle() and words[0] in old and "s" not in old
    return named or old[-1].lower() == words[-1].lower()


def _may_refer_to(known: Code, new: Code) -> bool:
    """Whether words such as "the fellow" can point back to someone who had other words."""
    words = [word.lower() for word in _words(new)]
    if not words or words[0] not in _DEFINITE or "other" in words or _apart(known, new):
        return False
    return known.character.is_human and new.character.identity in _UNSPECIFIC
