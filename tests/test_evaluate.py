"""`evaluate`: scores, matching, leakage, protocols and significance."""

import json
import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import dreamcoder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.protocols import Protocol, run_protocol
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.text.letters import fingerprint
from dreamcoder.training.settings import Settings
from tests.helpers import (
    CAFE,
    FIRST_RELEASE,
    LESSONS,
    SNOW,
    STATION,
    read_sheet,
    write_csv,
    write_xlsx,
)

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


def model_that_saw(folder, *texts, **changes):
    """A model folder for the checks that read its manifest alone."""
    shipped = ModelFolder.open(FIRST_RELEASE)
    shutil.copytree(shipped.path, folder, copy_function=lambda old, new: Path(new).symlink_to(old))
    Path(folder, "manifest.json").unlink()
    marks = list(map(fingerprint, texts))
    replace(shipped.manifest, name="lab", fingerprints=marks, **changes).write(Path(folder))
    return ModelFolder.open(folder)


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
    assert report["scores"]["character_full"] == full["scores"]["character"]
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
    sheet = book["Dreams"]
    letters = {cell.value: cell.column_letter for cell in sheet[1]}
    at = {cell.value: cell.row for cell in sheet[letters["text"]]}
    typed = ("characters", STATION, "1fma 1moa"), ("emotions", STATION, "AP D")
    for column, text, value in *typed, ("status", SNOW, "checked"):
        sheet[f"{letters[column]}{at[text]}"] = value
    book.save("blind.xlsx")
    report, said = evaluate(
        run, "blind.xlsx", "--model", FIRST_RELEASE, "--save-predictions", "model.csv"
    )
    assert (report["dreams"], report["scores"]["character"]["f1"]) == (2, 100)
    assert "1 not coded yet" in said
    assert "not marked 'checked'" in run("evaluate", "model.csv", code=2).err


def test_the_shipped_model_has_seen_dreambank(run, dreambank):
    gold = dreambank / "coded_dreams.xml"
    assert "none is left" in run("evaluate", gold, "--series", "emma", code=2).err
    assert "test reports" in run("evaluate", gold, "--protocol", "kfold", code=2).err


def check_held_out(runs, folds):
    for fold in folds:
        lines = Path(runs, f"fold-{fold}.jsonl").read_text().splitlines()
        tested = {fingerprint(json.loads(line)["text"]) for line in lines}
        trained = set(ModelFolder.open(Path(runs, f"fold-{fold}")).manifest.fingerprints)
        assert trained == {fingerprint(row[2]) for row in LESSONS[1:]} - tested


def forget(runs, fold):
    shutil.rmtree(Path(runs, f"fold-{fold}"))
    Path(runs, f"fold-{fold}.jsonl").unlink()


@pytest.mark.usefixtures("own_cache")
def test_series_are_left_out_in_turn_and_a_folds_model_is_not_tested_on_what_it_saw(
    run, lessons, tiny_base
):
    options = [lessons, "--protocol", "series", "--base", tiny_base, "--preset", "paper"]
    options += ["--variant", "comma", "--epochs", 1, "--backend", "transformers", "--runs", "runs"]
    report, _ = evaluate(run, *options)
    assert report["dreams"] == 3
    check_held_out("runs", "ab")
    forget("runs", "a")
    again, said = evaluate(run, *options)
    assert (said.count("done before"), said.count("Starting from"), again) == (1, 1, report)
    assert "other data or settings" in run("evaluate", *options, "--seed", 1, code=2).err

    whole = [option for option in options[:-4] if option not in ("--protocol", "series")]
    run("train", *whole, "-o", "whole")
    run("evaluate", *options, "--model", "whole", "--record-errors")
    assert ModelFolder.open("whole").manifest.scores.keys() == {"characters", "emotions"}

    options = [lessons, "--model", "runs/fold-a", "--backend", "transformers"]
    report, said = evaluate(run, *options)
    assert (report["dreams"], report["empty_predictions"]) == (1, 1)
    assert "Left out 2 reports that the model was trained on" in said
    assert "none is left" in run("evaluate", *options, "--series", "b", code=2).err
    for source in [], ["--predictions", "runs/predictions.jsonl"]:
        assert "INCLUDES 2 REPORTS" in run("evaluate", *options, *source, "--include-trained").out
    refusal = run("evaluate", lessons, "--protocol", "series", "--from", "runs/fold-a", code=2)
    assert "2 of the test reports" in refusal.err


