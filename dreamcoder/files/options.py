"""What the user said about how to read the input."""

import re
from dataclasses import dataclass, replace

from dreamcoder.files.layout.ages import age_group


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about the input. Anything left as None is worked out."""

    text_column: str | None = None
    series_column: str | None = None
    id_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    dreamer_age: str | None = None
    age_column: str | None = None
    split_blank_lines: bool = False
    entry_start: str | None = None
    dreamer_column: str | None = None
    characters_column: str | None = None
    emotions_column: str | None = None
    input_scheme: str | None = None
    empty_rows: str | None = None
    paper_conditions: bool = False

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

    def with_age(self, age: str | None) -> "ReadOptions":
        """`age` is an age group, an age in years, or else the name of a column of ages."""
        if age is None or (group := age_group(age)):
            return replace(self, dreamer_age=age and group)
        return replace(self, age_column=age)
