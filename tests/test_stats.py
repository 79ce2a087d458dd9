"""`stats`: counts, comparisons, groups and outputs."""

import io
import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

from dreamcoder.analysis.comparison import Estimate, compare, estimates, holm
from dreamcoder.analysis.dates import periods
from dreamcoder.analysis.measures import INDICATORS
from dreamcoder.errors import DreamcoderError
from tests.helpers import SNOW, read_csv, write_csv


@pytest.fixture
def study(tmp_path):
    """Eight dreamers of ten dreams. Each dreams only of men or only of women."""
    rows = [["series", "id", "text", "characters", "emotions", "site", "date", "Gender"]]
    for dreamer in range(8):
        cast = "1MKA; 1MSA" if dreamer in (0, 1, 2, 4) else "1FMA; 1FSA"
        site, sex = ("north", "F") if dreamer < 4 else ("south", "male")
        for n in range(10):
            text, date = f"{SNOW} {'More. ' * n}", f"{2020 + n // 5}-0{n % 2 + 1}-15"
            rows.append([f"p{dreamer}", n, text, cast, "D+1FKA HA; 1MKA AN", site, date, sex])
    return write_csv(tmp_path / "study.csv", rows)


@pytest.fixture
def stats(run, study):
    return lambda *options, code=0: run("stats", study, "--format", "csv", *options, code=code)


def test_every_count_of_dreambank(run, dreambank):
    result = run("stats", dreambank / "coded_dreams.xml", "--format", "csv")
    found = {(r["series"], r["indicator"]): r for r in result.rows}
    expected = read_csv(dreambank / "expected_stats.csv")
    assert len(expected) == 5 * len(INDICATORS) == 145
    for row in expected:
        ours = found[row["series"], row["indicator"]]
        assert (ours["numerator"], ours["denominator"]) == (row["numerator"], row["denominator"])
        assert (ours["value"] == "") == (row["denominator"] == "0")
    assert found["ed", "family"]["value"] == found["ed", "ac_index"]["value"] == ""
    assert found["ed", "negative_emotions"]["value"]
    assert found["norms-f", "family"]["resampled"] == "dreamers"


def test_interactions_in_a_small_xml(run):
    Path("d.xml").write_text(
        """<dreambank><collection><id>empty</id></collection><collection><id>x</id>
        <dream><codings><char>1MKA</char><char>2CCZ</char><obj>NA</obj><obj>BT</obj>
        <agg><rec>D + 1FKA</rec><code>7&gt;</code><init>1MKA</init></agg>
        <agg><code>2r</code><init>D</init><rec>1MKA</rec></agg>
        <fri><code>1&gt;</code><init>Q</init><rec>1MKA</rec></fri>
        <fail><char>D</char></fail></codings></dream>
        <dream><codings/></dream><dream><report>Not coded.</report></dream>
        </collection></dreambank>"""
    )
    result = run("stats", "d.xml", "--format", "csv")
    expected = {
        "aggression_friendliness": (2, 2),
        "aggressor": (0, 1),
        "physical_aggression": (1, 2),
        "fc_index": (1, 2),
        "self_negativity": (2, 2),
        "torso_anatomy": (1, 1),
        "indoor_setting": (0, 0),
        "dreams_with_striving": (1, 2),
        "dreams_with_sexuality": (0, 2),
    }
    assert {key: result.counts(key)["x"] for key in expected} == expected
    assert (result.row("ac_index")["male_h"], result.row("ac_index")["male_z"]) == ("", "")
    assert float(result.row("ac_index")["male_ratio"]) > 1


def test_the_published_check_of_h():
    result = compare(Estimate(341, 638), Estimate(501, 1047))
    assert (round(result.h, 4), round(result.z, 3), round(result.p, 4)) == (0.1120, 2.230, 0.0257)


