"""The year or month of dates as they are typed. Day and month are never guessed."""

import datetime as dt
import re
from collections.abc import Iterable

from dateutil.parser import parse, parserinfo

from dreamcoder.errors import DreamcoderError, Note

_YEAR_LAST = re.compile(r"([\d?x-]{1,2})([-/.]) ?([\d?x-]{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:([-/.])([\d?x-]{1,2})(?:\2[\d?x-]{1,2})?|([01]\d)[0-3]\d)(?![\d/.])"
)
_YEAR_EITHER_END = re.compile(r"(\d\d)([-/.])(\d\d?)\2\d\d?(?!\d)")
_YEAR = re.compile(r"(?<!\d)(1[6-9]\d\d|20\d\d)(?!\d)")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+")
_EXCEL_SERIAL = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")
_EXCEL_EPOCH = dt.date(1899, 12, 30)
_LONGEST = 100
_NAMES = parserinfo()


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() else None


def _orders(cells: Iterable[str]) -> dict[str, set[str]]:
    """For each separator, the orders that some date shows by a number above 12."""
    shown: dict[str, set[str]] = {}
    for match in filter(None, map(_YEAR_LAST.match, cells)):
        seen = shown.setdefault(match[2], set())
        seen.update(o for o, i in (("dmy", 1), ("mdy", 3)) if (_number(match[i]) or 0) > 12)
    return shown


def _year_and_month(text: str, order: str | None) -> tuple[str, int | None]:
    """For a date whose order is not in doubt. The year has the digits that were typed."""
    if _EXCEL_SERIAL.fullmatch(text):
        date = _EXCEL_EPOCH + dt.timedelta(int(text[:5]))
        return str(date.year), date.month
    if (match := _YEAR_FIRST.match(text)) and _YEAR.match(match[1]):
        return match[1], _number(match[3] or match[4])
    month = next(filter(None, map(_NAMES.month, re.findall("[a-z]+", text))), None)
    if month or _YEAR.match(text) or _YEAR.fullmatch(text[-4:]):
        date_only = re.sub(r"\D+$", "", text)
        try:
            # What the cell doesn't give differs between two readings with different defaults.
            one, other = (
                parse(
                    date_only, default=dt.datetime(n, n, 1), ignoretz=True, yearfirst=order == "ymd"
                )
                for n in (4, 8)
            )
            year = str(one.year)
            if one.year == other.year and _YEAR.match(year):
                return year if year in text else year[
                    2:
                ], one.month if one.month == other.month else month
        except (ValueError, OverflowError):
            pass
    return (found[0] if (found := _YEAR.search(text)) else ""), month


def periods(
    cells: Iterable[str],
    unit: str,
    order: str | None,
    first_year: int | None = None,
    note: Note = lambda _: None,
) -> dict[str, str | None]:
    """The `year` (1977) or `month` (1977-03) of each distinct cell; None where it has none.

    A year of two digits lies in the century from `first_year`, or else in the one that ends now.
    """
    plain = {cell: _WEEKDAY.sub("", cell.strip().lower()[:_LONGEST]) for cell in cells}
    shown, start = _orders(plain.values()), first_year or dt.date.today().year - 99
    found: dict[str, str | None] = {}
    guess = ""
    for cell, text in plain.items():
        short, last = _YEAR_EITHER_END.match(text), _YEAR_LAST.match(text)
        if short and short[2] == "-" and order is None:
            raise DreamcoderError(
                f"Can't tell the year in dates such as {cell}. Add --date-order dmy, mdy or ymd."
            )
        if short and order == "ymd":
            digits, month = short[1], _number(short[3])
        elif last:
            digits, month = (
                last[4],
                _month(last, order, shown[last[2]]) if unit == "month" else None,
            )
        else:
            digits, month = _year_and_month(text, order)
        year = _number(digits)
        if year is not None and len(digits) == 2:
            year = start + (year - start) % 100
            guess = guess or f"{cell} is taken to be in {year}"
        if unit == "year":
            found[cell] = str(year) if year else None
        else:
            found[cell] = f"{year}-{month:02}" if year and month and 1 <= month <= 12 else None
    if guess and not first_year:
        note(
            f"Years of two digits are read as {start} to {start + 99}, so {guess}. "
            "For older dreams, add --first-year, as in --first-year 1900."
        )
    return found


def _month(match: re.Match[str], order: str | None, shown: set[str]) -> int | None:
    first, second = _number(match[1]), _number(match[3])
    if order == "ymd":
        raise DreamcoderError(
            f"The date {match[0]} has its year last, so it is not in the order ymd. "
            "Give --date-order dmy or --date-order mdy."
        )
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
    if month and month > 12:
        raise DreamcoderError(f"The date {match[0]} is not in the order {order}. Correct it.")
    return month
