"""One name of one dreamer, with all that the table and the reports say of it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from dreamcoder.cast.applying import dreamer_of
from dreamcoder.cast.relations import Relation
from dreamcoder.cast.statements import Statement
from dreamcoder.records import CHECKED, CodedDream
from dreamcoder.scheme.character import Character

NAME_COLUMNS = ("series", "name", "code", "dreams", "other_codes", "settled_by")
#: Where reports disagree on whether a name is family, one side must have this many times more.
_CLEAR_LEAD = 3
#: A model that gives a name one kind of code this often knows the word: "Mom", "God".
_NEARLY_ALWAYS = 0.8
_PRONOUNS = {
    "M": re.compile(r"\b(?:[Hh]e|him|[Hh]is)\b"),
    "F": re.compile(r"\b(?:[Ss]he|[Hh]er)\b"),
}


class Mention(NamedTuple):
    """The character at `place` in the row with index `row`.

    It is `guessed` if only a model coded it, and `told` if its own words say who it is.
    """

    row: int
    place: int
    who: Character
    guessed: bool
    told: bool

    @property
    def is_a_person(self) -> bool:
        return self.who.is_human and not self.who.is_group

    @property
    def is_open(self) -> bool:
        """Whether its code rests on a model's guess at a bare name."""
        return self.guessed and self.is_a_person and not self.told


@dataclass(eq=False)
class Name:
    """`said` has the statements by their row's index. `listed` is true of a cast list's names.

    A name is `shared` where its rows seem to be many dreamers', and `regular` where it recurs often
    enough for someone close. It is `no_kin` where the dreamer's way of naming people shows that.
    """

    written: str
    rows: dict[int, CodedDream] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    said: dict[int, list[Statement]] = field(default_factory=dict)
    listed: bool = False
    shared: bool = False
    regular: bool = False
    no_kin: bool = False

    @property
    def series(self) -> str:
        return self.rows[self.mentions[0].row].dream.series

    @property
    def scope(self) -> str:
        """Its series in a cast list: the dreamer, where a series has several."""
        return dreamer_of(self.rows[self.mentions[0].row]) or self.series

    @property
    def dreams(self) -> int:
        return len({mention.row for mention in self.mentions})

    @property
    def said_to_be_family(self) -> bool:
        return any(s.relation and s.relation.is_family for own in self.said.values() for s in own)

    @cached_property
    def by_hand(self) -> list[Mention]:
        typed = {
            i for i, row in self.rows.items() if row.began_with_a_model or row.state == CHECKED
        }
        return [
            mention for mention in self.mentions if not mention.guessed and mention.row in typed
        ]

    @cached_property
    def relations(self) -> list[Relation]:
        """Who the name is wherever a report doesn't say, the likeliest first. Empty if unknown."""
        votes = (r for own in self.said.values() for r in dict.fromkeys(s.relation for s in own))
        found = [] if self.shared else _agreed(votes)
        # Whoever leaves a model's code as it is may know no more than the model did.
        typed = {m.who.is_family for m in self.by_hand if self._is_typed_over(m)}
        return [] if found and typed and found[0].is_family not in typed else found

    def _is_typed_over(self, mention: Mention) -> bool:
        coding = self.rows[mention.row].coding
        return bool(coding and coding.characters[mention.place].inherited)

    def as_stated(self, mention: Mention) -> Character | None:
        """The character as the reports explain it, if they do and its code is open to that."""
        who, text = mention.who, self.rows[mention.row].dream.text
        if self.listed or not (mention.guessed and mention.is_a_person):
            return None
        own = self.said.get(mention.row)
        relations = _agreed(s.relation for s in own) if own else self.relations
        if not relations or (not own and (mention.told or who.identity == "P")):
            return None
        if any(r.identity == who.identity and r.fits(who.symbol) for r in relations):
            relations = [r for r in relations if r.identity == who.identity]
        relation = next((r for r in relations if r.fits(who.symbol)), relations[0])
        if own or relation.fits(who.symbol):
            return _as(who, relation)
        # A model guesses the gender of "Kim" or "L.", but a pronoun shows that this is another.
        shown = {gender for gender, pronoun in _PRONOUNS.items() if pronoun.search(text)}
        return None if shown == {who.gender} else _as(who, relation)

    @cached_property
    def in_doubt(self) -> bool:
        """Whether it may as well be family as not, for all that anyone has said."""
        if self.listed or self.relations or not self.regular:
            return False
        if self.said_to_be_family:
            return True
        if typed := list(filter(self._is_typed_over, self.by_hand)):
            return any(m.who.is_family for m in typed)  # One row mended doesn't mend the others.
        # Nobody calls their own family "Mrs. Gray" or "Tom Gray".
        formal = " " in self.written and not self.written.isupper()
        people = [m.who for m in self.mentions if m.is_a_person]
        usual = max(sum(w.is_family for w in people), sum(w.identity in "POE" for w in people))
        plain = 2 * len(people) < len(self.mentions) or usual >= _NEARLY_ALWAYS * len(people)
        return not (formal or plain or self.no_kin)

    @cached_property
    def codes(self) -> Counter[str]:
        """In how many dreams the table gives it each code."""
        return Counter({mention.row: mention.who.symbol for mention in self.mentions}.values())

    @property
    def proposal(self) -> tuple[str, str]:
        """A code, and what settles it: a person's word, else the reports', else nothing."""
        usual = self.codes.most_common(1)[0][0]
        stated = self.relations and self.relations[0].is_family
        if typed := [m for m in self.by_hand if m.who.is_family or not stated]:
            who = Counter(mention.who for mention in typed).most_common(1)[0][0]
            index = next(mention.row for mention in typed if mention.who == who)
            return who.symbol, f"{self.rows[index].dream.id}: coded so by a person"
        if self.listed:
            return usual, "the cast list"
        people = [mention.who for mention in self.mentions if mention.is_a_person]
        if not (people and self.relations):
            return usual, ""
        relation = self.relations[0]
        said = ((index, s) for index, own in self.said.items() for s in own)
        index, statement = next(pair for pair in said if pair[1].relation == relation)
        symbol = replace(_as(Counter(people).most_common(1)[0][0], relation), status="1").symbol
        return symbol, f"{self.rows[index].dream.id}: {statement.sentence}"

    @property
    def row(self) -> list[object]:
        """Its cells under NAME_COLUMNS."""
        code, settled_by = self.proposal
        rest = "; ".join(f"{c} ({times})" for c, times in self.codes.most_common() if c != code)
        return [self.scope, self.written, code, self.dreams, rest, settled_by]


def _as(who: Character, relation: Relation) -> Character:
    age = "A" if relation.identity in "FMHW" else who.age
    return replace(who, gender=relation.gender or who.gender, identity=relation.identity, age=age)


def _agreed(votes: Iterable[Relation | None]) -> list[Relation]:
    """Those of the side that clearly leads, family or not. None is a vote for someone else's."""
    counts = Counter(votes)
    kin = sum(n for relation, n in counts.items() if relation and relation.is_family)
    rest = counts.total() - kin
    if max(kin, rest) < _CLEAR_LEAD * min(kin, rest):
        return []
    return [r for r, _ in counts.most_common() if r and r.is_family == (kin > rest)]