def test_k_folds_hold_out_and_resume(lessons, tmp_path):
    gold, runs, trained = read_coded([lessons], ReadOptions()), tmp_path / "runs", []

    def train(rows, folder, *_):
        trained.append(folder.name)
        return model_that_saw(folder, *(row.dream.text for row in rows))

    def code(_, dreams):
        return [row for dream in dreams for row in gold if row.dream.id == dream.id]

    def k_fold(**settings):
        protocol = Protocol(3, runs, Settings(**settings), None)
        return run_protocol(gold, protocol, [], "", train, code).rows

    first = k_fold()
    assert [row.dream.text for row in first.values()] == [STATION, CAFE, SNOW]
    check_held_out(runs, "123")
    forget(runs, "3")
    assert (k_fold(), trained) == (first, ["fold-1", "fold-2", "fold-3", "fold-3"])
    with pytest.raises(DreamcoderError, match="other data or settings"):
        k_fold(seed=1)


EVENTS = [*HEADER, "aggression", "settings", "coder"]


def fold(series, coder, aggression, status="ok", name=None):
    row = ["1MSA", "", status, aggression, "IF", coder]
    rows = [[series, n, f"{SNOW} {n} {series}", *row] for n in range(3)]
    return write_csv(name or f"{series}.csv", [EVENTS, *rows])


def test_the_folds_predictions_are_joined_and_their_errors_recorded(run):
    texts = [f"{SNOW} {n} {series}" for series in "xy" for n in range(3)]
    row = ["1MSA", "", "checked", "1MSA 7> D", "IF", ""]
    write_csv("gold.csv", [EVENTS, *([text[-1], text[-3], text, *row] for text in texts)])
    lab = model_that_saw("lab", *texts, scores={"success": 9, "settings": 1}, full_scores={})
    x = fold("x", "fold-x 0123abcd", "1MSA 2> D")
    y = fold("y", "fold-y 4567abcd", "1MSA 2> D; D 2R 1MSA; 1MSA 7R D")
    recording = ["evaluate", "gold.csv", "--model", "lab", "--record-errors", "--predictions"]
    result = run(*recording, x, "--predictions", y)
    assert "6 dreams" in result.out
    assert "No partner" not in result.err
    after = ModelFolder.open("lab").manifest
    measured = {"characters": 100, "aggression": 33.3, "settings": 100}
    assert (after.scores, after.full_scores) == (measured | {"success": 9}, measured)
    assert after.strict_scores == {"aggression": 0}
    assert after.errors["negative_emotions"] == lab.manifest.errors["negative_emotions"]
    rate = after.errors["ac_index"]
    assert (rate["h"], rate["dreams"]) == (round(math.log(2), 3), 6)
    assert [own["h"] for own in rate["series"].values()] == [0, round(math.log(3), 3)]
    assert after.errors["physical_aggression"]["h"] == round(-2 * math.pi / 3, 3)
    assert after.errors["per_dream:aggression"]["h"] == rate["h"]
    assert not {"befriender", "per_dream:words"} & after.errors.keys()

    for table, message in [
        (fold("y", lab.manifest.coder, "", name="own.csv"), "none is left"),
        (fold("y", "fold-y 4567abcd", "", "checked", "checked.csv"), "checked or edited 3 rows"),
    ]:
        assert message in run(*recording, table, code=2).err
    assert "share dreams" in run(*recording, y, "--predictions", "checked.csv", code=2).err
    assert "named twice" in run(*recording, y, "--predictions", y, code=2).err
    assert (
        "No coded row of z.csv"
        in run(*recording, y, "--predictions", fold("z", "", ""), code=2).err
    )
    assert ModelFolder.open("lab").manifest == after


def test_a_category_that_the_model_codes_badly_says_so(run):
    lab = model_that_saw("lab", scores={"aggression": 31, "settings": 70, "success": 9})
    gold, guess = fold("x", "", "", "checked", "gold.csv"), fold("x", lab.manifest.coder, "")
    shown = run("evaluate", gold, "--predictions", guess, "--model", "lab", "-o", "r.xlsx").out
    assert "badly: aggression (F1 31)." in shown
    assert "badly" in openpyxl.load_workbook("r.xlsx")["Scores"]["A1"].value


def test_three_coders_on_three_sheets(run):
    def sheet(*counts):
        rows = [[n, "1ANI " * count, "checked"] for n, count in enumerate(counts)]
        return [["id", "characters", "status"], *rows]

    book = write_xlsx("b.xlsx", Anna=sheet(0, 1, 2), Ben=sheet(0, 1, 2), Cara=sheet(1, 1))
    options = [book, "--sheet", "Anna", "--predictions", book]
    options += ["--predictions-sheet", "Ben", "--predictions-sheet", "Cara"]
    report, said = evaluate(run, *options, "-o", "r.xlsx")
    assert "3 coders" in said
    assert report["scores"]["character"]["f1"] == 100
    among = report["among_coders"]["character"]
    assert (among["coders"], among["dreams"]) == (3, 3)
    assert among["perfect_agreement"] == pytest.approx((100 + 200 / 3 + 200 / 3) / 3)
    assert among["alpha"] == pytest.approx(1 - (1 / 8) / (4 / 7))
    assert read_sheet("r.xlsx", "All coders", 1)[0]["alpha"] == pytest.approx(among["alpha"])
    assert "0.78" in run("evaluate", *options).out


