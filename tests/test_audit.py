"""`stats --audit`: the draw, the correction, and what it refuses to trust."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from dreamcoder.statistics.comparison import value_interval
from dreamcoder.statistics.correction import Sampled
from dreamcoder.statistics.counts import Counts
from dreamcoder.statistics.estimation import Observed, estimates
from tests.helpers import SAMPLES, SNOW, read_csv, write_csv

MODEL = "dreamcoder-lab 0123abcd"


def save(name, records):
    return write_csv(name, [list(records[0]), *(list(record.values()) for record in records)])


@pytest.fixture
def truth(run):
    """Saves a model's codes as coded.csv. At home, it takes most husbands for friends."""
    rng, human, model = random.Random(0), [], []
    for n in range(400):
        site = "home" if n < 300 else "lab"
        cast = rng.choices(["1MHA", "1FKA", "1FSA", "1ANI"], k=rng.randint(1, 5))
        seen = [
            "1MKA" if c == "1MHA" and site == "home" and rng.random() < 0.7 else c for c in cast
        ]
        dream = {"series": "ann", "id": str(n), "text": f"{SNOW} I counted to {n}.", "site": site}
        felt = {"emotions": rng.choice(["D AP", "D HA"]), "aggression": rng.choice(["", "D 2> Q"])}
        human.append({**dream, "characters": "; ".join(cast), **felt})
        model.append(
            {**dream, "characters": "; ".join(seen), **felt, "status": "ok", "coder": MODEL}
        )
    save("coded.csv", model)
    save("human.csv", human)
    return human


@pytest.fixture
def audited(run, truth):
    def audited(sample, *options, code=0):
        save("audit.csv", sample)
        command = "stats", "coded.csv", "--audit", "audit.csv", "--format", "csv"
        return run(*command, *options, code=code)

    return audited


def drawn(truth, size, seed=0):
    return random.Random(seed).sample(truth, size)


def numbers(row, *columns):
    return [float(row[column]) for column in columns]


def test_each_group_is_corrected_by_its_own_rows(run, truth, audited):
    options = "--by", "site", "--against", "lab"
    plain, human = (
        run("stats", f, *options, "--format", "csv") for f in ("coded.csv", "human.csv")
    )
    result = audited(drawn(truth, 160), *options)
    home, before = result.row("family", "home"), plain.row("family", "home")
    value, low, high, uncorrected = numbers(
        home, "value", "value_low", "value_high", "uncorrected_value"
    )
    assert uncorrected == float(before["value"]) == float(before["uncorrected_value"]) < low
    assert low < float(human.row("family", "home")["value"]) < high
    assert int(home["numerator"]) / int(home["denominator"]) == pytest.approx(value, abs=0.002)
    assert float(before["against_high"]) < 0 < float(home["against_high"])
    assert (before["against_verdict"], home["against_verdict"]) == ("error not measured", "")
    at_lab = (float(found.row("family", "lab")["value"]) for found in (result, plain))
    assert next(at_lab) == pytest.approx(next(at_lab))
    assert "Warning: The audit" not in result.err


def test_an_audit_of_every_report_gives_the_persons_figures(run, truth, audited):
    result, human = audited(truth), run("stats", "human.csv", "--format", "csv")
    for ours, theirs in zip(result.rows, human.rows, strict=True):
        assert (ours["numerator"], ours["denominator"]) == (
            theirs["numerator"],
            theirs["denominator"],
        )
        if ours["male_low"] and ours["male_h"]:
            columns = "male_h", "male_z", "male_low", "value_high"
            assert numbers(ours, *columns) == pytest.approx(numbers(theirs, *columns), abs=0.01)


def test_what_the_sample_bought_and_what_more_would(run, truth, audited):
    small = audited(drawn(truth, 40), "--margin", "4")
    worths = [int(small.row(key)["audit_worth"]) for key in ("family", "animal")]
    assert 30 < worths[0] < worths[1] < 400
    more = int(small.row("family")["audit_more_rows"])
    low, high = numbers(audited(drawn(truth, 40 + more)).row("family"), "value_low", "value_high")
    assert high - low == pytest.approx(0.08, rel=0.15)
    assert audited(drawn(truth, 40), "--margin", "1").row("family")["audit_more_rows"] == ""
    assert "as exact as hand-coding" in run("stats", "coded.csv", "--audit", "audit.csv").out


