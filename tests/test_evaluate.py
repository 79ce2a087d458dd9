"""`evaluate`: scores, matching, leakage, protocols and significance."""

import json
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.text import fingerprint
from tests.helpers import CAFE, LESSONS, SNOW, STATION, read_sheet, write_csv, write_xlsx

HEADER = ["series", "id", "text", "characters", "emotions", "status"]
GOLD = [
    ["a", "1", STATION, "1FMA; 1MKA; 1MKA", "D+1FMA AP", "checked"],
    ["a", "2", CAFE, "1ANI", "", "checked"],
    ["b", "1", SNOW, "", "", "checked"],
]
GUESS = [
    ["b", "1", SNOW, "", "", "checked"],
    ["a", "1", STATION, "1FKA; 1MKA; 1MSA", "D AP", "checked"],
    ["a", "2", CAFE, "", "", "skipped: unusable model output"],
]


def evaluate(run, *arguments):
    result = run("evaluate", *arguments, "--format", "json")
    return json.loads(result.out), result.err


def against(run, gold, guess, *options, header=HEADER):
    files = write_csv("gold.csv", [header, *gold]), write_csv("guess.csv", [header, *guess])
    return evaluate(run, files[0], "--predictions", files[1], *options)


def test_scores_worked_by_hand(run):
    report, _ = against(run, GOLD, GUESS)
    character = report["scores"]["character"]
    assert [character[part] for part in ("precision", "recall", "f1")] == pytest.approx(
        [200 / 3, 50, 400 / 7]
    )
    assert report["scores"]["emotion"]["f1"] == pytest.approx(200 / 3)
    assert report["scores"]["gender"]["f1"] == 100
    assert report["per_dream"]["character"]["f1"] == pytest.approx((200 / 3 + 0 + 100) / 3)
    assert report["series"]["b"]["scores"]["character"]["f1"] is None
    assert report["empty_predictions"] == 1
    assert report["agreement"]["character"]["identical_dreams"] == pytest.approx(100 / 3)
    assert report["indicators"]["animal"]["h"] == pytest.approx(-np.pi / 3)
    assert {"kind": "character", "gold": "1MKA", "predicted": "1MSA", "times": 1} in report[
        "confusions"
    ]
    full, _ = against(run, GOLD, GUESS, "--scheme", "full")
    assert full["scores"]["character"]["f1"] == pytest.approx(200 / 7)


def test_the_table_and_the_workbook(run):
    against(run, GOLD, GUESS)
    shown = run("evaluate", "gold.csv", "--predictions", "guess.csv", "-o", "report.xlsx").out
    assert all(part in shown for part in ("merged scheme", "pooled", "per dream", "57.1"))
    rows = read_sheet("report.xlsx", "Disagreements", 1)
    assert [(row["gold"], row["predicted"]) for row in rows] == [
        ("1MKA", "1MSA"),
        ("1FKA AP", "(none)"),
        ("1ANI", "(none)"),
    ]


def test_rows_without_a_partner_are_named(run):
    stray = ["c", "9", "Something else happened here.", "1ANI", "", ""]
    report, said = against(run, GOLD, [*GUESS[:2], stray])
    assert report["unmatched"] == {"gold": ["a 2"], "predictions": ["c 9"]}
    assert "(a 2)" in said
    assert report["dreams"] == 2


@pytest.mark.parametrize("ids", [["1", "2", "3"], ["p", "p", "p"]])
def test_default_or_repeated_ids_are_matched_by_text(run, ids):
    def numbered(rows):
        return [[number, *row[2:4]] for number, row in zip(ids, rows, strict=True)]

    report, _ = against(
        run, numbered(GOLD), numbered(GOLD[::-1]), header=["id", "text", "characters"]
    )
    assert (report["dreams"], report["scores"]["character"]["f1"]) == (3, 100)
    assert report["scores"]["emotion"]["f1"] is None


def test_two_coders_without_the_text(run):
    rows = [["7", "1FMA"], ["8", "1ANI"]]
    report, _ = against(run, rows, rows[::-1], header=["id", "characters"])
    assert report["scores"]["character"]["f1"] == 100
    path = write_csv("bare.csv", [["characters"], ["1FMA"]])
    assert "No coded row" in run("evaluate", path, "--predictions", "guess.csv", code=2).err


def test_a_blind_sample_goes_straight_in_and_unchecked_guesses_do_not(run, lessons):
    run("annotate", lessons, "--blank", "--sample", 3, "-o", "blind.xlsx")
    book = openpyxl.load_workbook("blind.xlsx")
    book["Dreams"]["D2"], book["Dreams"]["E2"] = "1fma 1moa", "AP D"
    book["Dreams"]["H4"] = "checked"
    book.save("blind.xlsx")
    report, said = evaluate(run, "blind.xlsx", "--save-predictions", "model.csv")
    assert (report["dreams"], report["scores"]["character"]["f1"]) == (2, 100)
    assert "1 not coded yet" in said
    assert "not marked 'checked'" in run("evaluate", "model.csv", code=2).err


