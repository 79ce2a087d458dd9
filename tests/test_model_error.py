"""A model's measured errors: how they get into its manifest, and what `stats` makes of them."""

import json
import math
import shutil
from pathlib import Path

import pytest

from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.statistics.measures import CORE
from tests.helpers import CAFE, FIRST_RELEASE, SNOW, STATION, read_sheet, write_csv

HEADER = ["series", "id", "text", "characters", "emotions", "status", "coder"]


def rows(series, animals, coder, status="ok", dreams=400):
    """Each dream has one character: an animal in this share of them, else a man."""
    return [
        [series, n, SNOW, "1ANI" if n < animals * dreams else "1MKA", "D AP", status, coder]
        for n in range(dreams)
    ]


@pytest.fixture
def lab(tmp_path):
    """A model that finds up to h = 0.5 too many animals, and never too few."""
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "lab")
    content = json.loads((folder / "manifest.json").read_text())
    error = {"h": 0.2, "low": 0.1, "high": 0.3, "series": {"a": {"h": 0.5}}}
    rate = {"h": 0.1, "low": 0.0, "high": math.log(2), "series": {}}
    errors = {"animal": error, "per_dream:characters": rate}
    content |= {"name": "lab", "errors": errors, "scores": {"characters": 70, "emotions": 31.2}}
    (folder / "manifest.json").write_text(json.dumps(content))
    return ModelFolder.open(folder)


@pytest.mark.parametrize(
    ("by_model", "by_hand", "against", "verdict"),
    [
        (0.7, 0.5, "hand", "inconclusive"),
        (0.7, 0.5, "model", "inconclusive"),
        (0.3, 0.5, "hand", "beyond model error"),
        (0.3, 0.5, "model", "beyond model error"),
        (0.95, 0.5, "hand", "beyond model error"),
        (0.5, 0.5, "hand", "no clear difference"),
    ],
)
def test_the_error_has_a_size_and_a_direction(run, lab, by_model, by_hand, against, verdict):
    both = rows("model", by_model, lab.manifest.coder) + rows("hand", by_hand, "Coder A")
    write_csv("t.csv", [HEADER, *both])
    result = run("stats", "t.csv", "--against", against, "--model", "lab", "--format", "csv")
    assert (
        result.row("animal", "model" if against == "hand" else "hand")["against_verdict"] == verdict
    )


def test_checked_rows_carry_no_model_error(run, lab):
    def verdict(checked):
        coded = rows("model", 0.7, lab.manifest.coder)
        for row in coded[:checked]:
            row[5] = "checked"
        write_csv("t.csv", [HEADER, *coded, *rows("hand", 0.5, "")])
        result = run("stats", "t.csv", "--against", "hand", "--model", "lab", "--format", "csv")
        return result.row("animal", "model")["against_verdict"]

    assert [verdict(n) for n in (0, 360, 400)] == ["inconclusive", "beyond model error", ""]


def test_one_models_errors_on_two_sides_do_not_cancel(run, lab):
    def compared(animals, checked):
        coded = rows("a", animals, lab.manifest.coder)
        for row in coded[:checked]:
            row[5] = "checked"
        write_csv("t.csv", [HEADER, *coded, *rows("b", 0.5, lab.manifest.coder)])
        result = run("stats", "t.csv", "--against", "b", "--model", "lab", "--format", "csv")
        row = result.row("animal", "a")
        return row["against_verdict"], *(float(row[f"against_error_{e}"]) for e in ("low", "high"))

    assert compared(0.7, 0) == ("inconclusive", -0.5, 0.5)
    assert compared(0.7, 1) == ("inconclusive", -0.5, pytest.approx(0.5 * 399 / 400))
    assert compared(0.95, 0)[0] == "beyond model error"


def test_checking_dreams_that_hold_nothing_gains_nothing(run, lab):
    empty = [["a", -n, SNOW, "", "", "checked", lab.manifest.coder] for n in range(1, 400)]
    write_csv("t.csv", [HEADER, *rows("a", 0.7, lab.manifest.coder), *empty])
    row = run("stats", "t.csv", "--model", "lab", "--format", "csv").row("animal")
    assert row["male_error_high"] == "0.5"


@pytest.mark.parametrize(("each", "verdict"), [(2, "inconclusive"), (3, "beyond model error")])
def test_the_error_of_a_rate_is_a_ratio(run, lab, each, verdict):
    coded = [
        ["a", n, SNOW, "; ".join(["1MKA"] * each), "D AP", "ok", lab.manifest.coder]
        for n in range(200)
    ]
    write_csv("t.csv", [HEADER, *coded, *rows("hand", 0.5, "")])
    result = run("stats", "t.csv", "--against", "hand", "--model", "lab", "--format", "csv")
    row = result.row("per_dream:characters", "a")
    assert (row["against_verdict"], float(row["against_error_high"])) == (verdict, pytest.approx(2))


def test_a_weak_category_says_so_until_it_is_checked(run, lab):
    coder = lab.manifest.coder
    write_csv("t.csv", [HEADER, *rows("a", 0.5, coder), *rows("b", 0.5, coder, "checked")])
    command = "stats", "t.csv", "--model", "lab"
    result, caution = run(*command, "--format", "csv"), "the model codes emotions badly (F1 31)"
    assert result.row("negative_emotions", "a")["caution"] == caution
    assert result.row("emotion:AP", "a")["caution"] == caution
    assert (
        result.row("negative_emotions", "b")["caution"]
        == result.row("animal", "a")["caution"]
        == ""
    )
    assert "emotions (F1 31)" in result.err
    shown = " ".join(run(*command, "--details", "-o", "s.xlsx").out.split())
    assert "Negative emotions *" in shown and caution in shown
    assert any("emotions (F1 31)" in str(row) for row in read_sheet("s.xlsx", "Paper table", 1))


