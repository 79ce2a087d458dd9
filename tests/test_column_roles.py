"""A column's role follows from its words and its values, and dreamers are never pooled unasked."""

import json
import re

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.layout.tables import read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_dreams
from tests.helpers import CAFE, INPUTS, SNOW, STATION, listen, write_csv, write_xlsx

REPORTS = [STATION, CAFE, SNOW, "A staircase full of wet umbrellas."]


def read(path, **options):
    return read_dreams([path], ReadOptions(**options))


def shown(dreams, name):
    return " ".join(str(getattr(dream, name)) for dream in dreams)


@pytest.fixture
def table(tmp_path):
    """Reads four reports beside columns that are each given as four words, with _ for a space."""

    def table(columns, **options):
        cells = {
            name: [c.replace("_", " ") for c in words.split()] for name, words in columns.items()
        }
        rows = [[*cells, "text"], *zip(*cells.values(), REPORTS, strict=True)]
        return read(write_csv(tmp_path / "d.csv", rows), **options)

    return table


@pytest.mark.parametrize(
    ("name", "series", "ids", "ages"),
    [
        ("sub_id.csv", "1 2 2 3 3 3", "1 2 3 4 5 6", "aaaaaa"),
        ("username.csv", "heron4 quill heron4 88120 quill heron4", "7100 7101", "aaaaaa"),
        ("liwc_number.csv", "1 1 1 1 2 2 2", "1 2 3 4 5 6 7", "aaaaaaa"),
        ("prefixed_columns.csv", "k4 k4 k9", "2 5 1", "tta"),
        ("case_id.csv", "41 41 41 42 42 42", "41_Morning 41_NREM", "aaaaaa"),
        ("google_forms.csv", "K0 K0 K1 K1 K2 K2", "1 2 3", "tttttt"),
        ("redcap_repeating.csv", "1 1 1 1 2 2 2 2", "1 2 3", "tttttttt"),
        ("id_and_number.csv", "1 1 1 2 2", "1 2 3 1 2", "aaaaa"),
        ("id_is_the_dreamer.csv", "p1 p1 p2", "1 2 1", "aaa"),
        ("wrapped.json", "odile odile odile odile odile odile", "1 2 3 4 5 6", "aaaaaa"),
    ],
)
def test_the_tables_in_inputs(name, series, ids, ages):
    dreams = read(INPUTS / name)
    assert (shown(dreams, "series"), "".join(d.age[0] for d in dreams)) == (series, ages)
    assert shown(dreams, "id").startswith(ids)


@pytest.mark.parametrize(
    "name",
    "studypid|SUBJID|Subj.|ppt_no|Participant #|id_participant|userId|author|PROLIFIC_PID|WorkerId"
    "|Patient Code|record_id|ID|Your ID|Enter the participant number that you were given:"
    "|Participant ID (e.g. P01)|Dreamer's name|User name|person|subj_id_anon|study_id".split("|"),
)
def test_names_of_the_dreamer(table, name):
    assert shown(table({name: "7 9 7 9"}), "series") == "7 9 7 9"


@pytest.mark.parametrize(
    "columns",
    [
        {"Name": "Ann Tom Ann Tom"},
        {"Email Address": "a@x.org b@x.org a@x.org c@x.org"},
        {"Q1": "P01 P02 P01 P03"},
        {"code": "12 7 12 9"},
        {"Wer": "Ann Ann Tom Tom", "night": "1 2 1 2"},
        {"kid": "Ann Tom Ann Tom", "age": "8 11 8 11"},
        {"case_id": "1 1 2 2"},
        {"nick": "owl fox owl elk", "Gender": "F M F M"},
        {"Interviewee": "Ann Tom Ann Tom"},
        {"Q3": "Ann Tom Ann Tom"},
        {"Nr": "101 102 101 102", "day": "1 1 2 2"},
        {"id": "1 2 3 3", "x": "a b c d"},
    ],
)
def test_a_column_that_could_be_the_dreamer_stops_the_run(table, columns):
    name = next(iter(columns))
    with pytest.raises(DreamcoderError, match=f"--series-column '?{name}"):
        table(columns)
    assert shown(table(columns, series_column=name), "series") == columns[name]
    assert shown(table(columns, series_column="none"), "series") == "d d d d"


