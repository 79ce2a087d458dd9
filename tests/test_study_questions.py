"""One character, a word, a trend, the classes, and the screens that show them."""

import io
import runpy
import xml.etree.ElementTree as ET
from collections import Counter

import docx
import numpy as np
import pandas as pd
import pytest

from tests.helpers import ROOT, SAMPLES, SNOW, read_csv, read_sheet, write_csv

CODES = SAMPLES / "codes.csv"
MODEL = "dreamcoder-lab 0123abcd"


def table(run, *options, file="t.csv", code=0):
    return run("stats", file, "--format", "csv", *options, code=code)


def test_every_class_of_dreambank_is_counted_and_has_its_norm(run, dreambank):
    """Against a count of the XML's own tags."""
    tags = {"agg": "aggression", "fri": "friendliness", "sex": "sexuality", "mf": "misfortune"}
    tags |= {"act": "activity", "obj": "object", "mod": "modifier"}
    expected = Counter()
    for collection in ET.parse(dreambank / "coded_dreams.xml").getroot():
        for code in (
            collection.iterfind(".//codings/*") if collection.findtext("id") == "norms-f" else ()
        ):
            if kind := tags.get(code.tag):
                symbol = (code.findtext("code") or "").strip()[:1] or code.text.strip()
                kind = "body_part" if kind == "object" and symbol[0] == "B" else kind
                expected[f"{kind}:{symbol.upper()}"] += 1
    options = "--series", "norms-f", "--norms", "both"
    found = {
        r["indicator"]: r for r in table(run, *options, file=dreambank / "coded_dreams.xml").rows
    }
    for norm in read_csv(dreambank / "norm_frequencies.csv"):
        row, sex = found[norm["indicator"]], {"m": "male", "f": "female"}[norm["series"][-1]]
        assert float(row[f"{sex}_value"]) == int(norm["numerator"]) / int(norm["denominator"])
        assert (
            float(row[f"{sex}_p_resampled"])
            <= float(row[f"{sex}_p_bh"])
            <= float(row[f"{sex}_p_holm"])
        )
        kind = norm["indicator"].split(":")[0]
        if kind != "emotion":
            whole = sum(n for key, n in expected.items() if key.startswith(f"{kind}:"))
            assert (row["numerator"], row["denominator"]) == (
                str(expected[norm["indicator"]]),
                str(whole),
            )


@pytest.fixture
def family(run):
    header = ["id", "text", "characters", "aggression", "friendliness", "sexuality", "evidence"]
    rows = [
        [
            "Mother and Tom.",
            "1FMA; 1MKA",
            "1FMA 2> D; D 2R 1FMA; 1MKA 3> 1FMA; 1FMA 1*",
            "D 4> 1FMA+1MKA",
            "D 3= 1MKA",
            "1FMA: Mother; 1MKA: Tom",
        ],
        [
            "Mother and Al.",
            "1FMA; 1MKA",
            "D+1MKA 2> 1FMA; D+1FMA 7> 1MKA",
            "1FMA 2= D",
            "",
            "1FMA: Mother; 1MKA: Al",
        ],
        ["Tom and Al.", "1MKA; 1MKA", "1MKA 2> D", "", "", "1MKA: my friend Tom; 1MKA: Al"],
        ["Tom's sister and mine.", "1FKA; 3FMA; 1FTA", "", "1FTA 4> D", "", "1FKA: Tom's sister"],
    ]
    write_csv("t.csv", [header, *([n, *row] for n, row in enumerate(rows))])


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("1fma", [(2, 4), (3, 2), (2, 2), (0, 2), (3, 5), (1, 2), (1, 1)]),
        ("mother,sister", [(3, 4), (3, 4), (3, 4), (0, 4), (3, 6), (1, 2), (1, 2)]),
        ("1MKA", [(3, 4), (2, 4), (1, 4), (1, 4), (2, 3), (1, 2), (1, 1)]),
        ("tom", [(2, 4), (0, 2), (1, 2), (1, 2), (0, 1), (0, 0), (1, 1)]),
    ],
)
def test_the_dealings_with_one_character(run, family, who, expected):
    result = table(run, "--character", who)
    keys = "dreams_with_character ac_index fc_index sc_index aggression_friendliness"
    keys += " aggressor befriender"
    assert [result.counts(key)["t"] for key in keys.split()] == expected
    assert "male_value" not in result.rows[0]
    assert ("Not counted: 1 interaction" in result.err) == (who == "tom")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--character Bob", "The frequent names are: Mother, Tom, Al"),
        ("--character 1XYZ", "not a character code"),
        ("--character 1FMA --norms female", "no norms for one character"),
        ("--mentions tomato", "None of the 4 chosen reports"),
        ("--mentions *", "takes words"),
        ("--against rest", "no rest"),
        ("--label nobody=A", "The groups are: t"),
    ],
)
def test_mistakes(run, family, options, message):
    assert message in table(run, *options.split(), code=2).err


