"""What flows through the program: dreams, codings, and the two together."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import product, zip_longest

from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import FULL, MERGED, SIGNS, UNIDENTIFIED, is_character, merge


class State(StrEnum):
    """How far a row's codes can be trusted. A row that is not coded yet has none."""

    NONE = ""
    OK = "ok"
    REVIEW = "review"
    CHECKED = "checked"
    SKIPPED = "skipped"


OK, REVIEW, CHECKED, SKIPPED = State.OK, State.REVIEW, State.CHECKED, State.SKIPPED
_STATUS = re.compile(rf"\s*({OK}|{REVIEW}|{CHECKED}|{SKIPPED})\b[\s:,.-]*(.*)", re.I | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Status:
    """A state and its reason, which a table has as `review: low confidence`."""

    state: State = State.NONE
    reason: str = ""

    @classmethod
    def read(cls, text: str) -> "Status":
        """With no state where the text doesn't begin with one."""
        match = _STATUS.match(text)
        return cls(State(match[1].lower()), match[2]) if match else cls()

    def __str__(self) -> str:
        return f"{self.state}: {self.reason}" if self.reason else self.state.value


#: Of a row that someone has begun to code. Its codes are `held`.
UNFINISHED = Status(REVIEW, "unfinished")

_EDITED = ", edited by hand"
#: How the name of each model that comes with dreamcoder begins.
_SHIPPED = "dreamcoder-"


@dataclass(frozen=True, slots=True)
class CodedBy:
    """Who gave a row's codes. A model's are `edited` once a person has changed them."""

    name: str = ""
    is_model: bool = False
    edited: bool = False

    @classmethod
    def read(cls, text: str) -> "CodedBy":
        name = text.removesuffix(_EDITED)
        return cls(name, name != text or name.startswith(_SHIPPED), name != text)

    def __str__(self) -> str:
        return self.name + _EDITED if self.edited else self.name


#: One of a party, and its index in the coding's characters where that is known.
Member = tuple[str, int | None]


@dataclass(frozen=True, slots=True)
class Dream:
    """One report. `columns` holds the other cells of its input row.

    `dreamer` is set where a series is known to have several dreamers. `numbered` is true where
    the id is only the row's number, and `named_after_file` where the series is the file's name.
    `hidden` names those of `columns` that were hidden in the workbook.
    """

    series: str
    id: str
    text: str
    age: str = "adult"
    columns: Mapping[str, object] = field(default_factory=dict)
    dreamer: str = ""
    numbered: bool = False
    named_after_file: bool = False
    hidden: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Code:
    """One code of any category. `evidence` is the span of the report that begins at `start`.

    `parties` are who it befalls or who does it, then to whom: each `D`, `Q`, a character's
    symbol, or a joint party such as `D+1FKA`. Where it is known, `links` has for each member of
    each party its index in the coding's characters. Evidence is None where it is unknown, and
    empty where the report is known to have none. It is `inherited` where it was written for
    another code, which a person typed this one over: good enough to train on, but not to show.
    It is `erased` where the report was reworded and no longer has it.
    """

    symbol: str
    parties: tuple[str, ...] = ()
    evidence: str | None = None
    start: int | None = None
    confidence: float | None = None
    links: tuple[tuple[int | None, ...], ...] = ()
    inherited: bool = False
    erased: bool = False

    @property
    def character(self) -> Character:
        """For a code of the characters' category: what its symbol says."""
        return Character.of(self.symbol)

    @property
    def own_evidence(self) -> str | None:
        return None if self.inherited else self.evidence or None

    @property
    def written(self) -> str:
        """The code as a table has it: `1FMA`, `D AP`, `1MBA 7> D`."""
        return " ".join(filter(None, (*self.parties[:1], self.symbol, *self.parties[1:])))

    @property
    def subclass(self) -> str:
        """The symbol without its sign."""
        signed = self.parties and self.symbol[1:] in SIGNS
        return self.symbol[0] if signed else self.symbol

    @property
    def members(self) -> list[list[Member]]:
        """The members of each party."""
        links = self.links or [()] * len(self.parties)
        pairs = zip(self.parties, links, strict=True)
        return [list(zip_longest(party.split("+"), own)) for party, own in pairs]

    def with_members(self, parties: Sequence[Sequence[Member]]) -> "Code":
        names = tuple("+".join(name for name, _ in party) for party in parties)
        links = tuple(tuple(link for _, link in party) for party in parties)
        linked = any(link is not None for party in links for link in party)
        return replace(self, parties=names, links=links if linked else ())

    def relinked(self, cast: Sequence["Code"], moved: Mapping[int, int] | None = None) -> "Code":
        """This code with each linked member as `cast` has it, where `moved` says it now is."""

        def now(name: str, link: int | None) -> Member:
            link = moved.get(link) if moved is not None and link is not None else link
            return (name, None) if link is None else (cast[link].symbol, link)

        return self.with_members([[now(*member) for member in party] for party in self.members])

    def split(self) -> list["Code"]:
        """A code for each member of a joint party, as training and scoring count them."""
        if not any("+" in party for party in self.parties):
            return [self]
        return [self.with_members([[m] for m in members]) for members in product(*self.members)]


@dataclass(frozen=True, slots=True)
class Coding:
    """A dream's codes, by a person or a model, under the name of each category.

    A category that `codes` lacks is not coded. An empty tuple means that the dream has none.
    """

    codes: Mapping[str, tuple[Code, ...]]
    scheme: str = FULL
    confidence: float | None = None

    @property
    def characters(self) -> tuple[Code, ...]:
        """Those whom the other codes link to; empty also where they are not coded."""
        return self.codes.get(CHARACTERS.name, ())

    @property
    def items(self) -> list[Code]:
        return [code for codes in self.codes.values() for code in codes]

    def mapped(self, change: Callable[[Code], Code]) -> "Coding":
        return replace(self, codes={n: tuple(map(change, c)) for n, c in self.codes.items()})

    def quoting(self, text: str) -> "Coding":
        """The same coding, with its evidence taken from the same places of `text`."""

        def quoted(code: Code) -> Code:
            if code.start is None or not code.evidence:
                return code
            return replace(code, evidence=text[code.start : code.start + len(code.evidence)])

        return self.mapped(quoted)

    def merged(self) -> "Coding":
        """The same coding in the paper's merged scheme."""

        def merged(code: Code) -> Code:
            return replace(code, symbol=merge(code.symbol), parties=tuple(map(merge, code.parties)))

        return replace(self.mapped(merged), scheme=MERGED)

    def without_doubles(self) -> "Coding":
        """The same coding, with nobody twice in one code. For when characters were found to be one.

        Whoever is on both sides is taken to act, and one mark's feeling stays once for each.
        """
        cast = Counter(character.symbol for character in self.characters)

        def once(code: Code) -> Code:
            parties: list[list[Member]] = []
            linked = set[int | None]()
            for party in code.members:
                kept: list[Member] = []
                for name, link in party:
                    room = max(cast[name], 1) if is_character(name) else 1
                    if link not in linked and sum(name == other for other, _ in kept) < room:
                        kept.append((name, link))
                        linked |= {link} - {None}
                parties.append(kept or [(UNIDENTIFIED, None)])
            return code.with_members(parties)

        def distinct(codes: Iterable[Code]) -> tuple[Code, ...]:
            marks = {
                index if code.start is None or not code.links else code: code
                for index, code in enumerate(map(once, codes))
            }
            return tuple(marks.values())

        return replace(self, codes={name: distinct(codes) for name, codes in self.codes.items()})

    def single(self, category: str) -> list[Code]:
        """A category's codes with each joint party split."""
        return [part for code in self.codes.get(category, ()) for part in code.split()]


@dataclass(frozen=True, slots=True)
class CodedDream:
    """A dream with its codes. `coding` is None where it was skipped or is not coded yet.

    `typed` holds the cells of the record as they were read, so that a rewritten table keeps
    them. `flaw` says why the codes are known to be unfit for training and scoring. A row is `stale`
    where its cells were made for another report: it has no coding, and a person's is `held`,
    as an unfinished one is. A row is `revised` where it was changed since it was read.
    """

    dream: Dream
    coding: Coding | None
    status: Status = Status()
    coded_by: CodedBy = CodedBy()
    typed: Mapping[str, object] | None = None
    flaw: str = ""
    stale: bool = False
    held: Coding | None = None
    revised: bool = False

    @property
    def is_as_read(self) -> bool:
        return self.typed is not None and not self.revised

    @property
    def coder(self) -> str:
        return self.coded_by.name

    @property
    def began_with_a_model(self) -> bool:
        """Whether a model gave the codes, whatever a person has done with them since."""
        rated = self.coding is not None and self.coding.confidence is not None
        return self.coded_by.is_model or rated

    @property
    def state(self) -> State:
        return self.status.state

    @property
    def is_waiting(self) -> bool:
        """Whether a model may code the row: it has no codes to lose, and isn't skipped."""
        return self.coding is None and self.held is None and self.state != SKIPPED

    @property
    def is_model_guess(self) -> bool:
        """Whether the codes are a model's, with no person's check."""
        if self.coding is None or self.state == CHECKED:
            return False
        return self.state == REVIEW or self.began_with_a_model


def carried_columns(rows: Iterable[CodedDream]) -> list[str]:
    """The names of the input's other columns, in the order in which they first appear."""
    return list(dict.fromkeys(name for row in rows for name in row.dream.columns))