@pytest.mark.parametrize(
    "columns",
    [
        {"stage": "N2 N3 N2 N3", "lucid": "0 1 0 1", "vivid": "1 2 2 5", "mood": "low ok low ok"},
        {"student": "yes no yes no", "coder_id": "c1 c1 c2 c2", "group": "a a b b"},
        {"Subject": "Old_mill A_ladder The_fox Wet_shoes"},
        {"number": "0 0 2 0", "percentage": "10 12 9 10", "stage_age": "_ _ _ _"},
        {"id": "5% 7% 9% 1%", "n": "1.5 2.25 0 3"},
        {"Age at first lucid dream": "9 9 12 8", "Q2": "Male Male Female Female"},
        {"mood": "Happy Sad Happy Sad", "condition": "Drug Drug Placebo Placebo"},
        {"night": "1 1 2 2", "mood": "Happy Sad Happy Sad", "Weather": "Sun Sun Rain Rain"},
        {"token": "R-1ab R-1cd R-2ef R-3gh", "sleep": "7h30 7h45 8h30 8h10"},
        {"mother_age": "15 15 15 15", "average": "9 8 7 6"},
    ],
)
def test_other_columns_have_no_role(table, columns):
    dreams = table(columns)
    assert [(d.series, d.id, d.age) for d in dreams] == [("d", n, "adult") for n in "1234"]


def test_what_is_said_of_a_dreamer_once_holds_for_all_their_rows(table):
    dreams = table({"pid": "a b a b", "age_months_t1": "_ 500 110 _", "Demo.Sex": "F _ _ M"})
    assert shown(dreams, "age") == "child adult child adult"
    assert [d.columns["Demo.Sex"] for d in dreams] == list("FMFM")
    assert shown(table({"dreamer": "ann _ tom _"}), "series") == "ann ann tom tom"
    assert shown(table({"dreamer": "k4 K4. 07 7"}), "series") == "k4 k4 07 07"


def test_a_report_without_its_dreamer_stops_the_run(table):
    with pytest.raises(DreamcoderError, match="no dreamer in row 5"):
        table({"dreamer": "ann tom ann _"})
    assert table({"dreamer": "ann tom ann _"}, series_column="dreamer")[-1].series == ""


def test_a_frame_saved_with_its_index(tmp_path):
    pd.DataFrame({"text": REPORTS}).to_csv(tmp_path / "d.csv")
    assert [dream.text for dream in read(tmp_path / "d.csv")] == REPORTS


def test_whole_numbers_as_pandas_writes_them(table):
    assert shown(table({"record_id": "1.0 1.0 2.0 2.0"}), "series") == "1 1 2 2"


@pytest.mark.parametrize(
    "columns", [{"age": "1 2 4 2"}, {"age": "3 19 24 30"}, {"age_group": "11 12 13 14"}]
)
def test_choice_codes_are_no_ages(table, columns):
    with pytest.raises(DreamcoderError, match="choice codes"):
        table(columns)
    assert table(columns, age_column=next(iter(columns)))[0].age == "child"


@pytest.mark.parametrize(
    ("name", "cells", "series"),
    [
        (
            "Filename",
            "sub01-n1.txt sub01-n2.txt sub02-n3.txt sub02-n4.txt",
            "sub01 sub01 sub02 sub02",
        ),
        ("ID", "S1N1 S2N1 S1N2 S2N2", "S1 S2 S1 S2"),
        ("Dream ID", "lab-ann-1 lab-ann-2 lab-tom-1 lab-tom-2", "lab-ann lab-ann lab-tom lab-tom"),
    ],
)
def test_a_dreamer_inside_a_longer_name(table, name, cells, series):
    with pytest.raises(DreamcoderError, match=f"--series-column 'start of {name}'"):
        table({name: cells})
    assert shown(table({name: cells}, series_column=f"start of {name}"), "series") == series


