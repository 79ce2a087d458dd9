"""Each kind of file in tests/inputs, read as the commands read it."""

import datetime as dt

import openpyxl
import pytest

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded, read_dreams
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import CHECKED, CodedDream, Status
from dreamcoder.text.letters import for_model
from dreamcoder.text.screening import skip_reason
from tests.codings import character, coding_of
from tests.helpers import INPUTS, listen, read_sheet


def read(name, **options):
    return read_dreams([INPUTS / name], ReadOptions(**options))


def said(name, **options):
    notes = listen()
    read(name, **options)
    return "\n".join(notes)


def column(dreams, name):
    return [
        dream.columns[name] if name in dream.columns else getattr(dream, name) for dream in dreams
    ]


def reasons(dreams):
    return [skip_reason(dream.text) for dream in dreams]


def as_coded(name, path):
    """Saves the file's reports as a coded table, each with one character."""
    coding = coding_of((character("1FMA"),), ())
    save_coded_table(path, [CodedDream(dream, coding, Status(CHECKED)) for dream in read(name)])
    return path


def test_diary_with_missing_codes():
    dreams = read("diary_missing_codes.csv")
    assert len(dreams) == 13
    assert [d.id for d in dreams if not skip_reason(d.text)] == ["4", "6", "8", "9", "13"]
    assert set(reasons(dreams)) == {None, "no words", "no recall"}


def test_survey_with_name_clashes():
    dreams = read("survey_name_clashes.csv")
    assert column(dreams, "series") == ["007", "007", "012"]
    assert column(dreams, "input_emotions") == ["2.5", "0", "4.1"]
    assert column(dreams, "input_status") == ["done", "done", "late"]
    assert dreams[0].text.startswith("My mother")


def test_one_column():
    dreams = read("one_column.csv")
    assert [dream.text.split()[-1] for dream in dreams] == ["scared.", "coat.", "happy."]
    assert column(dreams, "id") == ["1", "2", "3"]


def test_id_is_the_dreamer(run, tmp_path):
    as_coded("id_is_the_dreamer.csv", tmp_path / "coded.xlsx")
    assert [row["series"] for row in read_sheet("coded.xlsx", "Table")] == ["p1", "p1", "p2"]
    groups = run("stats", "--by", "Population", "--format", "csv").counts("count:dreams")
    assert groups == {"north": (2, 1), "south": (1, 1)}


def test_excel_from_europe():
    dreams = read("excel_europe.csv")
    assert column(dreams, "series") == ["Anaïs", "Anaïs", "Tom"]
    assert column(dreams, "id") == ["0001", "0002", "0001"]
    assert "Renée" in dreams[1].text


def test_qualtrics():
    assert [not reason for reason in reasons(read("qualtrics.csv"))] == [True, False, True]


def test_german():
    assert reasons(read("german.tsv")) == ["not English", None]


def test_numbered_journal():
    dreams = read("numbered_journal.txt")
    assert column(dreams, "id") == ["001", "002", "003"]
    assert column(dreams, "date") == ["05/13/1999", "05/14/1999", "05/20/1999"]
    assert dreams[2].text.endswith("I felt happy.")


def test_released_corpus(run):
    result = run("stats", INPUTS / "released_corpus_layout.csv", "--format", "csv")
    assert result.counts("per_dream:characters") == {"ada": (4, 2), "ben": (0, 1)}
    assert result.counts("per_dream:emotions")["ada"] == (3, 2)
    family = result.row("family", "ada")
    assert family["value"] == ""
    assert "merged scheme" in family["note"]
    assert "<" not in for_model(read("released_corpus_layout.csv")[0].text)


def test_the_corpus_as_a_json_array():
    def counted(**options):
        rows = read_coded([INPUTS / "corpus_array.json"], ReadOptions(**options))
        return [(row.dream.series, row.coding and len(row.coding.characters)) for row in rows]

    assert counted(empty_rows="none") == [("ada", 1), ("ada", 0), ("ben", 1), ("ben", 1)]
    assert counted()[1] == ("ada", None)


def test_hand_coded(run):
    result = run("stats", INPUTS / "hand_coded.csv", "--format", "csv")
    assert result.counts("per_dream:characters") == {"hand_coded": (5, 3)}
    assert result.counts("per_dream:emotions") == {"hand_coded": (3, 3)}


def test_hostile_text(run, tmp_path):
    as_coded("hostile_text.csv", tmp_path / "coded.xlsx")
    assert "=1+1" in run("stats", "--by", "id").out
    run("stats", "-o", "again.xlsx")
    book = openpyxl.load_workbook("again.xlsx")
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]
    assert [row["id"] for row in read_sheet("again.xlsx", "Table")] == ["=1+1", "2", "NA"]

    path = tmp_path / "again.xlsx"
    for name in "coded.csv", "back.jsonl":
        save_coded_table(tmp_path / name, read_coded([path], ReadOptions()))
        path = tmp_path / name
    assert "'=HYPERLINK" in (tmp_path / "coded.csv").read_text(encoding="utf-8")
    texts = [row.dream.text for row in read_coded([path], ReadOptions())]
    assert texts[0].startswith("=HYPERLINK")
    assert "\x0b" in texts[1]


def test_lab_workbook(tmp_path):
    assert "sheet 'Reports'" in said("lab_workbook.xlsx")
    rows = read_sheet(as_coded("lab_workbook.xlsx", tmp_path / "coded.xlsx"), "Table")
    assert [row["series"] for row in rows] == ["7", "7", "12"]
    assert rows[0]["Night"] == dt.datetime(2026, 3, 1)


def test_ages_that_are_choice_codes():
    assert column(read("age_choice_codes.csv"), "id") == ["u01", "u02", "u03", "u04", "u05"]
    warning = said("age_choice_codes.csv").splitlines()[-1]
    assert "taken as a child in 4 rows and a teenager in 1 row" in warning
    assert "--dreamer-age adult" in warning
    assert "children" not in said("age_choice_codes.csv", dreamer_age="adult")


def test_night_headings():
    dreams = read("night_headings.txt")
    assert column(dreams, "id") == ["1", "2", "3"]
    assert column(dreams, "date") == ["Mar,2", "Mar,3", "Mar, 4"]
    assert (
        dreams[0].text
        == "My neighbour was planting spoons.\n \nThen my mother came and dug them up."
    )
    assert dreams[2].text == "My sister was rowing a sofa across a lake."


def test_a_header_block_in_each_file():
    dreams = read("header_block")
    assert column(dreams, "id") == ["00001", "00002"]
    assert column(dreams, "date") == ["2021-03-02", "2021-03-03"]
    assert column(dreams, "Tags") == ["garden, spoons", "post"]
    assert dreams[1].text == "A postman handed me a wet parcel and I was scared."


def test_bars_without_a_header():
    with pytest.raises(DreamcoderError, match="a table needs a header"):
        read("bars_without_header.txt")
