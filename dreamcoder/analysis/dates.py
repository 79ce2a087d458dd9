"""The year or month of dates as they are typed. Day and month are never guessed."""

import datetime as dt
import re
from collections.abc import Iterable

from dreamcoder.errors import DreamcoderError

_YEAR_FIRST = re.compile(
    r"(\d{4})(?:([-/.])([\d?x-]{1,2})(?:\2[\d?x-]{1,2})?|(0[1-9]|1[0-2])[0-3]\d)?(?![\d/.])"
)
_YEAR_LAST = re.compile(r"([\d?x-]{1,2})([-/.]) ?([\d?x-]{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_MONTH_YEAR = re.compile(r"(\d{1,2})[-/.](\d{4})")
_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_NAMED_MONTH = re.compile(rf"(?<![a-z])({'|'.join(_NAMES)})[a-z]*")
_YEAR = re.compile(r"(?<!\d)(1[6-9]\d\d|20\d\d)(?!\d)")
_SHORT_YEAR = re.compile(r"\d{1,2}[- ][a-z]+[- ](\d\d)\b|[a-z]+\.? \d{1,2}, (\d\d)\b")
_TRIMMINGS = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|(?<=\d)(?:st|nd|rd|th)\b")
_YEAR_EITHER_END = re.compile(r"(\d\d)([-/.])(\d\d)\2\d\d(?!\d)")
_EXCEL_SERIAL = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")
_EXCEL_EPOCH = dt.date(1899, 12, 30)


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() else None


def _full_year(digits: str) -> int:
    """Two digits stand for the latest such year that is not in the future."""
    today = dt.date.today().year
    return int(digits) if len(digits) == 4 else today - (today - int(digits)) % 100


def _orders(cells: Iterable[str]) -> dict[str, set[str]]:
    """For each separator, the orders that some date shows by a number above 12."""
    shown: dict[str, set[str]] = {}
    for match in filter(None, map(_YEAR_LAST.match, cells)):
        seen = shown.setdefault(match[2], set())
        seen.update(o for o, i in (("dmy", 1), ("mdy", 3)) if (_number(match[i]) or 0) > 12)
    return shown


def _year_and_month(cell: str) -> tuple[int | None, int | None]:
    if _EXCEL_SERIAL.fullmatch(cell):
        date = _EXCEL_EPOCH + dt.timedelta(int(cell[:5]))
        return date.year, date.month
    if match := _MONTH_YEAR.fullmatch(cell):
        return int(match[2]), int(match[1])
    named = _NAMED_MONTH.search(cell)
    if not named and (match := _YEAR_FIRST.match(cell)) and _YEAR.match(match[1]):
        return int(match[1]), _number(match[3] or match[4])
    month = _NAMES.index(named[1]) + 1 if named else None
    if match := _YEAR.search(cell) or (named and _SHORT_YEAR.match(cell)):
        return _full_year(match[match.lastindex or 1]), month
    return None, None


def periods(cells: Iterable[str], unit: str, order: str | None) -> dict[str, str | None]:
    """The `year` (1977) or `month` (1977-03) of each distinct cell; None where it has none."""
    plain = {cell: _TRIMMINGS.sub("", cell.strip().lower()) for cell in cells}
    shown = _orders(plain.values())
    found: dict[str, str | None] = {}
    for cell, text in plain.items():
        year: int | None
        if (short := _YEAR_EITHER_END.match(text)) and short[2] == "-" and order is None:
            raise DreamcoderError(
                f"Can't tell the year in dates such as {cell}. Add --date-order dmy, mdy or ymd."
            )
        if short and order == "ymd":
            year, month = _full_year(short[1]), _number(short[3])
        elif match := _YEAR_LAST.match(text):
            year, month = _full_year(match[4]), None
            if unit == "month":
                month = _month(match, order, shown[match[2]])
        else:
            year, month = _year_and_month(text)
        if unit == "year":
            found[cell] = str(year) if year else None
        else:
            known = year and month and 1 <= month <= len(_NAMES)
            found[cell] = f"{year}-{month:02}" if known else None
    return found


def _month(match: re.Match[str], order: str | None, shown: set[str]) -> int | None:
    first, second = _number(match[1]), _number(match[3])
    if order is None and first != second:
        # Dots are used only where the day comes first.
        orders = shown or ({"dmy"} if match[2] == "." else set())
        if len(orders) != 1:
            raise DreamcoderError(
                f"Can't tell the month from the day in dates such as {match[0]}. "
                "Add --date-order dmy or --date-order mdy."
            )
        (order,) = orders
    month = first if order == "mdy" else second
    if month and month > len(_NAMES):
        raise DreamcoderError(f"The date {match[0]} is not in the order {order}. Correct it.")
    return month
