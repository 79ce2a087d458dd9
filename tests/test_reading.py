"""Reports in files as people save them."""

import csv
import io
import json
import re
import sys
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
from dreamcoder.files.output import atomically, check_output
from dreamcoder.files.reading import read_dreams
from tests.helpers import CAFE, ROOT, SAMPLES, SNOW, STATION, listen, write_csv, write_xlsx

TABLE = [["Participant", "Nr", "Report"], ["007", "01", STATION], ["007", "02", CAFE]]
EXPECTED = [("007", "01", STATION), ("007", "02", CAFE)]


def read(path, **options):
    return [(d.series, d.id, d.text) for d in read_dreams([Path(path)], ReadOptions(**options))]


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
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10**9)
    monkeypatch.setattr(limits, "ROWS", 2)
    assert read(write_csv(tmp_path / "d.csv", [["A title"], *TABLE])) == EXPECTED
    assert read(write_xlsx(tmp_path / "d.xlsx", Dreams=TABLE)) == EXPECTED
    refused(write_csv(tmp_path / "d.csv", [*TABLE, TABLE[1]]), "limit of 2 rows")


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
    path, notes = tmp_path / "d.txt", listen()
    path.write_text(f"{STATION}\n\n{SNOW}\n")
    assert len(read(path)) == 1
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
    dreams = read_dreams([path], ReadOptions(age_column="yrs"))
    assert [dream.age for dream in dreams] == ["child", "adult"]
    refused(
        write_csv(path, [["text", "yrs"], [CAFE, "old"]]), "row 2.*not an age", age_column="yrs"
    )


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


def test_no_sheet_of_dreams_is_left_out(tmp_path):
    refused(write_xlsx(tmp_path / "d.xlsx", Dreams=TABLE, Dreams2025=TABLE), "Dreams2025")
    notes = listen()
    read(write_xlsx(tmp_path / "d.xlsx", Dreams=TABLE, Key=[["a", "b"]]))
    assert "passed over: sheet 'Key'" in notes[0]


def test_a_number_that_begins_a_line_of_a_report(tmp_path):
    (tmp_path / "d.txt").write_text(f"#001 {STATION}\n#1 enemy came.\n#002 {SNOW}")
    assert [t for *_, t in read(tmp_path / "d.txt")] == [f"{STATION}\n#1 enemy came.", SNOW]