def test_an_audit_corrects_a_name_though_the_hand_codes_have_none(run):
    header = ["series", "id", "text", "characters", "aggression", "evidence", "coder"]
    texts = [f"Dream {n}: {'Howard' if n % 2 else 'a man'} came." for n in range(40)]
    guessed = [
        ["e", n, t, "1MKA", "", f"1MKA: {t.split(': ')[1][:-6]}", MODEL]
        for n, t in enumerate(texts)
    ]
    true = [["e", n, t, "1MKA", "D 2> 1MKA" * (n % 4 < 2)] for n, t in enumerate(texts)]
    write_csv("t.csv", [header, *([*row[:4], "none", *row[5:]] for row in guessed)])
    write_csv("audit.csv", [header[:5], *true])
    result = table(run, "--character", "Howard", "--audit", "audit.csv")
    assert result.counts("ac_index") == {"e": (10, 20)}
    assert result.row("ac_index")["uncorrected_value"] == "0"


def test_the_workbook_has_the_frequent_characters_and_who_takes_part(run, family):
    run("stats", "t.csv", "-o", "s.xlsx")
    rows = {row["who"]: row for row in read_sheet("s.xlsx", "Frequent characters", 1)}
    assert [rows["mother"][key] for key in ("dreams", "aggression", "A/C index")] == [2, 3, 1.5]
    assert (rows["Tom"]["dreams"], rows["Tom"]["F/C index"]) == (2, 0.5)
    events = {row["code"]: list(row.values())[5:9] for row in read_sheet("s.xlsx", "Events", 1)}
    assert events["D 4> 1FMA+1MKA"] == ["D", "the dreamer", "1FMA+1MKA", "Mother and Tom"]
    assert events["1MKA 2> D"][1] == "my friend Tom or Al"
    assert "aggression:2" in {row["indicator"] for row in read_sheet("s.xlsx", "Summary", 1)}


@pytest.fixture
def waters(run):
    texts = [
        "The SEA rose.",
        "The sea's edge.",
        "A season.",
        "We swam; swimming.",
        "A dry\nlake bed.",
    ]
    rows = [[n, text, "1ANI" if n < 2 else "1MKA", 1950 + 5 * n] for n, text in enumerate(texts)]
    write_csv("t.csv", [["id", "text", "characters", "date"], *rows])


@pytest.mark.parametrize(
    ("words", "kept"),
    [("sea", 2), ("Sea lake", 3), ("sea,swim", 2), ("sea, swim*", 3), ("dry lake,the edge", 1)],
)
def test_mentions_keeps_whole_words(run, waters, words, kept):
    result = table(run, "--mentions", words)
    assert result.counts("count:dreams") == {"t": (kept, 1)}
    assert result.counts("dreams_mentioning") == {"t": (kept, 5)}


def test_a_word_against_the_rest_and_by_decade(run, waters):
    row = table(run, "--mentions", "sea", "--against", "rest").row("animal")
    assert (row["value"], row["against_value"]) == ("1", "0")
    result = table(run, "--mentions", "sea", "--by", "decade", "--against", "1960s", "-o", "p.docx")
    assert result.counts("dreams_mentioning") == {"1950s": (2, 2), "1960s": (0, 2), "1970s": (0, 1)}
    assert result.row("dreams_mentioning", "1950s")["against_value"] == "0"
    run("stats", "t.csv", "--mentions", "sea", "-o", "s.xlsx")
    assert len(read_sheet("s.xlsx")) == 2


def test_the_rest_of_a_group_is_the_other_groups(run):
    result = table(run, "--against", "rest", file=CODES)
    counts = np.array([own for name, own in result.counts("family").items() if name != "tom"])
    assert float(result.row("family", "tom")["against_value"]) == np.divide(*counts.sum(axis=0))


def series(name, shares, start=1950):
    """A dream a year, with this many animals among ten characters."""
    return [
        [
            name,
            n,
            SNOW,
            "; ".join(["1ANI"] * k + ["1MKA", "1FKA"] * 5)[: 6 * 10 - 2],
            f"{start + n}-07-02",
        ]
        for n, k in enumerate(shares)
    ]


HEADER = ["series", "id", "text", "characters", "date"]