@pytest.mark.usefixtures("own_cache")
def test_reports_that_the_model_has_seen(run, lessons, tiny_base):
    run("train", lessons, "-o", "model", "--base", tiny_base, "--leave-out", "a")
    options = ["--model", "model", "--backend", "transformers"]
    report, said = evaluate(run, lessons, *options)
    assert (report["dreams"], report["empty_predictions"]) == (1, 1)
    assert "Left out 2 reports that the model was trained on" in said
    assert "none is left" in run("evaluate", lessons, *options, "--series", "b", code=2).err
    assert "TRAINED ON" in run("evaluate", lessons, *options, "--include-trained").out
    refusal = run("evaluate", lessons, "--protocol", "series", "--from", "model", code=2)
    assert "2 of the test reports" in refusal.err


def test_the_shipped_model_has_seen_dreambank(run, dreambank):
    gold = dreambank / "coded_dreams.xml"
    assert "none is left" in run("evaluate", gold, "--series", "emma", code=2).err
    assert "test reports" in run("evaluate", gold, "--protocol", "kfold", code=2).err


@pytest.mark.parametrize(
    ("protocol", "folds"), [(["series"], ["a", "b"]), (["kfold", "--folds", 3], ["1", "2", "3"])]
)
def test_protocols_hold_out_and_resume(run, lessons, tiny_base, protocol, folds):
    options = [lessons, "--protocol", *protocol, "--base", tiny_base, "--preset", "paper"]
    options += ["--variant", "comma", "--epochs", 1, "--backend", "transformers", "--runs", "runs"]
    report, _ = evaluate(run, *options)
    assert report["dreams"] == 3
    for fold in folds:
        lines = Path(f"runs/fold-{fold}.jsonl").read_text().splitlines()
        tested = {fingerprint(json.loads(line)["text"]) for line in lines}
        trained = set(ModelFolder.open(f"runs/fold-{fold}").manifest.fingerprints)
        assert trained == {fingerprint(row[2]) for row in LESSONS[1:]} - tested

    shutil.rmtree(f"runs/fold-{folds[-1]}")
    Path(f"runs/fold-{folds[-1]}.jsonl").unlink()
    again, said = evaluate(run, *options)
    assert (said.count("done before"), said.count("Starting from")) == (len(folds) - 1, 1)
    assert again == report
    assert "other data or settings" in run("evaluate", *options, "--seed", 1, code=2).err


def test_wilcoxon_by_series_and_by_dream(run):
    def table(wrong):
        return [
            [f"s{s}", str(n), f"Dream {s} {n}.", "1FKA " * (s + 1) + wrong * (n + 1), "", ""]
            for s in range(5)
            for n in range(4)
        ]

    write_csv("worse.csv", [HEADER, *table("1MSA ")])
    report, said = against(run, table(""), table(""), "--versus", "worse.csv")
    assert report["wilcoxon"]["character"]["p"] == pytest.approx(2 / 2**5)
    assert "can't reach p < 0.05" in said
    report, _ = against(run, table(""), table(""), "--versus", "worse.csv", "--pair-by", "dream")
    assert report["wilcoxon"]["character"]["pairs"] == 20
    assert report["wilcoxon"]["character"]["p"] < 0.001
    assert report["wilcoxon"]["emotion"]["p"] == 1


def test_gold_columns_carried_into_the_predictions_are_not_scored(run):
    gold = write_csv("gold.csv", [["text", "Anna"], [STATION, "2ANI"]])
    run("annotate", gold, "-o", "model.csv")
    report, _ = evaluate(run, gold, "--characters-column", "Anna", "--predictions", "model.csv")
    assert report["scores"]["character"]["f1"] == 0


def test_two_sheets_of_one_workbook_and_ids_without_their_zeros(run):
    header = ["series", "id", "characters"]
    anna = [header, ["a", "001", "1FMA 1ANI"], ["b", "002", "1ANI"]]
    book = write_xlsx("b.xlsx", Anna=anna, Ben=[header, ["a", 1, "1FMA"], ["c", 2, "1ANI"]])
    options = ["--sheet", "Anna", "--predictions", book, "--predictions-sheet", "Ben"]
    report, _ = evaluate(run, book, *options)
    assert report["scores"]["character"]["recall"] == 50
    assert report["unmatched"] == {"gold": ["b 002"], "predictions": ["c 2"]}