def piped(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    return [text for *_, text in read("-")]


@pytest.mark.parametrize(
    "text",
    [
        f"id,text\n1,{STATION}\n2,{CAFE}\n",
        f"Study 4\n\nNr;Dream\n1;{STATION}\n2;{CAFE}\n",
        f"when,Q1\nmon,{STATION}\ntue,{CAFE}\n",
        f"id, text\n1, {STATION}\n2, {CAFE}\n",
        f"date | dream\nmon | {STATION}\ntue | {CAFE}\n",
        f"text\n{STATION}\n{CAFE}\n",
        f"{json.dumps({'text': STATION})}\n{json.dumps({'text': CAFE})}\n",
    ],
)
def test_a_piped_table_is_a_table(monkeypatch, text):
    assert piped(monkeypatch, text) == [STATION, CAFE]


@pytest.mark.parametrize(
    "text",
    [
        f"{SNOW}\n{SNOW}",
        f"Dream, last night\n{SNOW}",
        "Dogs, cats, rain.\nThen hats, coats, snow.",
        "Mom: come here\nDad: stay there\n\nThen it rained.",
        "I went down a long corridor and saw two signs:\nRoom 1\nwas locked and\nRoom 2\nwas not.",
    ],
)
def test_prose_is_one_report(monkeypatch, text):
    assert piped(monkeypatch, text) == [text]


@pytest.mark.parametrize(
    ("first", "second", "ids", "dates"),
    [
        ("Night 4\n", "Night 5\n", "45", None),
        ("Night 4: ", "Night 5: ", "45", None),
        ("=== Entry 4 ===\n\n", "=== Entry 5 ===\n\n", "45", None),
        ("2024-03-02\n", "2024-03-04\n", "12", ["2024-03-02", "2024-03-04"]),
        ("2/3/24: ", "4/3/24: ", "12", ["2/3/24", "4/3/24"]),
        ("Friday, May 31st\n", "Sat 1 June 2024\n", "12", ["Friday, May 31st", "Sat 1 June 2024"]),
        ("Log\nDay 4 (May 3)\n--\n", "Log\nDay 5 (May 4)\n--\n", "45", ["May 3", "May 4"]),
        ("#4 (1/2/03)\n", "#5 (2/2/03)\n", "45", ["1/2/03", "2/2/03"]),
        ("ID: 4\nDate: spring\n\n", "ID: 5\nMood: low\nDream: ", "45", ["spring", ""]),
    ],
)
def test_headings_start_entries_and_are_not_coded(tmp_path, first, second, ids, dates):
    path = tmp_path / "j.txt"
    path.write_text(f"{first}{STATION}\n\n{second}{SNOW}\n")
    dreams = read_dreams([path], ReadOptions())
    assert [(d.id, d.text) for d in dreams] == list(zip(ids, [STATION, SNOW], strict=True))
    assert [d.columns.get("date") for d in dreams] == (dates or [None, None])


def test_a_short_entry_that_recurs_is_no_heading(tmp_path):
    (tmp_path / "j.txt").write_text(f"#1 No dream\n#2 {SNOW}\n#3 No dream\n#4 {STATION}")
    assert [t for *_, t in read(tmp_path / "j.txt")] == ["No dream", SNOW, "No dream", STATION]


@pytest.mark.parametrize("separator", ["|", " | ", "\t", ";", ","])
def test_rows_without_a_header_are_not_one_report(tmp_path, separator):
    (tmp_path / "d.txt").write_text(f"2024-03-02{separator}{STATION}\n2024-03-03{separator}{SNOW}")
    refused(tmp_path / "d.txt", "header")


@pytest.mark.parametrize(
    ("encoding", "named"),
    [("utf-8", None), ("utf-8-sig", None), ("utf-16", "UTF-16"), ("mac_roman", "Windows-1252")],
)
def test_an_encoding_other_than_utf_8_is_named(tmp_path, encoding, named):
    notes = listen()
    (tmp_path / "d.txt").write_bytes(CAFE.encode(encoding))
    read(tmp_path / "d.txt")
    assert [named in line and "--encoding" in line for line in notes] == [True] * bool(named)


def test_two_runs_with_one_output_keep_both_results(tmp_path):
    path = tmp_path / "out.csv"
    check_output(path, [".csv"], force=False)
    with pytest.raises(DreamcoderError, match=r"result is in out-2\.csv"), atomically(path) as ours:
        ours.write_text("ours")
        path.write_text("theirs")
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {
        "out.csv": "theirs",
        "out-2.csv": "ours",
    }
    check_output(path, [".csv"], force=True)
    with atomically(path) as first, atomically(path) as second:
        first.write_text("first")
        second.write_text("second")
    assert path.read_text() == "first"


def test_the_three_steps_import_only_those_before_them():
    steps = ["formats", "layout", "coded", "reading", "writing"]
    for index, step in enumerate(steps[:3]):
        for path in (ROOT / "dreamcoder" / "files" / step).glob("*.py"):
            imported = re.findall(
                r"from dreamcoder\.files(?:\.| import )(\w+)", path.read_text("utf-8")
            )
            assert set(imported).isdisjoint(steps[index + 1 :]), path


def test_utf_8_is_never_taken_for_another_encoding(tmp_path):
    rows = [["id", "text"], ["1", "凑钓堪沪" * 10], ["2", STATION], ["3", SNOW]]
    assert read(write_csv(tmp_path / "d.csv", rows))[0][2] == rows[1][1]
