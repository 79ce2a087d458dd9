"""Reports in files as people save them."""

import csv
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.delimited import guard, unguard
from dreamcoder.files.layout.ages import age_group
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_dreams
from dreamcoder.screening import skip_reason
from tests.helpers import CAFE, SAMPLES, SNOW, STATION, quiet, write_csv, write_xlsx

TABLE = [["Participant", "Nr", "Report"], ["007", "01", STATION], ["007", "02", CAFE]]
EXPECTED = [("007", "01", STATION), ("007", "02", CAFE)]


def read(path, note=quiet, **options):
    return [
        (d.series, d.id, d.text) for d in read_dreams([Path(path)], ReadOptions(**options), note)
    ]


def refused(path, message, **options):
    with pytest.raises(DreamcoderError, match=message):
        read(path, **options)


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(
        [[], [["Study, spring 2026"], []], [["Lab:", "North", ""]], [[], ["", "", ""]]]
    ),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([str, str.upper, str.lower]),
)
def test_any_dialect_reads_the_same(tmp_path, separator, encoding, ending, title, quoting, case):
    path = tmp_path / "d.csv"
    rows = [*title, list(map(case, TABLE[0])), TABLE[1], ["", "", ""], TABLE[2]]
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(
            rows
        )
    assert read(path) == EXPECTED


@given(st.text())
def test_the_csv_guard_is_safe_and_exact(text):
    assert unguard(guard(text)) == text
    assert not guard("=" + text).startswith("=")


def test_one_column_that_a_spreadsheet_split_at_its_commas(tmp_path):
    (tmp_path / "d.csv").write_text(f"dream,,\n{SNOW},\n{STATION},,\n")
    assert [text for *_, text in read(tmp_path / "d.csv")] == [SNOW, STATION]


def test_series_that_look_like_slips_are_pointed_out(tmp_path):
    notes = []
    rows = [["dreamer", "text"], *([name, SNOW] for name in ("ann", "Ann.", "07", "7", ""))]
    read(write_csv(tmp_path / "d.csv", rows), notes.append)
    assert "ann and Ann., 07 and 7" in notes[-1]
    assert "empty in 1 row" in notes[-2]


def test_a_late_accent_in_a_large_windows_journal(tmp_path):
    entries = [f"#{n:04} {STATION}" for n in range(3000)] + [f"#3000 {CAFE}"]
    (tmp_path / "j.txt").write_bytes("\r\n".join(entries).encode("cp1252"))
    assert read(tmp_path / "j.txt")[-1] == ("j", "3000", CAFE)


def test_another_encoding_can_be_named(tmp_path):
    (tmp_path / "d.txt").write_bytes(CAFE.encode("mac_roman"))
    assert read(tmp_path / "d.txt", encoding="mac_roman") == [("d", "1", CAFE)]


def test_a_repeated_question_is_not_the_report(tmp_path):
    question = "Please describe the dream that you had last night in as much detail as you can."
    path = write_csv(
        tmp_path / "d.csv", [["text", "answer"], [question, STATION], [question, CAFE]]
    )
    assert [text for *_, text in read(path)] == [STATION, CAFE]


def test_an_unclear_choice_lists_the_candidates(tmp_path):
    path = write_csv(tmp_path / "d.csv", [["Q1", "Q2"], [STATION, SNOW], [CAFE, STATION]])
    refused(path, "Q1, Q2. Choose with --text-column")
    assert read(path, text_column="q2")[0][2] == SNOW
    refused(path, "no column 'Q9'.*Q1, Q2", text_column="Q9")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.csv", "", "is empty"),
        ("d.csv", "id,text\n", "no rows"),
        ("d.csv", f"1,{STATION}\n2,{CAFE}\n", "no header"),
        ("d.csv", f"{STATION}\n{CAFE}\n", "no header"),
        ("d.csv", f'id,text\n1,"{STATION}\n2,{CAFE}\n', "row 2: a double quote"),
        ("d.csv", f"id,text\n1,{STATION}\n2,{SNOW}\n", "row 3 has 3 cells"),
        ("d.jsonl", '{"text": "a"}\n{"text": \n', "line 2"),
        ("d.xlsx", "not a workbook", "damaged"),
        ("d.xls", "anything", "Save it as .xlsx"),
        ("d.xml", "<dreambank><collection>", "damaged XML"),
        ("d.xml", '<!DOCTYPE d [<!ENTITY a "b">]><dreambank>&a;</dreambank>', "entities"),
        ("d.txt", "word " * 10_001, "limit of 10,000 words"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_files_name_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    refused(tmp_path / name, message)


def test_a_workbook_with_a_password(tmp_path):
    (tmp_path / "d.xlsx").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(512))
    refused(tmp_path / "d.xlsx", "password")


