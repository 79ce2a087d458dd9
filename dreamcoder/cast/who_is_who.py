"""The codes as they are counted: with what the reports state, and what they leave in doubt."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from dreamcoder.cast.applying import listed_in, recast
from dreamcoder.cast.name import Name
from dreamcoder.cast.proposal import commonest, find_names
from dreamcoder.messages import listing, plural
from dreamcoder.records import CodedDream
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import FULL

#: The change in Cohen's h from which unexplained names matter.
MATTERS = 0.1


@dataclass(frozen=True)
class Applied:
    """How many `characters` got another code. `names` are theirs, the commonest first."""

    characters: int
    names: list[str]

    @property
    def note(self) -> str:
        return (
            f"Counted as the reports explain them: {listing(self.names, 4)}. That recodes "
            f"{plural(self.characters, 'character')} (--names shows why, --no-stated undoes it)."
        )

    @property
    def method(self) -> str:
        return (
            "Where a report stated who a named person is to the dreamer, that identity was given "
            "to the name in all of that dreamer's unchecked automatic codings, which changed the "
            f"code of {plural(self.characters, 'character')}."
        )


@dataclass(frozen=True)
class Doubt:
    """The lowest and highest "family" and "friends" share, and the `names` that would settle it."""

    ranges: dict[str, tuple[float, float]]
    names: list[str]

    @property
    def caution(self) -> str:
        return (
            "Family and friends percent are ranges, as no report makes clear whether these are "
            f"family: {listing(self.names, 8)}. "
            "Settle them in a cast list (--names starts one, --cast applies it)."
        )


class WhoIsWho:
    """`codings` has those of `rows`, which must all be coded. The rows themselves never change.

    With `stated`, a model's unchecked codes follow what the dreamer's reports state.
    """

    def __init__(
        self,
        rows: Sequence[CodedDream],
        dreamers: Sequence[str] | None = None,
        *,
        stated: bool = True,
    ) -> None:
        self._rows, self._names = rows, find_names(rows, dreamers)
        self.codings = [row.coding for row in rows if row.coding]
        self._changed: dict[int, list[tuple[Name, Character]]] = defaultdict(list)
        self._open: dict[int, list[tuple[Name, Character]]] = defaultdict(list)
        symbols: dict[int, dict[int, str]] = defaultdict(dict)
        for name in self._names:
            for mention in name.mentions:
                index, before = mention.row, mention.who
                who, full = name.as_stated(mention), self.codings[index].scheme == FULL
                if who and stated and full and who != before:
                    symbols[index][mention.place] = who.symbol
                    self._changed[index].append((name, who))
                elif not who and name.in_doubt and mention.is_open:
                    self._open[index].append((name, before))
        for index, own in symbols.items():
            self.codings[index] = recast(self.codings[index], own, Counter())

    def names(self, indices: Collection[int], most: int) -> list[Name]:
        """The `most` commonest names of each series that are in any of these rows."""
        chosen = set(indices)
        return commonest((n for n in self._names if any(m.row in chosen for m in n.mentions)), most)

    def has_list(self, indices: Iterable[int]) -> bool:
        """Whether a cast list was applied to any of these rows, now or before they were saved."""
        return any(listed_in(self._rows[index]) for index in indices)

    def applied(self, indices: Iterable[int]) -> Applied | None:
        """What the reports' statements changed in these rows, if anything."""
        changes = [change for index in indices for change in self._changed.get(index, ())]
        # Family first, as a stranger who becomes a friend is seldom news.
        counts = Counter((name.written, who.words[2], who.is_family) for name, who in changes)
        ranked = sorted(counts, key=lambda key: (not key[2], -counts[key]))
        names = [f"{name} ({identity})" for name, identity, _ in ranked]
        return Applied(len(changes), names) if changes else None

    def doubt(self, indices: Collection[int]) -> Doubt | None:
        """How far the unexplained names could move these rows' figures, if that matters."""
        unknown = [pair for index in indices for pair in self._open.get(index, ())]
        if not unknown or any(self.codings[index].scheme != FULL for index in indices):
            return None
        everyone = (code.character for i in indices for code in self.codings[i].characters)
        humans = _Tally.of(who for who in everyone if who.is_human)
        by_name = defaultdict(list)
        for name, who in unknown:
            by_name[name].append(who)
        rest = _Tally.of(who for _, who in unknown)
        ranges, names = humans.ranges(rest), []
        for name in sorted(by_name, key=lambda name: (-len(by_name[name]), name.written)):
            if humans.reach(rest) < MATTERS:
                break
            names.append(name.written)
            rest = rest.without(_Tally.of(by_name[name]))
        return Doubt(ranges, list(dict.fromkeys(names))) if names else None


@dataclass(frozen=True)
class _Tally:
    people: int
    family: int
    friends: int

    @classmethod
    def of(cls, characters: Iterable[Character]) -> "_Tally":
        own = list(characters)
        return cls(len(own), sum(w.is_family for w in own), sum(w.identity == "K" for w in own))

    def without(self, some: "_Tally") -> "_Tally":
        return _Tally(*(vars(self)[key] - count for key, count in vars(some).items()))

    def ranges(self, unknown: "_Tally") -> dict[str, tuple[float, float]]:
        """From none of the `unknown` being such, to all of them."""
        sure = self.without(unknown)
        counts = {"family": sure.family, "friends": sure.friends}
        return {
            key: (max(count, 0) / self.people, min((count + unknown.people) / self.people, 1))
            for key, count in counts.items()
        }

    def reach(self, unknown: "_Tally") -> float:
        """The largest h between a share as it is coded and an end of its range."""
        now = {"family": self.family / self.people, "friends": self.friends / self.people}
        return max(
            2 * abs(math.asin(math.sqrt(end)) - math.asin(math.sqrt(now[key])))
            for key, ends in self.ranges(unknown).items()
            for end in ends
        )
