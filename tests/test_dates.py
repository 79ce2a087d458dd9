"""Dates as they are typed, their century, and the order of a series."""

import calendar
import datetime as dt
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.errors import DreamcoderError
from dreamcoder.study.dates import Date, full_years, orders_shown, read_date
from tests.helpers import read_csv, write_csv

NOW = dt.date.today().year


@pytest.fixture
def groups(run):
    """Each group's number of dreams, for a table of series and dates."""

    def groups(rows, *options, code=0):
        write_csv("t.csv", [["series", "date", "characters"], *([*row, "1FMA"] for row in rows)])
        result = run("stats", "t.csv", "--format", "csv", *options, code=code)
        return result.err if code else {g: n for g, (n, _) in result.counts("count:dreams").items()}

    return groups


@pytest.mark.parametrize(
    "cell",
    "1977-03-05|1977-03-05T23:10:00.5Z|19770305|5.3.1977|5. 3. 77|5-Mar-77 (nap)|1977.03|1977 March"
    "|Sat 5th March 77|03/1977|3/77|28189|1977-03-??|3/25/1977|3/5/77 1:59|3/5/77?|03/--/77"
    "|3/xx/77|about March 1977|03/05/1977 (age 14)|Night 2, 3/5/77|11:30 pm, March 5, 1977".split(
        "|"
    ),
)
def test_a_month_however_it_is_typed(cell):
    date = read_date(cell, None, orders_shown(["3/25/1977"]))
    assert (date.year % 100, date.month) == (77, 3)


@pytest.mark.parametrize(
    "cell",
    "1977-??-??|spring 1977|1977?|maybe 1977|marked 1977|5. März 1977|night 3, 1977|--/--/77".split(
        "|"
    ),
)
def test_a_year_alone_gives_no_month(cell):
    assert read_date(cell, None) in (Date(1977), Date(77))


@pytest.mark.parametrize("cell", ["--/--/--", "", "night 45", "March 12", "3/12", "19032024", "*"])
def test_no_year_no_date(cell):
    assert read_date(cell, None) is None


def test_the_order_of_day_and_month_is_given_or_shown():
    for unclear in "01/02/2024", "24-03-15":
        with pytest.raises(DreamcoderError, match="--date-order"):
            read_date(unclear, None)
    for cell, order in ("01/02/2024", "ymd"), ("25/02/2024", "mdy"):
        with pytest.raises(DreamcoderError, match=f"not in the order {order}"):
            read_date(cell, order)
    assert read_date("01/02/2024", None, exact=False).year == 2024
    assert read_date("24-03-15", "ymd") == (24, 3, 15)
    assert read_date("01/02/2024", "dmy") == read_date("2024-02-01", "dmy") == (2024, 2, 1)


