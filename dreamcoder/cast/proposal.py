"""The names that recur in a series, each with its likeliest code: a proposed cast list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dreamcoder.cast.applying import names_in
from dreamcoder.cast.cast_list import name_key
from dreamcoder.cast.relations import Relation, introductions
from dreamcoder.records import CHECKED, CodedDream
from dreamcoder.scheme.character import Character
from dreamcoder.text.letters import without_possessive

NAME_COLUMNS = ("series", "name", "code", "dreams", "other_codes", "settled_by")
_NOT_NAMES = frozenset(
    "a an the my our his her their he she they we it you i some someone somebody everyone "
    "everybody another other others one two three several people children kids men women".split()
)


@dataclass
class _Name:
    """The codes that a name was given, those that a person gave it, and what the reports say."""

    written: str
    codes: Counter[str] = field(default_factory=Counter)
    by_hand: list[tuple[str, str]] = field(default_factory=list)
    said: list[tuple[Relation, str]] = field(default_factory=list)

    def proposal(self) -> tuple[str, str]:
        """A code, and what settles it: a person's word, else the reports', else nothing."""
        if self.by_hand:
            code = Counter(code for code, _ in self.by_hand).most_common(1)[0][0]
            return code, next(where for own, where in self.by_hand if own == code)
        usual = self.codes.most_common(1)[0][0]
        # The model can take a name for the other gender's, but hardly in every dream.
        fitting = [(r, where) for r, where in self.said if any(map(r.fits, self.codes))]
        votes = Counter(relation.identity for relation, _ in fitting).most_common(2)
        if not votes or (len(votes) > 1 and votes[0][1] == votes[1][1]):
            return usual, ""
        relation, where = next(said for said in fitting if said[0].identity == votes[0][0])
        like = next(Character.of(c) for c, _ in self.codes.most_common() if relation.fits(c))
        return Character(
            "1", relation.gender or like.gender, relation.identity, like.age
        ).symbol, where


def _name_in(evidence: str) -> str | None:
    """The capitalised words that are the evidence or that it introduces, as they are written."""
    words = without_possessive(evidence).split()
    keys = {key for key, _ in names_in(evidence)}
    for start, word in enumerate(words):
        name = " ".join(words[start:])
        capitals = all(w[0].isupper() for w in words[start:]) and "," not in name
        if capitals and word.lower() not in _NOT_NAMES and name_key(name) in keys:
            return name
    return None


def _names(rows: Sequence[CodedDream]) -> list[_Name]:
    names: dict[str, _Name] = {}
    common: set[str] = set()
    for row in rows:
        found = {}
        for character in row.coding.characters if row.coding else ():
            # A word that is also found in lower case was only opening a sentence.
            common.update(filter(str.islower, without_possessive(character.evidence or "").split()))
            if written := _name_in(character.evidence or ""):
                found[name_key(written)] = written, character
        for key, (written, character) in found.items():
            name = names.setdefault(key, _Name(written))
            name.codes[character.symbol] += 1
            if row.state == CHECKED or character.inherited:
                name.by_hand.append((character.symbol, f"{row.dream.id}: coded so by a person"))
    # One dreamer's husband is not another's.
    for row in rows if names and len({row.dream.dreamer for row in rows}) == 1 else ():
        for written, relation, sentence in introductions(row.dream.text):
            if introduced := names.get(name_key(written)):
                introduced.said.append((relation, f"{row.dream.id}: {sentence}"))
    return [name for key, name in names.items() if len(key) == 1 or key not in common]


def frequent_names(rows: Iterable[CodedDream], most: int) -> list[list[object]]:
    """The `most` commonest names of each series, as rows under NAME_COLUMNS."""
    by_series = defaultdict(list)
    for row in rows:
        by_series[row.dream.series].append(row)
    table: list[list[object]] = []
    for series, own in by_series.items():
        for name in sorted(_names(own), key=lambda n: (-n.codes.total(), n.written))[:most]:
            code, settled_by = name.proposal()
            rest = "; ".join(f"{c} ({times})" for c, times in name.codes.most_common() if c != code)
            table.append([series, name.written, code, name.codes.total(), rest, settled_by])
    return table
