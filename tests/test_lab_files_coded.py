"""What the shipped models make of the awkward reports in tests/inputs."""

import json

import pytest

import dreamcoder
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_dreams
from tests.helpers import FIRST_RELEASE, INPUTS, write_csv


def read(name):
    return read_dreams([INPUTS / name], ReadOptions())


@pytest.mark.parametrize("model", [None, FIRST_RELEASE], ids=["default", "first release"])
def test_awkward_reports(tmp_path, model):
    texts = [
        read("diary_missing_codes.csv")[12].text,
        *(dream.text for dream in read("german.tsv")),
        read("released_corpus_layout.csv")[0].text,
        read("hostile_text.csv")[1].text,
    ]
    rows = [["dreamer", "text"], *([name, t] for name, t in zip("aAbbb", texts, strict=True))]
    coded = dreamcoder.annotate(write_csv(tmp_path / "d.csv", rows), model=model)
    feeling, german, english, marked_up, hostile = coded.astype(object).fillna("").itertuples()
    assert feeling.emotions == "D AP"
    assert (german.status, german.characters) == ("skipped: not English", "")
    assert english.characters == "1FMA; 1MOA"
    assert "<" not in marked_up.evidence
    assert "1FMA" in hostile.characters
    assert list(coded.series[:2]) == ["a", "a"]


def test_evaluate_and_train_read_hand_codes(run, tiny_base):
    path = INPUTS / "hand_coded.csv"
    scored = run("evaluate", path, "--model", FIRST_RELEASE, "--format", "json")
    scores = json.loads(scored.out)["scores"]
    assert (scores["character"]["gold"], scores["emotion"]["gold"]) == (5, 3)
    assert scores["character"]["f1"] >= 60
    said = run("train", path, "-o", "model", "--base", tiny_base).err
    assert "5 characters and 3 emotions" in said
    assert "Tied 8 codes to words; 0 could not be tied" in said
