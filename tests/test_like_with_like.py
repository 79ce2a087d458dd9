"""`stats` finds no difference that is only one of dreamers' sizes, lengths or repeated rows."""

import random
import runpy

import numpy as np
import pytest

from tests.helpers import ROOT, read_sheet, write_csv

HEADER = ["series", "id", "text", "characters", "aggression"]
SIMULATION = runpy.run_path(str(ROOT / "research" / "benchmarks" / "false_findings.py"))


@pytest.mark.parametrize("test", SIMULATION["TESTS"])
def test_false_findings_are_rare_and_not_too_rare(test):
    """The bounds leave room for so few runs. The benchmark has the rates."""

    def rate(sizes):
        world = SIMULATION["World"](np.random.default_rng(0), sizes, 0.4, 0.4)
        return SIMULATION["false_findings"](test, world, 400)

    assert rate([300] + [10] * 19) <= 7
    assert 2 <= rate([20] * 10) <= 8


def dreams(series, size, shortest, longest, chance=0.005):
    """Each word has the same chance of being an aggression."""
    rng = random.Random(series)
    for n in range(size):
        words = rng.randint(shortest, longest)
        events = "; ".join("D 2> 1MHA" for _ in range(words) if rng.random() < chance)
        yield [series, n, "word " * words, "1MHA", events]


def compared(run, *groups):
    write_csv("t.csv", [HEADER, *(row for group in groups for row in group)])
    return run("stats", "t.csv", "--against", "b", "--format", "csv")


def test_length_alone_is_no_difference_and_hides_none(run):
    result = compared(run, dreams("a", 600, 50, 160), dreams("b", 600, 80, 300))
    for key in "dreams_with_aggression", "per_dream:aggression":
        row = result.row(key, "a")
        assert float(row["value"]) < 0.7 * float(row["against_value"])
        assert float(row["against_p_resampled"]) > 0.05
        assert row["against_note"] == "compared at like length"
    assert float(result.row("per_dream:words", "a")["against_p_resampled"]) < 0.001
    assert result.row("ac_index", "a")["against_note"] == ""

    result = compared(run, dreams("a", 600, 50, 160, 0.009), dreams("b", 600, 80, 300))
    assert float(result.row("dreams_with_aggression", "a")["against_low"]) > 0


def test_reports_of_the_same_lengths_are_compared_as_they_are(run):
    ours = list(dreams("a", 100, 20, 400))
    theirs = [["b", n, text, cast, "D 2> Q" * (n % 2)] for _, n, text, cast, _ in ours]
    row = compared(run, ours, theirs).row("dreams_with_aggression", "a")
    assert float(row["against_compared"]) == pytest.approx(float(row["value"]))
    assert float(row["against_compared_with"]) == pytest.approx(0.5)
    run("stats", "t.csv", "--against", "b", "-o", "s.xlsx")
    assert "at like length" in str(read_sheet("s.xlsx", "Paper table", 1))


def test_with_no_like_lengths_there_is_no_test(run):
    result = compared(run, dreams("a", 100, 10, 40), dreams("b", 100, 100, 300))
    against_norms = run("stats", "t.csv", "--series", "a", "--format", "csv")
    for found, name in (result, "against"), (against_norms, "male"):
        row = found.row("dreams_with_aggression", "a")
        assert row[f"{name}_h"] == row[f"{name}_p"] == row[f"{name}_p_resampled"] == ""
        assert "like length" in row[f"{name}_note"]


def test_the_norms_own_short_reports_do_not_differ_from_them(run, dreambank):
    options = "--series", "norms-f", "--max-words", "90", "--format", "csv"
    row = run("stats", dreambank / "coded_dreams.xml", *options).row("dreams_with_friendliness")
    assert float(row["value"]) < float(row["female_value"]) - 0.1
    assert float(row["female_compared_with"]) < float(row["female_value"]) - 0.1
    assert float(row["female_p_resampled"]) > 0.2


def test_a_report_counts_once(run):
    ours, theirs = list(dreams("a", 30, 50, 200)), list(dreams("b", 30, 50, 200))
    assert compared(run, ours, theirs, ours[:9]).out == compared(run, ours, theirs).out
    write_csv("t.csv", [HEADER, *ours, [*ours[0][:3], "1FMA", ""]])
    assert "twice, with different codes" in run("stats", "t.csv", code=2).err


def test_a_group_is_not_compared_with_its_own_dreams(run):
    rows = [["a", "F", "1ANI"]] * 10 + [["b", "F", "1ANI; 1MHA; 1FMA; 1FMA"]] * 30
    write_csv("t.csv", [["series", "sex", "characters"], *rows])
    options = "--series", "a", "--against", "sex=F", "--format", "csv"
    assert run("stats", "t.csv", *options).row("animal")["against_compared_with"] == "0.25"


def test_the_p_to_report_is_shown_before_the_customary_one(run):
    write_csv("t.csv", [HEADER, *dreams("a", 30, 50, 200)])
    header = next(
        line for line in run("stats", "t.csv", "--details").out.splitlines() if "Holm" in line
    )
    assert header.index(" p ") < header.index("customary")