@pytest.mark.parametrize("first", ["Falling again", "Teeth", "Bad dream"])
def test_a_short_first_report_is_not_taken_for_a_header(tmp_path, first):
    path = write_csv(tmp_path / "d.csv", [[text] for text in (first, *REPORTS)])
    with pytest.raises(DreamcoderError, match="could be the first report"):
        read(path)
    assert len(read(path, text_column=first)) == len(REPORTS)
    with pytest.raises(DreamcoderError, match="has no header"):
        read(write_csv(path, [["ann", text] for text in (first, *REPORTS)]))


def test_columns_named_on_the_command_line(run):
    write_csv("d.csv", [["tag", "yrs", "text"], ["x7", "4", STATION], ["x9", "15", CAFE]])
    said = run("annotate", "d.csv", "--id-column", "tag", "--age-column", "yrs", "-o", "out.csv")
    assert list(pd.read_csv("out.csv")["id"]) == ["x7", "x9"]
    again = ["annotate", "d.csv", "-o", "new.csv"]
    assert "a child in 1 row and a teenager in 1 row" in said.err
    for option in "--id-column", "--age-column":
        assert f"no column 'Q9' for {option}" in run(*again, option, "Q9", code=2).err
    assert "use --age-column" in run(*again, "--dreamer-age", "yrs", code=2).err


def test_a_surveys_questions_name_its_columns(tmp_path):
    rows = [
        ["ResponseId", "Q1", "Q2", "Q3", "Q4", "Q5"],
        ["Response ID", "Your participant ID", "How old are you?", "Sex", "Your dream", "Your day"],
        ["R_1", "4", "15", "F", STATION, SNOW],
        ["R_2", "4", "", "", CAFE, STATION],
    ]
    last = read(write_csv(tmp_path / "d.csv", rows))[-1]
    assert (last.series, last.age, last.text) == ("4", "teenager", CAFE)
    assert last.columns["dreamer_sex"] == "F"


def test_spss_with_its_labels(tmp_path):
    frame = pd.DataFrame({"v1": [4, 4, 9], "age": [1, 1, 2], "sex": [2, 2, 9], "v4": REPORTS[:3]})
    pyreadstat.write_sav(
        frame,
        tmp_path / "d.sav",
        column_labels={"v1": "Participant number"},
        variable_value_labels={"age": {1: "13-17", 2: "18-25"}, "sex": {1: "male", 2: "female"}},
        missing_ranges={"sex": [9]},
    )
    assert [(d.series, d.age, d.columns["sex"], d.text) for d in read(tmp_path / "d.sav")][1:] == [
        ("4", "teenager", "female", CAFE),
        ("9", "adult", None, SNOW),
    ]


@pytest.mark.parametrize("first", ["participant", "id", "mood"])
def test_a_column_for_each_night(tmp_path, first):
    rows = [[first, "Dream", "Dream 2"], ["1", STATION, CAFE], ["2", SNOW, ""]]
    path = write_csv(tmp_path / "d.csv", rows)
    with pytest.raises(DreamcoderError, match=r"Dream, Dream 2\. Choose with --text-column"):
        read(path)
    dreams = read(path, text_column="dream, dream 2")
    assert [(d.series, d.text) for d in dreams] == [*zip("1122", [*REPORTS[:3], ""], strict=True)]
    assert [d.columns["report_column"] for d in dreams] == ["Dream", "Dream 2"] * 2
    assert len({d.id for d in dreams}) == 4


