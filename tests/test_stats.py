"""`stats`: counts, comparisons, groups and outputs."""

import io
import json
import random
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.container import BarContainer
from scipy.stats import ttest_rel
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.reports import plots
from dreamcoder.statistics.comparison import (
    Comparison,
    Estimate,
    as_family,
    compare,
    value_interval,
)
from dreamcoder.statistics.counts import Counts
from dreamcoder.statistics.estimation import Observed, estimates
from dreamcoder.statistics.measures import INDICATORS, SECTIONS
from dreamcoder.statistics.norms import norms
from dreamcoder.study.choice import Choice
from dreamcoder.study.study import analyse
from tests.helpers import INPUTS, ROOT, SAMPLES, SNOW, read_csv, write_csv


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


def test_every_count_of_a_table_worked_by_hand(run):
    columns = {
        "characters": [
            "1MBA; 1FKA; 2JSA; 1ANI",
            "3FMA; 1MOA; 1MPA; 5CZZ",
            "2MKA; 1MUA; 1FRC",
            "1ANI",
            "",
        ],
        "emotions": ["D AP; 1FKA HA", "D SD; D AN", "D CO", "", ""],
        "aggression": [
            "1MBA 7> D; D 7R 1MBA",
            "D 2> 1MOA; 1MOA 3> 1MPA",
            "2MKA 6> D+1FRC",
            "1ANI 7> D",
            "",
        ],
        "friendliness": [
            "1FKA 4> D",
            "D+3FMA 2> 1MPA; D 5= 3FMA",
            "1MUA 3> 1FRC; 1FRC 6> D",
            "",
            "",
        ],
        "sexuality": ["", "D 3= 1MPA", "", "", ""],
        "misfortune": ["D 5", "3FMA 6; D 1", "", "", ""],
        "good_fortune": ["", "D", "1FRC", "", ""],
        "success": ["D", "", "1MUA", "", ""],
        "failure": ["", "D; 1MOA", "", "1ANI", ""],
        "settings": ["IF", "OU; IQ", "AF; ID", "OF", "NS"],
        "body_parts": ["BH; BT", "BE", "BA; BS", "", ""],
    }
    write_csv("t.csv", [list(columns), *zip(*columns.values(), strict=True)])
    expected = {
        "male_female": (5, 8),
        "familiarity": (6, 9),
        "friends": (2, 9),
        "family": (3, 9),
        "dead_imaginary": (2, 12),
        "animal": (2, 12),
        "group": (2, 9),
        "negative_emotions": (4, 5),
        "aggression_friendliness": (5, 9),
        "befriender": (1, 3),
        "aggressor": (1, 4),
        "physical_aggression": (4, 6),
        "ac_index": (6, 12),
        "fc_index": (5, 12),
        "sc_index": (1, 12),
        "indoor_setting": (3, 5),
        "familiar_setting": (3, 4),
        "self_negativity": (6, 10),
        "bodily_misfortune": (2, 3),
        "dreamer_involved_success": (1, 2),
        "torso_anatomy": (3, 5),
        "dreams_with_aggression": (4, 5),
        "dreams_with_friendliness": (3, 5),
        "dreams_with_sexuality": (1, 5),
        "dreams_with_misfortune": (2, 5),
        "dreams_with_good_fortune": (2, 5),
        "dreams_with_success": (2, 5),
        "dreams_with_failure": (2, 5),
        "dreams_with_striving": (4, 5),
    }
    result = run("stats", "t.csv", "--format", "csv")
    assert {m.key: result.counts(m.key)["t"] for m in INDICATORS} == expected


