"""What a report says of who someone is to the dreamer: "my husband Howard"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import FAMILY
from dreamcoder.text.letters import blank_markup


class Relation(NamedTuple):
    """The symbols that a word settles. It may leave the gender empty."""

    gender: str
    identity: str

    def rules_out(self, symbol: str) -> bool:
        """Whether this is kin, and `symbol` is someone else: my cousin is not my husband."""
        same = Character.of(symbol).identity == self.identity and self.fits(symbol)
        return self.identity in FAMILY and not same

    def fits(self, symbol: str) -> bool:
        who = Character.of(symbol)
        return who.is_human and {self.gender, who.gender} != {"M", "F"}


_WORDS = {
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
    Relation("M", "K"): "boyfriend",
    Relation("F", "K"): "girlfriend",
    Relation("", "K"): "friend roommate classmate colleague coworker neighbor neighbour boss",
}
_RELATIONS = {word: relation for relation, words in _WORDS.items() for word in words.split()}
#: Any of the family is a relative when it is further off: a grandson, a sister-in-law.
_FURTHER = r"(?:great|grand|step|half|ex|former|foster)[- ]?"
_TERM = rf"(?P<further>(?:{_FURTHER})*)(?P<word>{'|'.join(_RELATIONS)})(?P<law>[- ]in[- ]law)?"
_ENDS_IN_TERM = re.compile(rf"\b{_TERM},? $")
#: The words that may describe someone between "my" and their name.
DESCRIBING = r"(?:(?!(?:and|or|of|with|to|for|his|her|their|your|my|the|an?) )[\w-]+,? )"
_MINE = re.compile(rf"\b(?:my|our) {DESCRIBING}{{0,2}}?{_TERM}\b(?![-'\u2019])", re.IGNORECASE)

_WORD = r"(?!I\b)[A-Z][\w-]*"
_NAME = rf"(?P<name>[A-Z](?:\. ?(?![IA] )[A-Z]\b)+|{_WORD}(?: {_WORD}){{0,2}})"
# A comma may only be listing people, as in "my sister, Ann, and I", so what follows must close it.
_CLOSED = r"(?=[.;!?)]|$|, (?!and |or |my |[A-Z]))"
_AFTER = [re.compile(p) for p in (rf" {_NAME}", rf" [(\[]{_NAME}\.?[)\]]", rf", {_NAME}{_CLOSED}")]
_BEFORE = [
    (re.compile(rf"\b{_NAME}\.? [(\[]$"), re.compile(r"[)\],]")),
    (re.compile(rf"(?<!, )(?<![\w-]){_NAME}\.?, $"), re.compile(_CLOSED)),
]
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bMr)(?<!\bMrs)(?<!\bDr)[.!?] ")
_REACH = 80


def _relation(term: re.Match[str]) -> Relation:
    relation = _RELATIONS[term["word"].lower()]
    further = relation.identity in FAMILY and (term["further"] or term["law"])
    return relation._replace(identity="R") if further else relation


def relation_in(introduction: str) -> Relation | None:
    """The relation that words such as "my little brother " end in."""
    term = _ENDS_IN_TERM.search(introduction)
    return term and _relation(term)


def introductions(report: str) -> Iterator[tuple[str, Relation, str]]:
    """Each name that the report introduces, with the relation and the sentence that gives it."""
    text = " ".join(blank_markup(report).split())
    for term in _MINE.finditer(text):
        before, after = text[max(term.start() - _REACH, 0) : term.start()], text[term.end() :]
        found = [pattern.match(after) for pattern in _AFTER]
        found += [opens.search(before) for opens, closes in _BEFORE if closes.match(after)]
        if name := next(filter(None, found), None):
            start, end = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after[:_REACH])[0]
            yield name["name"], _relation(term), (start + term[0] + end).strip()