def test_holm_agrees_with_statsmodels():
    p_values = [0.01, 0.04, 0.03, 0.005, 0.9, 0.04]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_the_resampled_test_holds_its_level_where_the_customary_one_does_not():
    rng = np.random.default_rng(0)

    def sample():
        sizes = rng.integers(5, 25, (20, 200))
        return estimates(rng.binomial(sizes, rng.beta(2, 2, sizes.shape)), sizes, seed=0)

    results = list(map(compare, sample(), sample()))
    assert np.mean([r.p_resampled < 0.05 for r in results]) < 0.09
    assert np.mean([r.p < 0.05 for r in results]) > 0.2


def test_none_in_a_few_dreams_is_not_certainty():
    (none,) = estimates(np.zeros((3, 1), int), np.ones((3, 1), int), seed=0)
    assert compare(none, Estimate(50, 1000, 0.007, 100)).p_resampled > 0.3


def test_the_csv_contract_and_frequencies(stats):
    result = stats("--series", "P0")
    assert list(result.rows[0])[:5] == ["series", "indicator", "numerator", "denominator", "value"]
    assert result.counts("identity:K") == result.counts("friends") == {"p0": (10, 20)}
    assert (
        result.counts("emotion_dreamer:HA")
        == result.counts("emotion_others:AN")
        == {"p0": (10, 10)}
    )
    assert result.counts("per_dream:emotions") == {"p0": (20, 10)}
    assert "Small samples: p0 (10)" in result.err
    assert "under 50 words" in result.err
    assert "lengths differ much" in result.err


def test_the_sex_column_or_the_option_chooses_the_norms(stats):
    def norms(series, *options):
        row = stats(*options).row("family", series)
        return [sex for sex in ("male", "female") if row.get(f"{sex}_h")]

    assert (norms("p0"), norms("p7")) == (["female"], ["male"])
    assert norms("p0", "--norms", "both") == ["male", "female"]
    assert norms("p0", "--norms", "none") == []


def test_resampling_dreamers_widens_the_interval(stats):
    options = ["--by", "site", "--against", "south"]
    by_dream, by_dreamer = stats(*options), stats(*options, "--dreamer-column", "series")
    assert "--dreamer-column series" in by_dream.err
    assert "--dreamer-column" not in by_dreamer.err
    narrow, wide = (result.row("male_female", "north") for result in (by_dream, by_dreamer))
    assert float(narrow["against_h"]) == pytest.approx(np.pi / 3)
    assert float(wide["against_low"]) < 0 < float(narrow["against_low"])


def test_results_depend_on_neither_row_order_nor_other_groups(run, stats, study):
    options = ["--by", "site", "--format", "csv"]
    expected = stats(*options[:2]).row("family", "north")
    header, *lines = study.read_text().splitlines()
    random.Random(0).shuffle(lines)
    Path("north.csv").write_text("\n".join([header, *(line for line in lines if "north" in line)]))
    found = run("stats", "north.csv", *options).row("family")
    assert found.items() <= expected.items()


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        ("--where site=NORTH --where id=0 --where id=1 --by site", {"north": 8}),
        ("--series p1 --min-words 17 --max-words 19", {"p1": 3}),
        ("--series p1 --by year", {"2020": 5, "2021": 5}),
        ("--where id=0 --by site --by month", {"north / 2020-01": 4, "south / 2020-01": 4}),
        ("--series p1 --blocks 4", {"p1 / 1-4": 4, "p1 / 5-8": 4, "p1 / 9-10": 2}),
    ],
)
def test_choosing_and_grouping(stats, options, groups):
    assert {g: n for g, (n, _) in stats(*options.split()).counts("count:dreams").items()} == groups


