"""What the user said about how to read the input."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.layout.ages import age_group
from dreamcoder.options import Option

#: The options that only some workflows take.
OF_JOURNALS = ("split_blank_lines", "entry_start")
OF_AGES = ("dreamer_age", "age_column")
OF_CODES = ("characters_column", "emotions_column", "input_scheme", "empty_rows")


def _columns(holding: str) -> Option:
    return Option(f"The column of {holding}; or several, a,b.", joins=True)


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about the input. Anything left as None is worked out."""

    text_column: Annotated[str | None, _columns("reports")] = None
    series_column: Annotated[str | None, Option("The column of dreamers (series), or none.")] = None
    id_column: Annotated[str | None, Option("The column of dream ids.")] = None
    sheet: Annotated[str | None, Option("The workbook's sheet.")] = None
    encoding: Annotated[str | None, Option("If not UTF-8, UTF-16 or Windows-1252.")] = None
    dreamer_age: Annotated[
        str | None, Option("adult (the default), teenager, child, or years.", "AGE")
    ] = None
    age_column: Annotated[str | None, Option("The column of ages, in years or as groups.")] = None
    split_blank_lines: Annotated[bool, Option("In text, a blank line starts a report.")] = False
    entry_start: Annotated[
        str | None, Option("In text, the words or regex that start a report; or none.", "PATTERN")
    ] = None
    characters_column: Annotated[str | None, _columns("character codes")] = None
    emotions_column: Annotated[str | None, _columns("emotion codes")] = None
    input_scheme: Annotated[
        Literal["full", "merged"] | None, Option("The scheme of a table with no scheme column.")
    ] = None
    empty_rows: Annotated[
        Literal["none", "uncoded"] | None,
        Option("With no status column: is a row without codes empty, or not coded?"),
    ] = None
    dreamer_column: str | None = None
    paper_conditions: bool = False

    def __post_init__(self) -> None:
        if self.dreamer_age is None:
            return
        if not (group := age_group(self.dreamer_age)):
            raise DreamcoderError(
                f"--dreamer-age is adult, teenager, child or years, not "
                f"'{self.dreamer_age}'. For a column of ages, use --age-column."
            )
        object.__setattr__(self, "dreamer_age", group)

    @property
    def start(self) -> re.Pattern[str] | None:
        """--entry-start, as plain words or as a regular expression."""
        if not self.entry_start or self.entry_start == "none":
            return None
        plain = re.escape(self.entry_start)
        try:
            return re.compile(f"{plain}|{self.entry_start.removeprefix('(?i)')}", re.IGNORECASE)
        except re.error:
            return re.compile(plain, re.IGNORECASE)
