"""Dates as they are typed. The order of day and month, and the century, are never guessed."""

import datetime as dt
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from dateutil.parser import parse, parserinfo

from dreamcoder.errors import DreamcoderError

_UNKNOWN = re.compile(r"(?<![^-/.])[?x]{1,2}(?![^-/. ])|(?<![^/.])--?(?![^/. ])")
_ASIDE = re.compile(r"\(.*|t?\d\d?:\d\d\S*(?: ?[ap]\.?m\b)?")
_NUMBERS = re.compile(r"\d+([-/.]) ?\d+(?:\1 ?\d+)?|\d{8}")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)")
_YEAR = re.compile(r"(?<!\d)(1[6-9]\d\d|20\d\d)(?!\d)")
_EXCEL_SERIAL = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")
_NAMES = parserinfo()
#: A choice of century stands if any other would spread the series over this many more years.
_CLEARLY_LONGER = 25


class Date(NamedTuple):
    """A month or day that isn't known is 0. The year is under 100 until its century is settled."""

    year: int
    month: int = 0
    day: int = 0

    def written(self, parts: int) -> str | None:
        """1977, 1977-03 or 1977-03-05, if it is known so exactly."""
        return "-".join(f"{n:02}" for n in self[:parts]) if all(self[:parts]) else None


def orders_shown(cells: Iterable[str]) -> set[tuple[str, str]]:
    """The orders that some date shows by a number above 12, each with that date's separator."""
    found = filter(None, map(_YEAR_LAST.search, cells))
    return {(m[2], order) for m in found for order, i in (("dmy", 1), ("mdy", 3)) if int(m[i]) > 12}


def read_date(
    cell: str, order: str | None, shown: Collection[tuple[str, str]] = (), exact: bool = True
) -> Date | None:
    """Without `exact` only the year is wanted, so the order of day and month may stay in doubt."""
    text = cell.strip().lower()[:100]
    if _EXCEL_SERIAL.fullmatch(text):
        return Date(*(dt.date(1899, 12, 30) + dt.timedelta(int(text[:5]))).timetuple()[:3])
    # What the cell doesn't give differs between two readings that fill it in differently.
    texts = [_UNKNOWN.sub(filler, _ASIDE.sub(" ", text)) for filler in ("01", "02")]
    if not any(map(_NAMES.month, re.findall(r"[^\W\d]+", texts[0]))):
        texts = [found[0] if (found := _NUMBERS.search(own)) else "" for own in texts]
        last = _YEAR_LAST.fullmatch(texts[0])
        order = _order(cell, last, order, shown, exact) if last else None
        texts = [re.sub(r"[-/.] ?", "/", own) for own in texts]
    with suppress(ValueError, OverflowError):
        flags = parserinfo(dayfirst=order == "dmy", yearfirst=order == "ymd")
        one, other = (
            parse(own, flags, default=dt.datetime(4 * n, n, n), fuzzy=True, ignoretz=True)
            for n, own in enumerate(texts, 1)
        )
        pairs = zip(one.timetuple()[:3], other.timetuple()[:3], strict=True)
        year, month, day = (a if a == b else 0 for a, b in pairs)
        if _YEAR.match(str(year)):
            return Date(year if str(year) in texts[0] else year % 100, month, day * bool(month))
    return Date(int(found[0])) if (found := _YEAR.search(text)) else None


def _order(
    cell: str, date: re.Match[str], given: str | None, shown: Iterable[tuple[str, str]], exact: bool
) -> str | None:
    first, separator, second, year = date.groups()
    if given == "ymd" and len(year) < 4:
        return given
    if not given and separator == "-" and len(first) == 2 and len(year) < 4:
        raise DreamcoderError(
            f"Can't tell the year in dates such as {cell}. Add --date-order dmy, mdy or ymd."
        )
    if not exact or (int(first) == int(second) and not given):
        return None
    # Dots are used only where the day comes first.
    orders = {given} if given else {order for mark, order in shown if mark == separator}
    if len(orders := orders or ({"dmy"} if separator == "." else set())) != 1:
        raise DreamcoderError(
            f"Can't tell the month from the day in dates such as {cell}. "
            "Add --date-order dmy or --date-order mdy."
        )
    (order,) = orders
    if order == "ymd" or int(first if order == "mdy" else second) > 12:
        raise DreamcoderError(
            f"The date {cell} is not in the order {order}. Correct it, or --date-order."
        )
    return order


def full_years(years: Collection[int], first_year: int | None, series: str) -> dict[int, int]:
    """The years of one series' dates that lack a century, each with the year that it stands for.

    That keeps the series' years closest together, and is then the latest that has come. A stray
    year, which may as well lie before the others as after them, gets 0.
    """
    now, known = dt.date.today().year, {year for year in years if year > 99}
    if known and min(known) < 2000 and now < max(known) < 2050:
        known = set()  # Excel has guessed their century, and put the earliest in the future.
    if not (short := set(years) - known):
        return {}

    def reading(start: int) -> dict[int, int]:
        return {year: start + (year - start) % 100 for year in short}

    def span(start: int) -> int:
        return max(every := {*reading(start).values(), *known}) - min(every)

    if first_year:
        return reading(first_year)
    starts = [s for s in range(now, 1600, -1) if min(reading(s).values()) == s]
    starts = [start for start in starts if max(reading(start).values()) <= now]
    if not known:  # Of the readings that differ only by whole centuries, the latest.
        starts = [start for start in starts if start + 100 not in starts]
    best = min(starts, key=span)
    found, few = reading(best), len(years) / 20
    rivals = [reading(start) for start in starts if span(start) < span(best) + _CLEARLY_LONGER]
    strays = {year for year in short if any(rival[year] != found[year] for rival in rivals)}
    # Where only a few dates put the series a century back, those may be slips.
    late = sum(found[year] + 100 > now for year in years if year in short)
    slips = not known and best + 100 <= now and late <= max(1, few)
    if slips or sum(year in strays for year in years) > few:
        raise DreamcoderError(
            f"Can't tell the century of the dates of series {series}. Give the earliest year that "
            "they can stand for, as in --first-year 1900."
        )
    return found | dict.fromkeys(strays, 0)