def test_against_rows_that_were_not_chosen(stats):
    assert stats("--series", "p0", "--against", "p3").row("family")["against_value"] == "0.5"
    result = stats("--where", "site=north", "--by", "site", "--against", "site=south")
    assert result.row("male_female")["against_value"] == "0.25"
    result = stats("--series", "p0", "--against", "site=south")
    assert result.row("male_female")["against_value"] == "0.25"
    assert "1 dream of series p0" in stats("--series", "p0", "--against", "id=3").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--series emma", "There are: p0, p1"),
        ("--by colour", "There are: series"),
        ("--where site=east", "north, south"),
        ("--against nobody", "There are: p0"),
        ("--min-words 500", "80 under 500 words"),
        ("--plot h.gif", ".png, .svg, .pdf"),
    ],
)
def test_mistakes_name_what_exists(stats, options, message):
    assert message in stats(*options.split(), code=2).err


def test_dates_as_typed():
    march = ["1977-03-05", "1977/3/5 10:00", "19770305", "5 March 1977", "Mar 5, 1977", "05.03.77"]
    march += [
        "5-Mar-77",
        "Sat 5th March 77",
        "03/1977",
        "28189",
        "1977-03-??",
        "3/25/1977",
        "3/5/77 1:59",
    ]
    assert set(periods(march, "month", None).values()) == {"1977-03"}
    partial = ["1977-??-??", "spring 1977", "--/--/--", ""]
    assert list(periods(partial, "year", None).values()) == ["1977", "1977", None, None]
    assert set(periods(partial, "month", None).values()) == {None}
    for unclear in "01/02/2024", "24-03-15":
        with pytest.raises(DreamcoderError, match="--date-order"):
            periods([unclear], "month", None)
    assert list(periods(["24-03-15", "19032024"], "year", "ymd").values()) == ["2024", None]
    assert periods(["01/02/2024"], "month", "dmy") == {"01/02/2024": "2024-02"}


def test_tidy_tables_add_up_to_the_statistics(stats):
    dreams, dreamers = (
        pd.read_csv(io.StringIO(stats("--per", per).out)) for per in ("dream", "dreamer")
    )
    assert (len(dreams), len(dreamers)) == (80, 8)
    totals = stats("--by", "site").counts("male_female")["north"]
    for table in dreams, dreamers:
        north = table[table.site == "north"]
        assert (north.male_female_n.sum(), north.male_female_of.sum()) == totals
    assert dreams.date.notna().all()
    assert dreamers.date.isna().all()


def test_json_and_several_files(run, study):
    other = write_csv("more.csv", [["series", "characters"], ["p0", "1ANI"]])
    result = json.loads(run("stats", study, other, "--series", "p0", "--format", "json").out)
    values = {row["indicator"]: row["value"] for row in result["statistics"]}
    assert (values["animal"], values["per_dream:emotions"]) == (1 / 21, 2)
    assert result["warnings"]
    assert "twice" in run("stats", study, study, code=2).err


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_figures(stats, suffix, start):
    stats("--by", "site", "--plot", f"h.{suffix}")
    for name in "h", "h-distributions":
        assert Path(f"{name}.{suffix}").read_bytes().startswith(start)


def test_names_make_a_cast_list(run):
    rows = [["series", "characters", "evidence"]]
    rows += [["e", code, f"{code}: Howard"] for code in ("1MKA", "1MKA", "1MSA")]
    rows += [["e", "1IUA; 1FMA", "1IUA: Someone; 1FMA: My mother"]]
    (row,) = run("stats", write_csv("t.csv", rows), "--names").rows
    assert list(row.values()) == ["e", "Howard", "1MKA", "3", "1MSA (1)"]
    assert "Howard" in run("stats", "t.csv").out


def test_users_text_stays_text_in_the_terminal_and_in_figures(run):
    name = "[bold]$x^{$ \x1b[2J[/red]"
    result = run(
        "stats", write_csv("t.csv", [["series", "characters"], [name, "1FMA"]]), "--plot", "h.svg"
    )
    assert "[bold]$x^{$ \\x1b[2J[/red]" in result.out
    assert "\x1b" not in result.out + result.err