def test_wilcoxon_by_series_and_by_dream(run):
    def table(wrong):
        return [
            [f"s{s}", str(n), f"Dream {s} {n}.", "1FKA " * (s + 1) + wrong * (n + 1), "none", ""]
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
    header = "series id text characters emotions evidence confidence status scheme coder Anna"
    cells = ["gold", 1, STATION, "1FMA", "", "1FMA: My mother", 0.9, "ok", "full", "m 0123abcd"]
    write_csv("model.csv", [header.split(), [*cells, "2ANI"]])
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


def test_the_installed_models_errors_are_not_overwritten(run, lessons):
    before = ModelFolder.open().manifest
    refusal = run("evaluate", lessons, "--model", "dreamcoder-tagger", "--record-errors", code=2)
    assert "Copy the folder" in refusal.err
    assert ModelFolder.open().manifest == before


def test_a_model_is_not_scored_against_its_own_checked_codes(run):
    coder = ModelFolder.open().manifest.coder
    gold, guess = fold("x", coder, "", "checked", "gold.csv"), fold("x", coder, "")
    for source in [], ["--predictions", guess]:
        assert "--blank" in run("evaluate", gold, *source, code=2).err
    shown = run("evaluate", gold, "--predictions", guess, "--include-trained").out
    assert "INCLUDES 3 REPORTS" in shown
    assert evaluate(run, gold, "--predictions", fold("x", "Ben", "", "checked"))[0]["dreams"] == 3


def test_a_recipes_seed_holds_unless_one_is_given(run, lessons, monkeypatch):
    def stop(_runner, _rows, _folder, settings, _start):
        raise DreamcoderError(f"seed {settings.seed}.")

    monkeypatch.setattr("dreamcoder.api.runner.Runner.train", stop)
    Path("recipe.toml").write_text("seed = 7")
    command = "evaluate", lessons, "--protocol", "series", "--recipe", "recipe.toml"
    assert "seed 7." in run(*command, code=2).err
    assert "seed 0." in run(*command, "--seed", 0, code=2).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("evaluate --folds 5", "--folds needs --protocol kfold"),
        ("evaluate --protocol series --folds 3", "--folds needs --protocol kfold"),
        ("evaluate --runs runs", "--runs needs --protocol"),
        ("evaluate --from dreamcoder-hvdc", "--from needs --protocol"),
        ("evaluate --frozen-layers 0", "--frozen-layers needs --protocol"),
        ("evaluate --lora", "--lora needs --protocol"),
        ("evaluate --pair-by series", "--pair-by needs --versus"),
        ("evaluate --predictions-sheet Ben", "--predictions-sheet needs --predictions"),
        ("evaluate --predictions p.csv --backend transformers", "change nothing"),
        ("evaluate --predictions p.csv --dreamer-age child", "--dreamer-age needs a model"),
        ("evaluate --protocol series --include-trained", "Leave out"),
        ("evaluate --predictions p.xlsx --sheet Ben", "--sheet has no use"),
        ("compare-llm --llm m --sheet Ben", "--sheet has no use"),
        ("train -o m --sheet Ben", "--sheet has no use"),
        ("train -o m --revision abc", "--revision needs a --base"),
        ("train -o m --all-weights --rank 4", "--rank needs --lora"),
        ("train -o m --stage main", "--stage needs --recipe"),
        ("train -o m --base t5 --variant size_small", "only one"),
    ],
)
def test_no_option_is_ignored(run, lessons, options, message):
    assert message in run(*options.split(), lessons, code=2).err


def test_a_notebook_gets_the_commands_scores(run):
    report, _ = against(run, GOLD, GUESS, "--series", "a", "--scheme", "full")
    frames = pd.DataFrame(GOLD, columns=HEADER), pd.read_csv("guess.csv")
    for tables in frames, ("gold.csv", [Path("guess.csv")]):
        scores = dreamcoder.evaluate(*tables, series="a", scheme="full")
        pooled = scores.query("series == '(all)' and averaging == 'pooled'").set_index("metric")
        assert pooled.f1["character"] == report["scores"]["character"]["f1"]
        assert scores.attrs["indicators"]["animal"]["h"] == report["indicators"]["animal"]["h"]
        assert any("Scored as empty" in line for line in scores.attrs["cautions"])
    for wrong in {"scheme": "ful"}, {"colour": "red"}:
        with pytest.raises(DreamcoderError, match=next(iter(wrong))):
            dreamcoder.evaluate(*frames, **wrong)