def test_interactions_in_a_small_xml(run):
    Path("d.xml").write_text(
        """<dreambank><collection><id>empty</id></collection><collection><id>x</id>
        <dream><codings><char>1MKA</char><char>2CCZ</char><obj>NA</obj><obj>BT</obj>
        <agg><rec>D + 1FKA</rec><code>7&gt;</code><init>1MKA</init></agg>
        <agg><code>2r</code><init>D</init><rec>1MKA</rec></agg>
        <fri><code>1&gt;</code><init>Q</init><rec>1MKA</rec></fri>
        <fail><char>D</char></fail></codings></dream>
        <dream><codings/></dream><dream><report>Not coded.</report></dream>
        </collection><collection><id>y</id><dream><codings><succ><char>D</char></succ>
        <gf><char>D</char></gf><mf><code>1</code><char>D</char></mf></codings></dream>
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
        "dreams_with_success": (0, 2),
        "dreams_with_sexuality": (0, 0),
        "per_dream:body_parts": (1, 2),
    }
    assert {key: result.counts(key)["x"] for key in expected} == expected
    index = result.row("ac_index", "x")
    assert (index["male_h"], index["male_z"]) == ("", "")
    assert float(index["male_ratio"]) > 1


def test_events_typed_by_hand(run):
    result = run("stats", INPUTS / "hand_coded_events.csv", "--format", "csv")
    expected = {
        "ac_index": (4, 6),
        "fc_index": (2, 6),
        "aggressor": (0, 1),
        "befriender": (1, 2),
        "physical_aggression": (2, 4),
        "bodily_misfortune": (1, 2),
        "indoor_setting": (2, 4),
        "dreams_with_success": (1, 4),
        "per_dream:settings": (4, 4),
    }
    assert {key: result.counts(key)["ida"] for key in expected} == expected
    for key in "sc_index", "self_negativity", "dreamer_involved_success", "dreams_with_striving":
        assert (result.row(key)["value"], result.row(key)["note"]) == ("", "not coded")


def test_the_norms_script_counts_the_xml(dreambank, tmp_path):
    """The XML lacks a sixth of the norms' dreams, so its figures only lie near ours."""
    runpy.run_path(ROOT / "research" / "norms.py")["write"](
        dreambank / "coded_dreams.xml", tmp_path
    )
    shipped = ROOT / "dreamcoder" / "statistics"
    assert read_csv(tmp_path / "norm_lengths.csv") == read_csv(shipped / "norm_lengths.csv")
    part, whole = (
        pd.read_csv(f / "norm_frequencies.csv", index_col=[0, 1]) for f in (tmp_path, shipped)
    )
    assert part.index.equals(whole.index)
    assert (part.numerator <= whole.numerator).all()
    assert (part.denominator / whole.denominator).between(0.7, 1).all()
    part, whole = (pd.read_csv(f / "norms.csv", index_col=[0, 1]) for f in (tmp_path, shipped))
    assert part.index.equals(whole.index)
    assert (part.numerator <= whole.numerator).all()
    apart = part.numerator / part.denominator - whole.numerator / whole.denominator
    assert (apart.abs() < 1.5 * whole.standard_error).all()
    assert (part.standard_error / whole.standard_error).between(0.7, 1.5).all()


@pytest.mark.parametrize(
    ("sex", "dreams", "men", "sums"),
    [("male", 500, (592, 873), (5_729, 18_986)), ("female", 491, (501, 1047), (5_894, 21_131))],
)
def test_the_norms_agree_with_each_other(sex, dreams, men, sums):
    found = {measure.key: norms(sex)[measure.key] for measure in INDICATORS}
    assert found["male_female"].counts == men
    assert tuple(map(sum, zip(*(e.counts for e in found.values()), strict=True))) == sums
    assert {e.denominator for key, e in found.items() if key.startswith("dreams_with")} == {dreams}
    assert found["ac_index"].counts == (
        found["physical_aggression"].denominator,
        found["animal"].denominator,
    )
    for estimate in found.values():
        independent = (estimate.value * (1 - estimate.value) / estimate.denominator) ** 0.5
        assert 0.8 < estimate.error / independent < 1.8


def test_the_published_check_of_h():
    result = compare(Estimate(341, 638), Estimate(501, 1047))
    assert (round(result.h, 4), round(result.z, 3), round(result.p, 4)) == (0.1120, 2.230, 0.0257)


def test_the_corrections_allow_for_the_tests_that_were_made():
    p_values = {"a": 0.01, "b": 0.04, "c": None, "d": 0.03, "e": 0.9}
    found = as_family({key: Comparison(0.5, p_resampled=p) for key, p in p_values.items()})
    assert [c.p_holm for c in found.values()] == pytest.approx([0.04, 0.09, None, 0.09, 0.9])
    many = np.random.default_rng(0).random(40).round(2) ** 3
    found = as_family({str(n): Comparison(0.5, p_resampled=p) for n, p in enumerate(many)})
    for field, method in ("p_holm", "holm"), ("p_bh", "fdr_bh"):
        ours = [getattr(c, field) for c in found.values()]
        assert ours == pytest.approx(multipletests(many, method=method)[1])


def estimate(hits, codes):
    """Of dreams with these counts."""
    counts = Counts(*(np.array(cells)[:, None] for cells in (hits, codes, codes)))
    return estimates(Observed(counts, np.arange(len(hits)), np.ones(len(hits))), [False])[0]


def test_the_error_is_that_of_leaving_out_each_unit():
    hits, codes = np.array([90, 3, 8, 1, 4]), np.array([200, 10, 12, 9, 5])
    without = (hits.sum() - hits) / (codes.sum() - codes) - hits.sum() / codes.sum()
    found = estimate(hits, codes)
    assert found.error == pytest.approx(np.sqrt(4 / 5 * (without**2).sum()))
    assert 1 < found.freedom < 2
    assert estimate(hits[1:], [12] * 4).freedom == pytest.approx(3)


def test_none_in_a_few_dreams_is_not_certainty():
    assert compare(estimate([0] * 3, [1] * 3), Estimate(50, 1000, 0.007, 99)).p_resampled > 0.3


def test_none_of_something_rare_is_no_finding():
    """At the norms' 6.5%, one series of 24 dreams in five has no success."""
    none = estimate([0] * 24, [1] * 24)
    assert compare(none, norms("female")["dreams_with_success"]).p_resampled > 0.15
    assert compare(none, norms("female")["dreams_with_aggression"]).p_resampled < 0.01


def test_a_value_has_wilsons_interval_where_codes_are_independent():
    for hits in 0, 7, 40:
        found = value_interval(Estimate(hits, 40, 0, 10**7), False)
        assert found == pytest.approx(proportion_confint(hits, 40, method="wilson"), abs=1e-6)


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


def test_the_sex_column_or_the_option_chooses_the_norms(stats):
    def chosen(series, *options):
        row = stats(*options).row("family", series)
        return [sex for sex in ("male", "female") if row.get(f"{sex}_h")]

    assert (chosen("p0"), chosen("p7")) == (["female"], ["male"])
    assert chosen("p0", "--norms", "both") == ["male", "female"]
    assert chosen("p0", "--norms", "none") == []


def test_the_columns_of_sex_and_dates_can_be_named(run):
    rows = [["1FMA", "F", "boy", "2024-01-05", f"{1990 + n // 2}-03-01"] for n in range(3)]
    write_csv("t.csv", [["characters", "sex", "q7", "date", "dreamt"], *rows])
    command = "stats", "t.csv", "--format", "csv"
    assert "male_h" not in run(*command).rows[0]
    named = run(*command, "--sex-column", "q7").row("family")
    assert named["male_h"] and "female_h" not in named
    assert run(*command, "--by", "year").counts("count:dreams") == {"2024": (3, 1)}
    named = run(*command, "--by", "year", "--date-column", "dreamt")
    assert named.counts("count:dreams") == {"1990": (2, 1), "1991": (1, 1)}
    assert "There are: series" in run(*command, "--sex-column", "q8", code=2).err
    assert "--date-column needs" in run(*command, "--date-column", "dreamt", code=2).err


def test_dreamers_are_resampled_by_default_which_widens_the_interval(stats):
    options = ["--by", "site", "--against", "south"]
    by_dream, by_dreamer = stats(*options, "--resample", "dreams"), stats(*options)
    assert by_dreamer.out == stats(*options, "--dreamer-column", "series").out
    assert "--resample dreams" in by_dreamer.err
    narrow, wide = (result.row("male_female", "north") for result in (by_dream, by_dreamer))
    assert (narrow["resampled"], wide["resampled"]) == ("dreams", "dreamers")
    assert float(narrow["against_h"]) == pytest.approx(np.pi / 3)
    assert float(wide["against_low"]) < 0 < float(narrow["against_low"])


def test_an_id_that_repeats_is_taken_for_the_dreamer(run):
    rows = [[n // 6, "1FMA; 1MKA" if n < 18 else "1MKA; 1MSA"] for n in range(36)]
    write_csv("t.csv", [["id", "characters"], *rows])
    command = "stats", "t.csv", "--format", "csv"
    assert run(*command).out == run(*command, "--dreamer-column", "id").out
    assert run(*command).row("family")["resampled"] == "dreamers"
    assert run(*command, "--resample", "dreams").row("family")["resampled"] == "dreams"


def test_the_same_dreamers_under_two_conditions_get_a_paired_test(run):
    """They differ much among themselves, and each has more animals and fear under the drug."""
    rng = np.random.default_rng(0)
    placebo = rng.integers(10, 80, 12)
    drug = placebo + rng.integers(-6, 24, 12)

    def compared(names):
        rows = [["Participant", "condition", "characters", "emotions"]]
        for condition, counts in ("placebo", placebo), ("drug", drug):
            for n, animals in enumerate(counts):
                cast = ["1ANI"] * animals + ["1MKA"] * (100 - animals)
                felt = ["D AP"] * animals + ["D HA"] * (100 - animals)
                rows.append([names(n, condition), condition, "; ".join(cast), "; ".join(felt)])
        options = "--by", "condition", "--against", "placebo", "--format", "csv"
        return run("stats", write_csv("t.csv", rows), *options)

    paired, apart = compared(lambda n, _: f"P{n}"), compared(lambda n, c: f"{c}{n}")
    row = paired.row("animal", "drug")
    assert row["paired_dreamers"] == "12"
    assert float(row["against_p_resampled"]) == pytest.approx(
        ttest_rel(drug, placebo).pvalue, rel=0.2
    )
    assert float(apart.row("animal", "drug")["against_p_resampled"]) > 0.2
    assert float(paired.row("emotion:AP", "drug")["against_low"]) > 0
    rate = paired.row("per_dream:characters", "drug")
    assert (
        float(rate["against_low"]) < float(rate["against_ratio"]) == 1 < float(rate["against_high"])
    )
    assert float(rate["value_low"]) < 100 < float(rate["value_high"])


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
        ("--series p1 --where year>=2021", {"p1": 5}),
        ("--series p1 --where year=2020 --where month!=2020-01", {"p1": 2}),
        ("--series p1 --where id>2 --where id<=10", {"p1": 7}),
        ("--series p1 --where date<2021-02-01", {"p1": 7}),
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
    assert (
        "5 dreams of"
        in stats("--series", "p0", "--where", "year>2020", "--against", "year<2021").err
    )
    assert "1 dream of series p0" in stats("--series", "p0", "--against", "id=3").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--series emma", "There are: p0, p1"),
        ("--by colour", "There are: series"),
        ("--where site=east", "north, south"),
        ("--where year", "'year>=1960'"),
        ("--where date>=2021", "'year>=1960'"),
        ("--where id>=many", "takes a number"),
        ("--against nobody", "There are: p0"),
        ("--min-words 500", "80 under 500 words"),
        ("--plot h.gif", ".png, .svg, .pdf"),
    ],
)
def test_mistakes_name_what_exists(stats, options, message):
    assert message in stats(*options.split(), code=2).err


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
    stats("--series", "p0", "--plot", f"h.{suffix}")
    for name in "h", "h-distributions":
        assert Path(f"{name}.{suffix}").read_bytes().startswith(start)


def test_the_profile_shows_each_h_under_its_heading():
    rows = read_coded([SAMPLES / "codes.csv"], ReadOptions())
    found = analyse(rows, Choice(series=["emma"], norms="female"))
    (axes,) = plots.profile(found, found.summaries, 0.5).axes
    labels = [label.get_text() for label in axes.get_yticklabels()]
    assert [label for label in labels if label in SECTIONS] == list(SECTIONS)
    assert axes.get_xlim() == (-0.5, 0.5)
    bars = {
        labels[round(bar.get_center()[1])]: bar.get_width()
        for own in axes.containers
        if isinstance(own, BarContainer)
        for bar in own
    }
    results = found.summaries[0].comparisons["female"]
    assert len(bars) == sum(results[m.key].h is not None for m in INDICATORS) > 20
    assert (bars["Family"], bars["Success \u00a7"]) == (
        results["family"].h,
        results["dreams_with_success"].h,
    )
    assert f"{abs(results['family'].h):.2f}" in {text.get_text()[1:] for text in axes.texts}


def test_the_distributions_show_each_groups_shares(study):
    rows = read_coded([study], ReadOptions())
    figure = plots.distributions(analyse(rows, Choice(by=["site"], norms="none")))
    (gender,) = (axes for axes in figure.axes if axes.get_title("left").startswith("Gender"))
    assert [bar.get_width() for bar in gender.patches] == [0.75, 0.25, 0, 0, 0.25, 0.75, 0, 0]


def test_names_make_a_cast_list(run):
    rows = [["series", "characters", "evidence"]]
    rows += [["e", code, f"{code}: Howard"] for code in ("1MKA", "1MKA", "1MSA")]
    rows += [["e", "1IUA; 1FMA", "1IUA: Someone; 1FMA: My mother"]]
    (row,) = run("stats", write_csv("t.csv", rows), "--names").rows
    assert list(row.values()) == ["e", "Howard", "1MKA", "3", "1MSA (1)", ""]
    assert "Howard" in run("stats", "t.csv", "--details").out


def test_users_text_stays_text_in_the_terminal_and_in_figures(run):
    name = "[bold]$x^{$ \x1b[2J[/red]"
    result = run(
        "stats", write_csv("t.csv", [["series", "characters"], [name, "1FMA"]]), "--plot", "h.svg"
    )
    assert "[bold]$x^{$ \\x1b[2J[/red]" in result.out
    assert "\x1b" not in result.out + result.err