@pytest.mark.parametrize(
    ("strict", "caution"),
    [({"aggression": 26}, "(F1 26)"), ({}, "(not measured)"), ({"aggression": 60}, "")],
)
def test_who_did_what_is_reported_only_if_the_model_codes_it_well(run, lab, strict, caution):
    error = {"h": 0, "low": -0.1, "high": 0.1, "series": {}}
    changes = {"errors": dict.fromkeys(("aggressor", "physical_aggression"), error)}
    changes |= {"scores": {"characters": 70, "aggression": 55}, "strict_scores": strict}
    lab.adjusted(**changes).manifest.write(lab.path)
    coded = [[n, "1MHA", "D 7> 1MHA", lab.manifest.coder] for n in range(100)]
    write_csv("t.csv", [["id", "characters", "aggression", "coder"], *coded])
    result = run("stats", "t.csv", "--model", "lab", "--format", "csv", "-o", "s.xlsx")
    row, table = result.row("aggressor"), read_sheet("s.xlsx", "Paper table", 1)
    assert row["caution"].partition("badly ")[2] == caution
    assert row["male_verdict"] == ("inconclusive" if caution else "beyond model error")
    assert bool(row["male_p_resampled"]) != bool(caution)
    assert any(line["Indicator"] == "Aggressor" for line in table) != bool(caution)
    assert result.row("physical_aggression")["male_verdict"] == "beyond model error"


def test_the_shipped_errors_hold_for_the_shipped_model_alone(run):
    shipped = ModelFolder.open(FIRST_RELEASE).manifest
    assert list(shipped.errors) == [measure.key for measure in CORE]
    assert all(len(error["series"]) == 5 for error in shipped.errors.values())
    write_csv(
        "t.csv",
        [HEADER, *rows("a", 0.015, shipped.coder), *rows("b", 0.04, "dreamcoder-lab 0123abcd")],
    )
    options = "stats", "t.csv", "--norms", "female"
    result = run(*options, "--format", "csv", "-o", "s.xlsx", "--plot", "h.svg")
    assert result.row("animal", "a")["female_verdict"] == "inconclusive"
    assert result.row("animal", "b")["female_verdict"] == "no clear difference"
    assert result.row("male_female", "a")["female_verdict"] == "beyond model error"
    assert result.row("male_female", "b")["female_verdict"] == "error not measured"
    assert "--record-errors" in result.err
    assert "inconclusive" in {r["female_verdict"] for r in read_sheet("s.xlsx", "Summary", 1)}
    assert "Hatched" in Path("h.svg").read_text(encoding="utf-8")
    shown = run(*options, "--series", "a").out.splitlines()
    assert any(line.startswith(" Animal") and "may be model error" in line for line in shown)


def test_evaluate_records_the_errors_that_it_reports(run, lab):
    gold = [["series", "text", "characters"], ["x", STATION, "1FMA; 1ANI"], ["y", CAFE, "1FTA"]]
    write_csv("gold.csv", gold)
    command = "evaluate", "gold.csv", "--record-errors", "--format", "json"
    assert "needs --model" in run(*command, code=2).err
    assert "--include-trained" in run(*command, "--model", "lab", "--include-trained", code=2).err
    refused = run(*command, "--model", "lab", "--protocol", "series", code=2)
    assert "not trained as these folds are" in refused.err
    report = json.loads(run(*command, "--model", "lab").out)
    after = ModelFolder.open("lab")
    animal = after.manifest.errors["animal"]
    assert animal["h"] == round(report["indicators"]["animal"]["h"], 3)
    assert animal["series"]["x"]["h"] < 0 < animal["series"]["y"]["h"]
    assert "negative_emotions" not in after.manifest.errors
    assert (after.key, after.manifest.coder) == (lab.key, lab.manifest.coder)


@pytest.mark.parametrize("errors", [[], {"animal": 1}, {"animal": {"low": "a", "high": 1}}])
def test_damaged_errors_are_refused(run, lab, errors):
    path = lab.path / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"errors": errors}))
    write_csv("t.csv", [HEADER, *rows("a", 0.5, "")])
    assert "damaged" in run("stats", "t.csv", "--model", "lab", code=2).err


def test_a_manifest_with_only_the_required_fields_opens(lab):
    path = lab.path / "manifest.json"
    required = "format_version name weights sha256 base revision target scheme runs fingerprints"
    content = json.loads(path.read_text())
    path.write_text(json.dumps({key: content[key] for key in required.split()}))
    manifest = ModelFolder.open(lab.path).manifest
    assert (manifest.errors, manifest.biases) == ({}, {})


def test_a_table_that_an_earlier_default_model_coded_keeps_its_verdicts(run):
    earlier = "dreamcoder-tagger 0156d9a4"
    assert ModelFolder.open().manifest.coder != earlier
    write_csv("t.csv", [HEADER, *rows("model", 0.7, earlier), *rows("hand", 0.3, "Coder A")])
    result = run("stats", "t.csv", "--against", "hand", "--format", "csv")
    assert result.row("animal", "model")["against_verdict"] == "beyond model error"
