"""`dreamcoder.stats` gives what the command does, from a path or a DataFrame."""

import io
import json

import docx
import pandas as pd
import pytest

import dreamcoder
from tests.helpers import SAMPLES, listen, read_sheet

CODES, AUDIT = SAMPLES / "codes.csv", SAMPLES / "audit.csv"


@pytest.mark.parametrize(
    ("keywords", "options"),
    [
        ({"series": "emma", "norms": "male"}, "--series emma --norms male"),
        ({"by": ["sex"], "against": "M", "min_words": 20}, "--by sex --against M --min-words 20"),
        ({"per": "dreamer"}, "--per dreamer"),
    ],
)
def test_the_rows_are_those_of_the_command(run, keywords, options):
    printed = run("stats", CODES, "--format", "csv", *options.split()).out
    expected = pd.read_csv(io.StringIO(printed)).drop(columns="age", errors="ignore")
    for table in str(CODES), pd.read_csv(CODES):
        found = dreamcoder.stats(table, **keywords).drop(columns="age", errors="ignore")
        pd.testing.assert_frame_equal(found, expected)


def test_an_audit_and_a_cast_list_may_be_dataframes():
    codes, audit = pd.read_csv(CODES), pd.read_csv(AUDIT)
    found = dreamcoder.stats(codes, audit=audit, by="scheme")
    pd.testing.assert_frame_equal(found, dreamcoder.stats(CODES, audit=AUDIT, by="scheme"))
    assert found.audit_rows[0] == 30

    table = pd.DataFrame({"characters": ["1MKA", "1FSA"], "evidence": ["1MKA: Howard", None]})
    cast = dreamcoder.stats(table, names=True).assign(code="1MHA")
    family = dreamcoder.stats(table, cast=cast).set_index("indicator").loc["family"]
    assert (family.numerator, family.denominator) == (1, 2)


def test_every_output_has_the_same_cautions(run):
    printed = json.loads(run("stats", CODES, "--series", "emma", "--format", "json").out)
    codes, said = pd.read_csv(CODES), listen()
    cautions = dreamcoder.stats(codes, series="emma", output="a.xlsx").attrs["cautions"]
    assert cautions == printed["warnings"] != []
    assert [line for line in said if line.startswith("W")] == [f"Warning: {c}" for c in cautions]
    assert set(cautions) <= {row["value"] for row in read_sheet("a.xlsx", "About")}
    dreamcoder.stats(codes, series="emma", output="a.docx")
    assert set(cautions) <= {paragraph.text for paragraph in docx.Document("a.docx").paragraphs}


@pytest.mark.parametrize(
    ("table", "keywords", "message"),
    [
        (CODES, {"colour": "red"}, "no option colour"),
        (CODES, {"norms": "men"}, "'male' or 'female'"),
        (CODES, {"blocks": 0}, "1 or more"),
        (CODES, {"margin": 3}, "needs --audit"),
        ([CODES, pd.read_csv(CODES, dtype=str)], {}, "count twice"),
        ([], {}, "No coded dream"),
        (7, {}, "a path or a DataFrame"),
    ],
)
def test_mistakes_are_named(table, keywords, message):
    with pytest.raises(dreamcoder.DreamcoderError, match=message):
        dreamcoder.stats(table, **keywords)