def test_a_trend_is_the_least_squares_line_over_the_dates_or_the_order(run):
    animals = np.random.default_rng(0).binomial(10, np.linspace(0.1, 0.6, 60))
    write_csv("t.csv", [HEADER, *series("a", animals)[::-1]])
    row = table(run, "--trend", "--plot", "trend.svg").row("animal")
    ends = np.polyval(np.polyfit(range(60), animals / 10, 1), [0, 59])
    assert [float(row[f"trend_{end}"]) for end in ("start", "end")] == pytest.approx(ends)
    assert (row["trend_finding"], row["trend_from"][:4]) == ("rises", "1950")
    write_csv("t.csv", [HEADER[:4], *(own[:4] for own in series("a", animals))])
    by_order = table(run, "--trend").row("animal")
    assert (by_order["trend_to"], float(by_order["trend_h"])) == (
        "60",
        pytest.approx(float(row["trend_h"])),
    )


def test_a_later_dreamer_who_differs_is_no_trend(run):
    steady = [row for n in range(6) for row in series(f"p{n}", [n, n + 1] * 10, 1900 + 20 * n)]
    write_csv("t.csv", [HEADER, *steady])
    assert (
        table(run, "--trend", "--by", "scheme").row("animal")["trend_finding"] == "no clear change"
    )


def test_the_trend_test_holds_its_level_where_neighbours_are_alike():
    benchmark = runpy.run_path(ROOT / "research" / "benchmarks" / "false_findings.py")
    world = benchmark["World"](np.random.default_rng(1), [300], 0.4, 0.8)
    assert benchmark["false_findings"]("a trend, with moods", world, 500) < 9


def test_names_that_could_move_a_figure_make_it_a_range(run):
    rows = [
        ["e", n, "Howard and a man.", "1MKA; 1MSA", "1MKA: Howard; 1MSA: a man", MODEL]
        for n in range(30)
    ]
    write_csv("t.csv", [["series", "id", "text", "characters", "evidence", "coder"], *rows])
    row = table(run).row("family")
    assert (row["names_low"], row["names_high"], row["male_h"]) == ("0", "0.5", "")
    shown = run("stats", "t.csv", "--norms", "male")
    (line,) = (line for line in shown.out.splitlines() if line.startswith(" Family"))
    assert "0\N{EN DASH}50%" in line and line.endswith("depends on names")
    assert "Howard" in shown.err


@pytest.mark.parametrize(
    "options",
    [
        "--series emma",
        "--series emma --norms none",
        "--series emma --trend",
        "--series emma --mentions mother,sister --against rest",
        "--series emma --character 1MHA --by year",
        "--norms both",
        "--by series --by month",
        "--trend",
    ],
)
def test_a_screen_has_80_columns_and_three_cautions(run, options):
    result = run("stats", CODES, *options.split())
    lines = result.out.splitlines()
    assert max(map(len, lines)) <= 80 and 8 < len(lines) < 90
    assert result.err.count("Warning:") <= 3


def test_the_details_have_80_columns_and_the_csvs_tests(run):
    options = "--series", "emma", "--norms", "female"
    lines = run("stats", CODES, *options, "--details").out.splitlines()
    row = table(run, *options, file=CODES).row("family")
    values, tests = (line.split() for line in lines if line.startswith(" Family "))
    assert values[1] == f"{row['numerator']}/{row['denominator']}"
    expected = [round(float(row[f"female_p_{kind}"]), 3) for kind in ("resampled", "holm", "bh")]
    assert list(map(float, tests[1:4])) == expected
    assert max(map(len, lines)) <= 80


def test_the_first_screen_has_each_category_and_the_csvs_figures(run):
    lines = run("stats", CODES, "--series", "emma").out.splitlines()
    figures = pd.read_csv(io.StringIO(table(run, "--series", "emma", file=CODES).out), index_col=1)
    friendly, help_ = figures.numerator[["per_dream:friendliness", "friendliness:4"]]
    assert any(line.startswith(f"Friendliness   {friendly}: help {help_} ") for line in lines)
    family = figures.loc["family"]
    first = lines[lines.index("Characters") + 1].split()
    assert first[:4] == ["Family", f"{family.value:.0%}", "20%", f"{family.female_h:+.2f}"]
    assert " ".join(first[6:]) == family.female_finding


def test_the_document_names_groups_as_a_reader_would(run):
    options = "--series", "emma", "--where", "year>=2025", "--against", "year<2025", "-o", "p.docx"
    run("stats", CODES, *options, "--label", "year<2025=Before the move")
    text = " ".join(paragraph.text for paragraph in docx.Document("p.docx").paragraphs)
    assert "indicators: 2025 (" in text and "against Before the move (" in text
    assert "year<" not in text
