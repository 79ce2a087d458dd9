"""What flows through the program: dreams, codings, and the two together."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from dreamcoder.scheme.codes import FULL, MERGED, merge

OK = "ok"
REVIEW = "review"
CHECKED = "checked"
SKIPPED = "skipped"

_MODEL_NAME = re.compile(r" [0-9a-f]{8}\b|dreamcoder")


@dataclass(frozen=True, slots=True)
class Dream:
    """One report. `columns` holds the other cells of its input row.

    `dreamer` is set where a series is known to have several dreamers. `numbered` is true where
    the id is only the row's number, and `named_after_file` where the series is the file's name.
    """

    series: str
    id: str
    text: str
    age: str = "adult"
    columns: Mapping[str, object] = field(default_factory=dict)
    dreamer: str = ""
    numbered: bool = False
    named_after_file: bool = False


@dataclass(frozen=True, slots=True)
class Character:
    """A character code. `evidence` is the span of the report that begins at `start`.

    Evidence is None where it is unknown, and empty where the report is known to have none.
    """

    code: str
    evidence: str | None = None
    start: int | None = None
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Emotion:
    """An emotion and who feels it: `D`, a character code, or a joint party such as `D+1FKA`.

    `character` is the place of that person in the coding's characters, where it is known.
    """

    emotion: str
    who: str
    evidence: str | None = None
    start: int | None = None
    confidence: float | None = None
    character: int | None = None

    @property
    def code(self) -> str:
        return f"{self.who} {self.emotion}"


@dataclass(frozen=True, slots=True)
class Event:
    """A code of another category: an interaction, a setting, an object, a misfortune.

    `actor` starts an interaction or undergoes an outcome; `receiver` is the other side.
    """

    code: str
    actor: str = ""
    receiver: str = ""


@dataclass(frozen=True, slots=True)
class Coding:
    """A dream's codes, by a person or a model.

    None, and a category that `events` lacks, mean "not coded". An empty tuple means "none".
    """

    characters: tuple[Character, ...] | None = None
    emotions: tuple[Emotion, ...] | None = None
    scheme: str = FULL
    confidence: float | None = None
    events: Mapping[str, tuple[Event, ...]] = field(default_factory=dict)

    @property
    def items(self) -> tuple[Character | Emotion, ...]:
        return (*(self.characters or ()), *(self.emotions or ()))

    def merged(self) -> "Coding":
        """The same coding in the paper's merged scheme."""
        return replace(
            self,
            characters=self.characters
            and tuple(replace(c, code=merge(c.code)) for c in self.characters),
            emotions=self.emotions and tuple(replace(e, who=merge(e.who)) for e in self.emotions),
            scheme=MERGED,
        )

    def single_emotions(self) -> tuple[Emotion, ...]:
        """The emotions with each joint party split, as training and scoring count them."""
        return tuple(
            replace(emotion, who=who)
            for emotion in self.emotions or ()
            for who in emotion.who.split("+")
        )


@dataclass(frozen=True, slots=True)
class CodedDream:
    """A dream with its codes. `coding` is None where it was skipped or is not coded yet.

    `typed` holds the cells of the record as they were read, so that a rewritten table keeps
    them. `flaw` says why the codes are known to be unfit for training and scoring.
    """

    dream: Dream
    coding: Coding | None
    status: str = ""
    coder: str = ""
    typed: Mapping[str, object] | None = None
    flaw: str = ""

    @property
    def state(self) -> str:
        """The status without its reason: ok, review, checked, skipped, or empty."""
        return self.status.partition(":")[0].strip().lower()

    @property
    def is_model_guess(self) -> bool:
        """Whether the codes are a model's, with no person's check."""
        if self.coding is None or self.state == CHECKED:
            return False
        rated = self.coding.confidence is not None
        return rated or self.state == REVIEW or bool(_MODEL_NAME.search(self.coder))


def carried_columns(rows: Iterable[CodedDream]) -> list[str]:
    """The names of the input's other columns, in the order in which they first appear."""
    return list(dict.fromkeys(name for row in rows for name in row.dream.columns))
