"""What the user asks of a study."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from dreamcoder.errors import DreamcoderError
from dreamcoder.options import Option


@dataclass(frozen=True)
class Choice:
    """Which dreams count, in which groups, against what. With no `by`, each series is a group."""

    series: Annotated[Sequence[str], Option("Only this series; repeatable.")] = ()
    by: Annotated[Sequence[str], Option("Group by a column, decade, year or month.")] = ()
    against: Annotated[
        str | None, Option("Compare with a group, series, COLUMN=VALUE or rest.")
    ] = None
    where: Annotated[
        Sequence[str], Option("Only rows such as sex=F or 'year>=1960'; repeatable.", "CONDITION")
    ] = ()
    character: Annotated[
        Sequence[str], Option("The dealings with 1FMA, Howard or brother,sister.", "WHO")
    ] = ()
    mentions: Annotated[
        Sequence[str], Option("Only reports with one of these: sea,lake,swim*.", "WORDS")
    ] = ()
    trend: Annotated[bool, Option("Test for change over the dates, or else the order.")] = False
    label: Annotated[Sequence[str], Option("What to call a group; repeatable.", "OLD=NEW")] = ()
    min_words: Annotated[int | None, Option("Leave out shorter reports.", min=0)] = None
    max_words: Annotated[int | None, Option("Leave out longer reports.", min=1)] = None
    blocks: Annotated[int | None, Option("Part each group into runs of N dreams.", min=1)] = None
    norms: Annotated[
        Literal["male", "female", "both", "none"] | None,
        Option("male, female, both or none. By default, by the dreamer's sex.", "WHICH"),
    ] = None
    stated: Annotated[
        bool, Option("Count names as the reports explain them.", flags="--stated/--no-stated")
    ] = True
    sex_column: Annotated[str | None, Option("The column of the dreamer's sex.")] = None
    date_column: Annotated[str | None, Option("The column of the dreams' dates.")] = None
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, Option("How to read 1/2/24.")] = None
    first_year: Annotated[
        int | None, Option("The earliest year that two digits can stand for.", min=1000, max=2100)
    ] = None
    dreamer_column: Annotated[str | None, Option("The dreamers, if not the series.")] = None
    resample: Annotated[
        Literal["dreamers", "dreams"] | None,
        Option("dreams, or dreamers (the default where a group has several).", "UNIT"),
    ] = None

    def __post_init__(self) -> None:
        if self.against and (self.norms or self.sex_column):
            raise DreamcoderError("Compare with the norms or --against a group, not both at once.")
        if self.character and (self.norms not in (None, "none") or self.sex_column):
            raise DreamcoderError(
                "There are no norms for one character. Compare with --against, --by or --trend."
            )

    @property
    def leaves_rows_out(self) -> bool:
        return bool(self.series or self.where or self.mentions or self.min_words or self.max_words)

    @property
    def limits_length(self) -> bool:
        return (self.min_words, self.max_words) != (None, None)

    def objection(self, words: int) -> str | None:
        """Why a report of this length is left out, if it is."""
        if not words:
            return "with no text to count" if self.limits_length else None
        if words < (self.min_words or 0):
            return f"under {self.min_words} words"
        return f"over {self.max_words} words" if words > (self.max_words or words) else None


class Condition(NamedTuple):
    column: str
    sign: str
    value: str

    @classmethod
    def read(cls, text: str, option: str) -> "Condition":
        match = re.fullmatch("(.+?)([!<>]?=)(.*)", text) or re.fullmatch("(.+?)([<>])(.*)", text)
        if not match:
            raise DreamcoderError(
                f"{option} takes COLUMN=VALUE, or one of != < <= > >= for the =, not '{text}'. "
                "Put quotes round a condition with < or >, as in 'year>=1960'."
            )
        return cls(*map(str.strip, match.groups()))