def test_the_limits(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    refused(tmp_path / "big.csv", "limit of 500 MB")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "d.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(2 * 10**6))
    refused(tmp_path / "d.xlsx", "unpacks to over the limit")
    monkeypatch.setattr(limits, "ROWS", 2)
    refused(write_csv(tmp_path / "d.csv", TABLE), "limit of 2 rows")


def test_two_sheets_of_reports_need_a_choice(tmp_path):
    path = write_xlsx(tmp_path / "d.xlsx", Spring=TABLE, Autumn=TABLE[:2])
    refused(path, "Spring, Autumn. Choose one with --sheet")
    assert read(path, sheet="autumn") == EXPECTED[:1]


def test_zeros_that_excel_only_displays_are_kept(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active.append([3, STATION])
    book.active["A2"].number_format = "0000"
    book.save(tmp_path / "d.xlsx")
    assert read(tmp_path / "d.xlsx") == [("d", "0003", STATION)]


def test_text_files(tmp_path):
    path, notes = tmp_path / "d.txt", []
    path.write_text(f"{STATION}\n\n{SNOW}\n")
    assert len(read(path, notes.append)) == 1
    assert "--split-blank-lines" in notes[0]
    assert read(path, split_blank_lines=True) == [("d", "1", STATION), ("d", "2", SNOW)]
    path.write_text(f"My journal\n\nDream 4: {STATION}\nDream 5: {SNOW}\n")
    assert read(path) == [("d", "4", STATION), ("d", "5", SNOW)]
    path.write_text(f"{STATION} I had to pack:\n1. a hat\n2. a comb\n")
    assert len(read(path)) == 1
    assert read(write_csv(path, TABLE, delimiter="\t")) == EXPECTED


def test_a_folder_and_json_lines(tmp_path):
    assert [row[:2] for row in read(SAMPLES / "texts")] == [
        ("texts", "monday"),
        ("texts", "tuesday"),
    ]
    (tmp_path / "d.jsonl").write_text(json.dumps({"id": 7, "dream": CAFE}) + "\n\n")
    assert read(tmp_path / "d.jsonl") == [("d", "7", CAFE)]


def test_ages(tmp_path):
    typed = ["12", "13", "17.5", "18", "YA", "Teen", "18-25", "10-19", "999", "0"]
    groups = ["child", "teenager", "teenager", "adult", "adult", "teenager", "adult"]
    assert list(map(age_group, typed)) == [*groups, None, None, None]
    path = write_csv(tmp_path / "d.csv", [["text", "yrs"], [STATION, "9"], [CAFE, ""]])
    dreams = read_dreams([path], ReadOptions().with_age("yrs"), quiet)
    assert [dream.age for dream in dreams] == ["child", "adult"]
    refused(
        write_csv(path, [["text", "yrs"], [CAFE, "old"]]), "row 2.*not an age", age_column="yrs"
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("-99", "no words"),
        ("[illegible]", "no words"),
        ("Sorry, I can\u2019t recall any dreams from last night", "no recall"),
        ("none", "no recall"),
        ("Soñé que mi madre estaba en la playa.", "not English"),
        ("Я видел сон", "not English"),
        ("No one came.", None),
        ("mom, dog, beach, scared", None),
        ("I saw Renée in Berlin", None),
        ("I don't remember much, only my father.", None),
    ],
)
def test_what_is_no_report(text, reason):
    assert skip_reason(text) == reason


@pytest.mark.parametrize(
    "content",
    [
        "id,Dream,Comment\n1,{},woke up at six\n",
        "id,Q1\n1,{}\n",
        "Dream,I felt in control of my dream (1-5)\n{},4\n",
        "V1,Q2\nResponseID,Please describe your dream.\nR_1,{}\n",
        "Respondent ID,What did you dream?\n,Open-Ended Response\n5,{}\n",
    ],
)
def test_other_survey_layouts(tmp_path, content):
    report = "The dog chased Tom through the park and over the old stone bridge."
    (tmp_path / "d.csv").write_text(content.format(report))
    assert [text for *_, text in read(tmp_path / "d.csv")] == [report]


def test_one_column_that_opens_with_speech(tmp_path):
    speech = '"Hello," said my mother, and left.'
    (tmp_path / "d.csv").write_text(f'dream\n{speech}\n"{SNOW}"\n')
    assert [text for *_, text in read(tmp_path / "d.csv")] == [speech, SNOW]


def test_dreams_that_are_not_read_are_mentioned(tmp_path):
    notes = []
    wide = [["Dream", "Dream 2"], [STATION, SNOW]]
    read(write_xlsx(tmp_path / "d.xlsx", Dreams=wide, Dreams2025=wide), notes.append)
    assert "Dreams2025" in notes[0]
    assert "Dream 2 is not coded" in notes[1]
    (tmp_path / "d.txt").write_text(f"#001 {STATION}\n#1 enemy came.\n#002 {SNOW}")
    read(tmp_path / "d.txt", notes.append)
    assert "go back or repeat at 1" in notes[-1]