def test_a_draw_spread_over_groups_is_weighted(run, truth, audited):
    keep = "--keep-columns", "id,site", "-o"
    run("annotate", "human.csv", "--blank", "--sample", "150", "--by", "Site", *keep, "blank.csv")
    blank = read_csv("blank.csv")
    assert Counter(row["site"] for row in blank) == {"home": 75, "lab": 75}
    sample = [truth[int(row["input_id"])] | {"drawn_by": row["drawn_by"]} for row in blank]
    # With a model that tells nothing apart, only the weights can make up for the uneven draw.
    for row in sample:
        row["characters"] = "1ANI" if row["site"] == "lab" else "1MKA"
    save("coded.csv", [row | {"characters": "1MKA"} for row in read_csv("coded.csv")])
    assert float(audited(sample).row("animal")["value"]) == pytest.approx(0.25)
    run("annotate", "human.csv", "--blank", "--sample", "250", "--by", "site", *keep, "more.csv")
    assert Counter(row["site"] for row in read_csv("more.csv")) == {"home": 150, "lab": 100}


def test_two_samples_count_as_one(run, truth, audited):
    sample = drawn(truth, 80)
    whole = audited(sample).row("family")
    save("second.csv", sample[30:])
    result = audited(sample[:40], "--audit", "second.csv")
    assert result.row("family") == whole
    assert "10 rows" in result.err


def test_rows_are_found_by_their_text_where_the_names_differ(truth, audited):
    sample = drawn(truth, 50)
    retyped = [row | {"series": "x", "text": row["text"].upper()} for row in sample]
    assert audited(retyped).row("family") == audited(sample).row("family")


def test_what_cannot_be_trusted_is_said(truth, audited):
    sample = drawn(truth, 60)
    for rows, why in (sample[:29], "under 30"), (truth[:60], "too many of the earlier or the"):
        result = audited(rows)
        row = result.row("family")
        assert why in result.err
        assert (row["value"], row["audit_rows"]) == (row["uncorrected_value"], "")
        assert row["male_verdict"]
    assert audited(sample[:30]).row("family")["audit_rows"] == "30"
    changed = audited([sample[0] | {"text": "Another dream."}, *sample[1:]])
    assert "their text differs" in changed.err
    assert changed.row("family")["audit_rows"] == "59"

    at_home = audited([row for row in sample if row["site"] == "home"], "--by", "site")
    assert "Not corrected in lab" in at_home.err
    assert at_home.row("family", "lab")["male_verdict"]
    unfilled = audited([row | {"aggression": ""} for row in sample])
    row = unfilled.row("ac_index")
    assert row["value"] == row["uncorrected_value"] != "0.0"
    assert row["caution"] == "not corrected: the audit lacks these codes"
    assert "A/C index" in unfilled.err


def test_a_corrected_side_is_not_tested_against_a_models_plain_one(truth, audited):
    at_home = [row for row in drawn(truth, 100) if row["site"] == "home"]
    for group, against in ("home", "lab"), ("lab", "home"):
        row = audited(at_home, "--by", "site", "--against", against).row("family", group)
        assert row["against_h"] == row["against_p"] == row["against_p_resampled"] == ""
        assert "one side only" in row["against_note"]
    by_hand = {"status": "", "coder": "Coder A"}
    save(
        "coded.csv",
        [row | by_hand if row["site"] == "lab" else row for row in read_csv("coded.csv")],
    )
    row = audited(at_home, "--by", "site", "--against", "lab").row("family", "home")
    assert row["against_p_resampled"]


@pytest.mark.parametrize("seed", range(4))
def test_corrected_figures_agree_with_each_other(run, seed):
    rng, cast = random.Random(seed), ["1MHA", "1FMA", "1FKA", "2JSA", "1MOA", "3MRA", "1ANI"]

    def codes():
        return {
            "characters": "; ".join(rng.choices(cast, k=rng.randint(1, 4))),
            "success": "D" * (rng.random() < 0.2),
            "failure": "D" * (rng.random() < 0.04),
        }

    human = [{"id": n, "text": f"{SNOW} {n}.", **codes()} for n in range(300)]
    errs = ({name: c for name, c in codes().items() if rng.random() < 0.4} for _ in human)
    save("coded.csv", [h | e | {"coder": MODEL} for h, e in zip(human, errs, strict=True)])
    save("audit.csv", rng.sample(human, 35))
    rows = run("stats", "coded.csv", "--audit", "audit.csv", "--format", "csv").rows
    value = {row["indicator"]: float(row["value"]) for row in rows if row["audit_rows"]}
    success, failure, striving = (
        value[f"dreams_with_{name}"] for name in ("success", "failure", "striving")
    )
    assert max(success, failure) - 1e-9 <= striving <= success + failure + 1e-9
    assert success <= value["per_dream:success"] + 1e-9
    assert value["friends"] + value["family"] <= value["familiarity"] + 1e-9
    for kind in "status:", "gender:", "identity:":
        assert sum(v for key, v in value.items() if key.startswith(kind)) == pytest.approx(1)
    assert len({r["denominator"] for r in rows if r["indicator"] in ("family", "group")}) == 1


