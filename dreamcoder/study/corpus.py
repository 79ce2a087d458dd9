"""The rows of the inputs, their columns, and the conditions that choose among them."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from dreamcoder.cast.who_is_who import WhoIsWho
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.names import find_name, has_role, normal
from dreamcoder.messages import listing, log
from dreamcoder.records import CodedDream, Coding, carried_columns
from dreamcoder.study.choice import Choice, Condition
from dreamcoder.study.dates import Date, full_years, orders_shown, read_date
from dreamcoder.text.dialogue import telling
from dreamcoder.text.letters import count_words

Cells = Sequence[str | None]

_OWN: dict[str, Callable[[CodedDream], str]] = {
    "series": lambda row: row.dream.series,
    "id": lambda row: row.dream.id,
    "status": lambda row: row.state,
    "coder": lambda row: row.coder,
    "scheme": lambda row: row.coding.scheme if row.coding else "",
}
PERIODS = "decade", "year", "month"
_BOUNDS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
# In "1,200" the comma may part either thousands or decimals.
_NUMBER = re.compile(r"[-+]?(?:\d*\.?\d+|\d+,(?!\d{3}$)\d+)")
_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")


class Corpus:
    """The coded rows of the inputs, with their columns and lengths."""

    def __init__(self, rows: Sequence[CodedDream], choice: Choice) -> None:
        self.all_rows, self.choice = rows, choice
        self._said: set[str] = set()
        self._read_dates = False
        self.rows = [row for row in rows if row.coding]
        self.words = [count_words(telling(row.dream.text)) for row in self.rows]
        self.carried = carried_columns(rows)
        self.columns = [*_OWN, *self.carried]

    def tell(self, line: str) -> None:
        """Once, however many groups give cause."""
        if line not in self._said:
            self._said.add(line)
            log.info(line)

    def find(self, wanted: str, option: str) -> str:
        if name := find_name(self.columns, wanted):
            return name
        if has_role(wanted, "series"):
            return "series"  # The dreamer's column of an input becomes the series.
        raise DreamcoderError(
            f"There is no column '{wanted}' for {option}. There are: {listing(self.columns, 30)}."
        )

    def values(self, name: str, rows: Sequence[CodedDream] | None = None) -> list[str]:
        """A column as text. Files that spell its name in another letter case count too."""
        rows = self.rows if rows is None else rows
        if name in _OWN:
            return list(map(_OWN[name], rows))
        twins = [name, *(column for column in self.columns if column.casefold() == name.casefold())]
        columns = (row.dream.columns for row in rows)
        cells = (next((own[twin] for twin in twins if twin in own), "") for own in columns)
        return [cell_text(cell).strip() for cell in cells]

    def read(self, wanted: str, option: str, rows: Sequence[CodedDream]) -> tuple[str, Cells]:
        """The name and cells of a column, or of a date's period: None where it has none."""
        column, _, unit = wanted.rpartition(":")
        unit, choice = unit.lower(), self.choice
        own = find_name(self.columns, wanted) and not choice.date_column
        if own or unit not in PERIODS:
            name = self.find(wanted, option)
            return name, self.values(name, rows)
        column = self.date_column(column)
        self.tell(f"The {unit} is taken from '{column}'.")
        cells = self._periods(column, rows, 1 + (unit == "month"))
        if unit == "decade":
            cells = [year and f"{year[:3]}0s" for year in cells]
        return wanted if ":" in wanted else unit, cells

    def date_columns(self) -> list[str]:
        """The columns that may hold the dreams' dates."""
        if given := self.choice.date_column:
            return [self.find(given, "--date-column")]
        found = [name for name in self.columns if normal(name) == "date"]
        return found[:1] or [name for name in self.columns if "date" in normal(name)]

    def date_column(self, given: str = "") -> str:
        if len(found := [self.find(given, "the dates")] if given else self.date_columns()) != 1:
            names = listing(found or self.columns, 30)
            raise DreamcoderError(f"Name the column of dates with --date-column: {names}.")
        return found[0]

    def dates(
        self, column: str, rows: Sequence[CodedDream], exact: bool = True
    ) -> list[Date | None]:
        """What a cell leaves open is settled by all dates of its series, chosen or not."""
        self._read_dates, choice = True, self.choice
        cells: dict[str, list[str]] = {}
        for row, cell in zip(self.all_rows, self.values(column, self.all_rows), strict=True):
            cells.setdefault(row.dream.series, []).append(cell)
        anywhere = orders_shown({cell for own in cells.values() for cell in own})
        found: dict[tuple[str, str], Date] = {}
        settled: list[int] = []
        for series in dict.fromkeys(row.dream.series for row in rows):
            distinct = dict.fromkeys(cells[series])
            shown = orders_shown(distinct) or anywhere
            dates = {c: d for c in distinct if (d := read_date(c, choice.date_order, shown, exact))}
            years = [dates[cell].year for cell in cells[series] if cell in dates]
            full = full_years(years, choice.first_year, series)
            settled += filter(None, full.values())
            dates = {cell: d._replace(year=full.get(d.year, d.year)) for cell, d in dates.items()}
            found |= {(series, cell): date for cell, date in dates.items() if date.year}
        if settled and not choice.first_year:
            self.tell(f"The years of two digits are read as {min(settled)} to {max(settled)}.")
        pairs = zip(rows, self.values(column, rows), strict=True)
        return [found.get((row.dream.series, cell)) for row, cell in pairs]

    def _periods(self, column: str, rows: Sequence[CodedDream], parts: int) -> list[str | None]:
        found = [date and date.written(parts) for date in self.dates(column, rows, parts > 1)]
        pairs = zip(self.values(column, rows), found, strict=True)
        if unread := dict.fromkeys(cell for cell, period in pairs if cell and not period):
            unit = Date._fields[parts - 1]
            self.tell(f"These dates give no {unit}: {listing(unread, 5)}.")
        return found

    def refuse_unused(self) -> None:
        """To be called once all that needs the dates has read them."""
        if not self._read_dates:
            names = "date_column", "date_order", "first_year"
            given = {name: getattr(self.choice, name) for name in names}
            refuse_unused("--trend, or a year or month in --by, --where or --against", **given)

    @cached_property
    def who(self) -> WhoIsWho:
        return WhoIsWho(self.rows, self.dreamers, stated=self.choice.stated)

    @property
    def codings(self) -> list[Coding]:
        """Each row's codes as they are counted."""
        return self.who.codings

    @cached_property
    def dreamers(self) -> list[str]:
        """Each row's dreamer: from the column that names them, else the series."""
        if given := self.choice.dreamer_column:
            names = self.values(self.find(given, "--dreamer-column"))
            if "" in names:
                dream = self.rows[names.index("")].dream
                raise DreamcoderError(
                    f"'{given}' is empty for series '{dream.series}', id '{dream.id}'. "
                    "Fill in the dreamer of every coded row."
                )
            return names
        for column in self.carried:
            if has_role(column, "series") and all(names := self.values(column)):
                log.info(f"The dreamers are taken from '{column}' (--dreamer-column overrides it).")
                return names
        return [row.dream.dreamer or row.dream.series for row in self.rows]

    def matching(
        self, conditions: Sequence[str], option: str, rows: Sequence[CodedDream]
    ) -> list[bool]:
        """Several `=` on one column are alternatives. All other conditions must hold together."""
        tests: dict[object, list[list[bool]]] = {}
        for text in conditions:
            condition = Condition.read(text, option)
            name, cells = self.read(condition.column, option, rows)
            if condition.sign in _BOUNDS:
                found = self._within(name, cells, condition, rows)
            else:
                wanted, equal = condition.value.casefold(), condition.sign == "="
                held = self.values(name, self.all_rows) if name in self.columns else cells
                known = [cell for cell in dict.fromkeys(held) if cell is not None]
                if wanted not in map(str.casefold, known):
                    raise DreamcoderError(
                        f"No row has {name}={wanted}. Its values are: {listing(known)}."
                    )
                found = [c is not None and (c.casefold() == wanted) == equal for c in cells]
            tests.setdefault(name if condition.sign == "=" else condition, []).append(found)
        met = [list(map(any, zip(*alternatives, strict=True))) for alternatives in tests.values()]
        return [all(own[place] for own in met) for place in range(len(rows))]

    def _within(
        self, name: str, cells: Cells, condition: Condition, rows: Sequence[CodedDream]
    ) -> list[bool]:
        """A bound is a number, or a date as 1960-03-05 or 1960-03. A missing value meets none."""
        bound, test = condition.value, _BOUNDS[condition.sign]
        if _ISO_DATE.fullmatch(bound):
            if name in self.columns:
                cells = self._periods(name, rows, 1 + bound.count("-"))
            if any(cell and len(cell) >= len(bound) for cell in cells) or not cells:
                return [cell is not None and test(cell, bound) for cell in cells]
            raise DreamcoderError(f"'{name}' has no dates to compare with {bound}.")
        if not _NUMBER.fullmatch(bound):
            raise DreamcoderError(
                f"{condition.sign} takes a number or a date such as 1960-03-05, not '{bound}'."
            )
        # Excel's serial numbers, and 19600305, would all count as later than any year.
        longest = 4 if "date" in normal(name) and re.fullmatch(r"\d{4}", bound) else 99
        given = [cell for cell in dict.fromkeys(cells) if cell]
        numbers = {c: _number(c) for c in given if len(c) <= longest and _NUMBER.fullmatch(c)}
        others = [cell for cell in given if cell not in numbers]
        if unread := [cell for cell in others if re.search(r"\d", cell) or not numbers]:
            raise DreamcoderError(
                f"'{name}' can't be compared with {bound} where it is {listing(unread, 5)}. Type "
                "plain numbers there, or for dates give a bound such as 'year>=1960'."
            )
        if others:
            self.tell(f"'{name}' counts as missing where it is {listing(others, 5)}.")
        return [cell in numbers and test(numbers[cell], _number(bound)) for cell in cells]


def _number(text: str) -> float:
    return float(text.replace(",", "."))
