"""Each kind of file in tests/inputs, through the commands and the shipped model."""

import datetime as dt
import json
from pathlib import Path

import openpyxl

from tests.helpers import INPUTS, read_sheet


def annotate(run, name, *options):
    return run("annotate", INPUTS / name, "-o", "-", *options).rows


def column(rows, name):
    return [row[name] for row in rows]


def coded(rows):
    return [not row["status"].startswith("skipped") for row in rows]


def test_diary_with_missing_codes(run):
    rows = annotate(run, "diary_missing_codes.csv")
    assert len(rows) == 13
    assert [row["id"] for row in rows if coded([row])[0]] == ["4", "6", "8", "9", "13"]
    assert set(column(rows, "status")) >= {"skipped: no words", "skipped: no recall"}
    assert rows[12]["emotions"] == "D AP"


def test_survey_with_name_clashes(run):
    rows = annotate(run, "survey_name_clashes.csv")
    assert column(rows, "series") == ["007", "007", "012"]
    assert column(rows, "input_emotions") == ["2.5", "0", "4.1"]
    assert column(rows, "input_status") == ["done", "done", "late"]
    assert rows[0]["text"].startswith("My mother")


def test_one_column(run):
    rows = annotate(run, "one_column.csv")
    assert [text.split()[-1] for text in column(rows, "text")] == ["scared.", "coat.", "happy."]
    assert column(rows, "id") == ["1", "2", "3"]


def test_id_is_the_dreamer(run):
    run("annotate", INPUTS / "id_is_the_dreamer.csv")
    assert column(read_sheet("coded.xlsx"), "id") == ["p1", "p1", "p2"]
    groups = run("stats", "--by", "Population", "--format", "csv").counts("count:dreams")
    assert groups == {"north": (2, 1), "south": (1, 1)}
    rows = annotate(run, "id_is_the_dreamer.csv", "--series-column", "ID", "--blank")
    assert column(rows, "series") == ["p1", "p1", "p2"]


def test_excel_from_europe(run):
    rows = annotate(run, "excel_europe.csv")
    assert column(rows, "series") == ["Anaïs", "Anaïs", "Tom"]
    assert column(rows, "id") == ["0001", "0002", "0001"]
    assert "Renée" in rows[1]["text"]


def test_qualtrics(run):
    assert coded(annotate(run, "qualtrics.csv")) == [True, False, True]


def test_german(run):
    rows = annotate(run, "german.tsv")
    assert (rows[0]["status"], rows[0]["characters"]) == ("skipped: not English", "")
    assert rows[1]["characters"] == "1FMA; 1MOA"


def test_numbered_journal(run):
    rows = annotate(run, "numbered_journal.txt")
    assert column(rows, "id") == ["001", "002", "003"]
    assert column(rows, "date") == ["05/13/1999", "05/14/1999", "05/20/1999"]
    assert rows[2]["text"].endswith("I felt happy.")


def test_released_corpus(run):
    result = run("stats", INPUTS / "released_corpus_layout.csv", "--format", "csv")
    assert result.counts("per_dream:characters") == {"ada": (4, 2), "ben": (0, 1)}
    assert result.counts("per_dream:emotions")["ada"] == (3, 2)
    family = result.row("family", "ada")
    assert family["value"] == ""
    assert "merged scheme" in family["note"]
    assert "<" not in annotate(run, "released_corpus_layout.csv")[0]["evidence"]


def test_hand_coded(run, tiny_base):
    path = INPUTS / "hand_coded.csv"
    result = run("stats", path, "--format", "csv")
    assert result.counts("per_dream:characters") == {"hand_coded": (5, 3)}
    assert result.counts("per_dream:emotions") == {"hand_coded": (3, 3)}
    scores = json.loads(run("evaluate", path, "--format", "json").out)["scores"]
    assert (scores["character"]["gold"], scores["emotion"]["gold"]) == (5, 3)
    assert scores["character"]["f1"] >= 60
    said = run("train", path, "-o", "model", "--base", tiny_base).err
    assert "5 characters and 3 emotions" in said
    assert "Tied 8 codes to words; 0 could not be tied" in said


def test_hostile_text(run):
    run("annotate", INPUTS / "hostile_text.csv")
    book = openpyxl.load_workbook("coded.xlsx")
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]
    rows = read_sheet("coded.xlsx")
    assert column(rows, "id") == ["=1+1", "2", "NA"]
    assert "1FMA" in rows[1]["characters"]
    shown = run("stats", "--by", "id").out
    assert "=1+1" in shown

    run("stats", "-o", "again.xlsx")
    run("annotate", "again.xlsx", "--only-uncoded", "-o", "coded.csv")
    assert "'=HYPERLINK" in Path("coded.csv").read_text(encoding="utf-8")
    back = run("annotate", "coded.csv", "--only-uncoded", "-o", "back.jsonl")
    with open("back.jsonl", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file]
    assert texts[0].startswith("=HYPERLINK")
    assert "\x0b" in texts[1]
    assert "3 left as they were" in back.err


def test_lab_workbook(run):
    said = run("annotate", INPUTS / "lab_workbook.xlsx").err
    assert "sheet 'Reports'" in said
    rows = read_sheet("coded.xlsx")
    assert column(rows, "series") == ["7", "7", "12"]
    assert rows[0]["Night"] == dt.datetime(2026, 3, 1)