def test_the_cautions_of_one_dreamer_name_no_other(run, truth):
    for rows, name in (truth, "human.csv"), (read_csv("coded.csv"), "coded.csv"):
        save(name, [row | {"series": f"P0{int(row['id']) % 2}"} for row in rows])
    sample = drawn(read_csv("human.csv"), 120)
    changed = [row | {"text": "Another dream."} for row in sample[:20]]
    stray = sample[0] | {"series": "P09", "text": "A ship."}
    save("audit.csv", [*changed, *sample[20:], stray])
    command = "stats", "coded.csv", "--audit", "audit.csv", "--format", "json"
    assert "P09" in run(*command).err
    for options in ("--series", "P00"), ("--where", "series=P00", "--against", "id>100"):
        said = " ".join(json.loads(run(*command, *options).out)["warnings"])
        assert "(P00 " in said
        assert "P01" not in said
        assert "P09" not in said


def test_checked_rows_are_no_sample(run, truth, audited):
    coded = read_csv("coded.csv")
    picked = [row | {"status": "checked"} for row in drawn(coded, 50)]
    assert "not a blind random sample" in audited(picked, code=2).err
    assert "not a blind" in run("stats", "coded.csv", "--audit", "coded.csv", code=2).err
    # The sample's codes were copied into the table, so the two would seem to agree everywhere.
    sample = drawn(truth, 50)
    for row in sample:
        coded[int(row["id"])] |= row | {"status": "checked"}
    save("coded.csv", coded)
    assert "marked 'checked'" in audited(sample, code=2).err


def test_an_audit_of_other_reports_or_with_no_codes_is_refused(run, truth, audited):
    other = [row | {"text": f"A ship, number {row['id']}."} for row in drawn(truth, 20)]
    assert "No report of the audit" in audited(other, code=2).err
    run("annotate", "human.csv", "--blank", "--sample", "9", "-o", "blank.xlsx")
    assert "coded yet" in run("stats", "coded.csv", "--audit", "blank.xlsx", code=2).err
    assert "an input" in audited(truth, "-o", "audit.csv", "--force", code=2).err
    assert Path("audit.csv").read_text().count("\n") == 401


def test_intervals_hold_their_level_over_new_dreamers_and_new_draws():
    """Each column is a study of its own. The model errs in another way for each dreamer."""
    rng, owners, studies = np.random.default_rng(0), np.repeat(np.arange(30), 10), 100

    def group():
        sizes = rng.integers(0, 6, (300, studies))
        hits = rng.binomial(sizes, rng.beta(3, 7, (30, studies))[owners])
        found = rng.binomial(hits, rng.beta(6, 3, (30, studies))[owners])
        coded, rows = np.ones(sizes.shape, bool), rng.choice(300, 50, replace=False)
        sampled = Sampled(rows, Counts(hits, sizes, coded).take(rows), [6] * 50)
        return estimates(Observed(Counts(found, sizes, coded), owners, owners, sampled), no)

    no = [False] * studies
    results = [estimate for _ in range(10) for estimate in group()]
    assert np.mean([e.correction.uncorrected for e in results]) == pytest.approx(0.2, abs=0.005)
    assert np.mean([e.value for e in results]) == pytest.approx(0.3, abs=0.005)
    bounds = np.array([value_interval(estimate, False) for estimate in results])
    assert 0.935 < np.mean((bounds[:, 0] < 0.3) & (bounds[:, 1] > 0.3)) < 0.985


def test_the_samples_audit_is_the_draw_that_the_walkthrough_makes(run):
    options = "--blank", "--sample", "30", "--by", "series", "-o", "blank.csv"
    run("annotate", SAMPLES / "dreams.csv", *options)
    blank, audit = (read_csv(path) for path in ("blank.csv", SAMPLES / "audit.csv"))
    assert {(r["text"], r["drawn_by"]) for r in blank} == {(r["text"], "series") for r in audit}
    options = "--by", "scheme", "--format", "csv"
    result = run("stats", SAMPLES / "codes.csv", "--audit", SAMPLES / "audit.csv", *options)
    assert result.row("family")["audit_rows"] == "30"
