"""The words for who someone is to another, and the symbols that each settles."""

import re
from typing import NamedTuple

from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import FAMILY


class Relation(NamedTuple):
    """The symbols that a word settles. It may leave the gender empty."""

    gender: str
    identity: str

    @property
    def is_family(self) -> bool:
        return self.identity in FAMILY

    def rules_out(self, symbol: str) -> bool:
        """Whether this is kin, and `symbol` is someone else: my cousin is not my husband."""
        same = Character.of(symbol).identity == self.identity and self.fits(symbol)
        return self.is_family and not same

    def fits(self, symbol: str) -> bool:
        who = Character.of(symbol)
        return who.is_human and {self.gender, who.gender} != {"M", "F"}


KNOWN = Relation("", "K")
_MEANINGS = {
    Relation("M", "F"): "father dad",
    Relation("F", "M"): "mother mom mum",
    Relation("M", "B"): "brother",
    Relation("F", "T"): "sister",
    Relation("M", "H"): "husband",
    Relation("F", "W"): "wife",
    Relation("M", "A"): "son",
    Relation("F", "D"): "daughter",
    Relation("M", "R"): "uncle nephew grandpa",
    Relation("F", "R"): "aunt niece grandma",
    Relation("", "R"): "cousin",
    Relation("M", "K"): "boyfriend fiance fiancé",
    Relation("F", "K"): "girlfriend fiancee fiancée",
    KNOWN: "friend roommate flatmate housemate classmate teammate colleague coworker co-worker "
    "neighbor neighbour boss partner",
}
_RELATIONS = {word: relation for relation, words in _MEANINGS.items() for word in words.split()}
WORDS = tuple(_RELATIONS)
#: Any of the family is a relative when it is further off: a grandson, a sister-in-law.
_FURTHER = r"(?:great|grand|step|half|ex|former|foster)[- ]?"
TERM = rf"(?P<further>(?:{_FURTHER})*)(?P<word>{'|'.join(_RELATIONS)})"
TERM += r"(?P<several>s)?(?P<law>[- ]in[- ]{1,2}law)?"
_ENDS_IN_TERM = re.compile(rf"\b{TERM},? $")
#: The words that may describe someone between "my" and their name.
DESCRIBING = r"(?:(?!(?:and|or|of|with|to|for|his|her|their|your|my|the|an?) )[\w-]+,? )"


def relation_of(term: re.Match[str]) -> Relation:
    """For a match of TERM."""
    relation = _RELATIONS[term["word"].lower()]
    further = relation.is_family and (term["further"] or term["law"])
    return relation._replace(identity="R") if further else relation


def relation_in(introduction: str) -> Relation | None:
    """The relation that words such as "my little brother " end in."""
    term = _ENDS_IN_TERM.search(introduction)
    return term and relation_of(term)