@given(
    st.dates(dt.date(1900, 3, 1), dt.date(1999, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%y", "%A, %d %B %Y", "%b %d, %y"]),
)
def test_any_date_in_any_spelling(date, spelling):
    year = date.year % 100 if "%y" in spelling else date.year
    assert read_date(date.strftime(spelling), "dmy") == (year, date.month, date.day)


@given(
    st.tuples(st.integers(0, 40), st.integers(0, 40), st.integers(1900, 2020)),
    st.sampled_from("/.-"),
    st.sampled_from(["dmy", "mdy"]),
)
def test_any_numbers_give_the_very_day_or_only_the_year_or_a_message(numbers, mark, order):
    """A day and a month are never swapped, or moved to a day that exists."""
    first, second, year = numbers
    cell = mark.join(map(str, numbers))
    day, month = (first, second) if order == "dmy" else (second, first)
    if month > 12:
        with pytest.raises(DreamcoderError, match="not in the order"):
            read_date(cell, order)
    elif month and 1 <= day <= calendar.monthrange(year, month)[1]:
        assert read_date(cell, order) == (year, month, day)
    else:
        assert read_date(cell, order) == Date(year)


@given(st.text("0123456789-/.:? xmayTZ+", max_size=24), st.sampled_from([None, "dmy", "ymd"]))
def test_any_cell_gives_a_real_date_or_none_or_names_the_option(cell, order):
    try:
        date = read_date(cell, order)
    except DreamcoderError as error:
        assert "--date-order" in str(error)
    else:
        assert date is None or dt.date(date.year or 2000, date.month or 1, date.day or 1)


@pytest.mark.parametrize(
    ("years", "expected"),
    [
        ([12, 20, 31, 48, 55, 65], [1912, 1920, 1931, 1948, 1955, 1965]),
        ([98, 99, 0, 12], [1998, 1999, 2000, 2012]),
        ([23, 24], [2023, 2024]),
        ([*range(12, 66), 99], [*range(1912, 1966), 0]),
        ([12, 15, 1914], [1912, 1915, 1914]),
        ([99, 1, 1897], [1899, 1901, 1897]),
        ([2012, 2029, 1931, 1948, 1965], [1912, 1929, 1931, 1948, 1965]),
    ],
)
def test_a_series_settles_its_century(years, expected):
    full = full_years(years, None, "a")
    assert [full.get(year, year) for year in years] == expected


@pytest.mark.parametrize("years", [[12, 65], [NOW % 100 - 1] * 30 + [NOW % 100 + 1], [12, 1962]])
def test_a_century_in_doubt_is_asked_for(years):
    with pytest.raises(DreamcoderError, match="--first-year"):
        full_years(years, None, "a")
    assert min(full_years(years, 1900, "a").values()) == 1900 + years[0]


def test_each_series_has_its_century_whichever_rows_are_chosen(groups):
    rows = [["old", f"3/25/{year}"] for year in (12, 20, 31, 48, 55, 65)] + [["new", "3/25/12"]]
    by_year = "--by", "series", "--by", "year"
    assert groups(rows, *by_year, "--where", "date=3/25/12") == {"new / 2012": 1, "old / 1912": 1}
    assert groups(rows, "--where", "year<1930") == {"old": 2}
    assert groups(rows, "--where", "date>=1948-03-25") == {"old": 3, "new": 1}


def test_dorothea_begins_in_1912(run, dreambank):
    rows = [[r["series"], r["date"]] for r in read_csv(dreambank / "uncoded.csv")]
    write_csv("t.csv", [["series", "date", "characters"], *([*row, "1FMA"] for row in rows)])
    options = "--series", "dorothea", "--where", "year<1927", "--format", "csv"
    result = run("stats", "t.csv", *options)
    assert result.counts("count:dreams") == {"dorothea": (51, 1)}
    assert "1912 to 1965" in result.err


def test_a_value_that_is_no_plain_number_is_not_dropped(groups):
    assert "'year>=1960'" in groups([["a", 18000], ["a", 28189]], "--where", "date>=1960", code=2)
    assert groups([["a", 18000], ["a", 28189]], "--where", "year>=1960") == {"a": 1}
    assert "1,200" in groups([["a", 5], ["a", "1,200"]], "--where", "date>1", code=2)
    assert groups([["a", 5], ["a", "n/a"]], "--where", "date>1") == {"a": 1}


@pytest.mark.parametrize(
    ("ids", "dates"),
    [
        ([f"night {n}" for n in range(6, 14)], [""] * 8),
        (list("hgfedcba"), [f"12/{day}/99" for day in range(28, 32)] + ["1/2/00"] * 4),
        (range(8), ["", "1/13/24", "--/--/24", "", "2/1/24", "", "2/--/24", "3/1/24"]),
    ],
)
def test_blocks_follow_the_dreams_however_the_table_is_sorted(run, ids, dates):
    rows = list(zip(ids, dates, ["1ANI"] * 4 + ["1MKA"] * 4, strict=True))
    random.Random(0).shuffle(rows)
    write_csv("t.csv", [["id", "date", "characters"], *rows])
    found = run("stats", "t.csv", "--blocks", 4, "--format", "csv").counts("animal")
    assert found == {"t / 1-4": (4, 4), "t / 5-8": (0, 4)}


def test_blocks_need_an_order(run):
    write_csv("t.csv", [["id", "characters"], ["R_1xk", "1ANI"], ["R_9ab", "1MKA"]])
    assert "--id-column" in run("stats", "t.csv", "--blocks", 1, code=2).err