RECORDS = [{"user": who, "text": text} for who, text in zip("aab", REPORTS, strict=False)]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        {"count": 3, "next": None, "tags": ["x"], "results": RECORDS},
        {"meta": {"about": "What some people dreamt in May"}, "data": {"items": RECORDS}},
        {f"k{n}": record for n, record in enumerate(RECORDS)},
        [{"user": {"id": r["user"]}, "body": r["text"]} for r in RECORDS],
        [{"dreamer": "a", "dreams": REPORTS[:2]}, {"dreamer": "b", "dreams": [SNOW]}],
        {"people": [{"pid": r["user"], "entries": [{"content": r["text"]}]} for r in RECORDS]},
        pd.DataFrame(RECORDS).to_dict(),
        pd.DataFrame(RECORDS).to_dict("list"),
        pd.DataFrame(RECORDS).to_dict("split"),
    ],
)
def test_json_however_it_is_wrapped(tmp_path, value, indent):
    (tmp_path / "d.json").write_text(json.dumps(value, indent=indent))
    found = [(d.series, d.text) for d in read(tmp_path / "d.json")]
    assert found == [(record["user"], record["text"]) for record in RECORDS]


@pytest.mark.parametrize(
    "first",
    [
        "Was it a mill? Sacks everywhere.",
        "Flying.",
        "No dream",
        "I asked, where are you?",
        "A dream of rain",
    ],
)
@pytest.mark.parametrize("before", [[], ["7"], ["ann", "2024-03-01"]])
def test_a_first_row_like_those_below_is_no_header(tmp_path, before, first):
    path = write_csv(tmp_path / "d.csv", [[*before, text] for text in (first, *REPORTS)])
    with pytest.raises(DreamcoderError, match="has no header: row 1"):
        read(path)


def test_refusals_name_the_cause(tmp_path):
    across = [["id", 1, 2, 3, 4], ["dream", *REPORTS]]
    keys = "\n".join(json.dumps({"text": SNOW, f"k{n}": 1}) for n in range(2000))
    (tmp_path / "keys.jsonl").write_text(keys)
    for path, options, message in [
        (INPUTS / "no_header.csv", {}, "has no header"),
        (INPUTS / "one_row.csv", {}, "along one row"),
        (write_xlsx(tmp_path / "d.xlsx", Data=across), {}, "along one row, row 2"),
        (tmp_path / "keys.jsonl", {}, "2,000 different keys"),
        (INPUTS / "case_id.csv", {"sheet": "Data"}, "--sheet has no use"),
    ]:
        with pytest.raises(DreamcoderError, match=message):
            read(path, **options)


ROWS = [
    "{w}",
    "Study {w},{w}x",
    "",
    "1,I was with my {w} on a roof.,",
    "2,{w},{w}x",
    "id,text,note",
]


@given(st.lists(st.sampled_from(ROWS), max_size=4), st.lists(st.sampled_from(ROWS), max_size=6))
def test_every_word_is_accounted_for(tmp_path, above, below):
    rows = [*above, ROWS[-1], ROWS[3], *below]
    text = "\n".join(
        row.format(w=f"zq{mark}") for row, mark in zip(rows, "abcdefghijkl", strict=False)
    )
    (tmp_path / "d.csv").write_text(text)
    notes = listen()
    try:
        dreams = read(tmp_path / "d.csv", series_column="none")
    except DreamcoderError as error:
        assert re.search("--[a-z]|header", str(error))
        return
    assert set(re.findall(r"zq\w+", text)) <= set(re.findall(r"zq\w+", f"{dreams} {notes}"))
    assert sum("on a roof" in dream.text for dream in dreams) == text.count("on a roof")


def test_hidden_columns_and_formats_far_to_the_right(tmp_path):
    book = openpyxl.Workbook()
    for row in [None, "text", "email", "phone", "mood"], [None, SNOW, "a@x.org", 5, 1]:
        book.active.append(row)
    book.active.column_dimensions.group("C", "D", hidden=True)
    book.active["XFD2"].number_format = "0.0"
    book.save(tmp_path / "d.xlsx")
    assert read_table(tmp_path / "d.xlsx", ReadOptions()).places == [1, 2, 3, 4]
    assert read(tmp_path / "d.xlsx")[0].hidden == {"email", "phone"}
