"""Every category in tables: each format, the workbook, corrections and older files."""

import json
import shutil
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.about import About
from dreamcoder.files.coded.code_columns import EVENT_COLUMNS
from dreamcoder.files.coded.coded_table import checksum
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import (
    CHECKED,
    OK,
    Code,
    CodedBy,
    CodedDream,
    Coding,
    Dream,
    Status,
)
from dreamcoder.reports import workbook
from dreamcoder.scheme.categories import CATEGORIES, EVENTS, OPTIONAL
from dreamcoder.scheme.plain_words import in_words
from tests.helpers import INPUTS, SNOW, STATION, listen, read_csv, read_sheet, write_csv
from tests.strategies import codes_of

MODEL = "lab-model 0a1b2c3d"
TEXT = "A dog chased my mother and me through the house, and she fell."
CHASE = Coding(
    {
        "characters": (Code("1ANI", (), "A dog", 0, 0.9), Code("1FMA", (), "my mother", 13, 0.8)),
        "emotions": (),
        **dict.fromkeys(EVENTS, ()),
        "aggression": (Code("6>", ("1ANI", "1FMA+D"), "chased", 6, 0.7, ((0,), (1, None))),),
        "misfortune": (Code("2", ("1FMA",), "fell", 57, 0.6, ((1,),)),),
        "settings": (Code("IF", (), "the house", 38, 0.5),),
        "objects": (Code("AR", (), "house", 42, 0.5),),
    },
    confidence=0.4,
)
ROW = CodedDream(Dream("s", "1", TEXT), CHASE, Status(OK), CodedBy(MODEL))


def read(path):
    return read_coded([path], ReadOptions())


def written(row):
    return row.coding and {
        name: "; ".join(code.written for code in codes) for name, codes in row.coding.codes.items()
    }


def typed(tmp_path, *rows):
    notes = listen()
    found = read(write_csv(tmp_path / "t.csv", rows))
    return list(map(written, found)), "\n".join(notes)


def rewritten(path, change):
    rows = [row | change for row in read_csv(path)]
    return write_csv(path, [list(rows[0]), *(row.values() for row in rows)])


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
@settings(max_examples=12)
@given(st.fixed_dictionaries({}, optional={name: codes_of(c) for name, c in CATEGORIES.items()}))
def test_any_coding_reads_back_with_its_words(tmp_path, suffix, codes):
    coding = Coding({"emotions": (), **codes}).mapped(lambda c: replace(c, evidence="a; b: c"))
    row = replace(ROW, dream=Dream("s", "1", "It said a; b: c."), coding=coding)
    save_coded_table(path := tmp_path / f"t{suffix}", [row])
    (back,) = read(path)
    assert (back.coding, back.coded_by.edited) == (coding, False)


def test_json_lines_keep_links_offsets_and_confidences(tmp_path):
    save_coded_table(tmp_path / "t.jsonl", [ROW])
    assert read(tmp_path / "t.jsonl")[0].coding == CHASE


def test_json_lines_with_one_list_of_events(tmp_path):
    line = {
        "text": TEXT,
        "characters": [{"code": "1ANI", "evidence": None, "start": None}],
        "events": [
            {
                "kind": "aggression",
                "code": "6>",
                "who": [0],
                "to": ["Q", "D"],
                "evidence": "chased",
                "start": 6,
            },
            {"kind": "setting", "code": "IF", "evidence": None},
        ],
        "events_coded": ["aggression", "setting", "body"],
    }
    (path := tmp_path / "t.jsonl").write_text(json.dumps(line))
    assert read(path)[0].coding.codes == {
        "characters": (Code("1ANI", (), ""),),
        "aggression": (Code("6>", ("1ANI", "Q+D"), "chased", 6, None, ((0,), (None, None))),),
        "settings": (Code("IF", (), ""),),
        "body_parts": (),
    }
    path.write_text(json.dumps(line | {"events_coded": ["setting"]}))
    with pytest.raises(DreamcoderError, match=r"line 1.*'events_coded'"):
        read(path)


def test_an_inputs_own_column_keeps_its_name(tmp_path):
    own = {"Success": "4", "aggression": "D 1*", "hvdc_aggression": "high"}
    save_coded_table(
        path := tmp_path / "t.csv", [replace(ROW, dream=replace(ROW.dream, columns=own))]
    )
    (row,) = read_csv(path)
    assert list(row)[:14] == [*CONTRACT, *own, "hvdc_hvdc_aggression"]
    assert (row["Success"], row["hvdc_success"], row["misfortune"]) == ("4", "", "1FMA 2")
    (back,) = read(path)
    assert (written(back), back.dream.columns) == (written(ROW), own)


def test_ratings_and_words_are_the_users_own_and_a_slip_is_an_error(tmp_path):
    header = ["characters", "Aggression", "Success", "Setting", "Objects"]
    rows, said = typed(
        tmp_path, header, ["1FMA", "3", "yes", "home", "AR; BH"], ["1ANI", "0", "no", "", "NA"]
    )
    assert rows == [
        {"characters": "1FMA", "body_parts": "BH", "objects": "AR"},
        {"characters": "1ANI", "body_parts": "", "objects": "NA"},
    ]
    assert said.count("of your own") == 1
    assert "Aggression, Success, Setting" in said
    with pytest.raises(DreamcoderError, match="row 2, column 'Aggression': '1FMA 9> D'"):
        typed(tmp_path, header[:2], ["1FMA", "1FMA 9> D"])
    with pytest.raises(DreamcoderError, match="in Aggression, Aggression 2"):
        typed(tmp_path, [*header[:2], "Aggression 2"], ["1FMA", "D 1*", "D 2> 1FMA"])


def test_each_category_is_coded_or_not_by_itself(tmp_path):
    header = ["characters", "aggression", "failure"]
    rows, _ = typed(tmp_path, header, ["1FMA", "not coded", ""], ["", "D 1*", ""])
    assert rows == [
        {"characters": "1FMA", "failure": ""},
        {"characters": "", "aggression": "D 1*", "failure": ""},
    ]


def test_slips_are_counted_with_a_warning_that_names_the_row(tmp_path):
    cells = [
        ["1FMA", "", "D 2> 1FMA"],
        ["2MMA; 1MTA", "", ""],
        ["1FKA", "1MKA AN", "D 2> 1FKA+1ANI"],
    ]
    rows, said = typed(tmp_path, ["characters", "emotions", "aggression"], *cells)
    assert [list(row.values()) for row in rows] == cells
    assert "row 3 (2MMA: a mother is female), row 3 (1MTA: a sister is female)" in said
    assert "among the characters, which still count: row 4 (1MKA, 1ANI)." in said
    assert "row 2" not in said


def test_a_blank_sheet_says_how_to_type_and_untouched_events_are_not_zero(run, tmp_path):
    run("annotate", write_csv("d.csv", [["text"], [STATION], [SNOW]]), "--blank", "-o", "b.xlsx")
    book = openpyxl.load_workbook("b.xlsx")
    header = {cell.value: cell for cell in book["Dreams"][1]}
    usual = [name for name in CATEGORIES if name not in OPTIONAL]
    assert all(CATEGORIES[name].example in header[name].comment.text for name in usual)

    def type_in(name, value):
        book["Dreams"].cell(2, header[name].column, value)
        book.save("b.xlsx")
        return list(map(written, read(tmp_path / "b.xlsx")))

    characters = {"characters": "1FMA", "emotions": ""}
    assert type_in("characters", "1FMA") == [characters, None]
    assert type_in("settings", "aq") == [
        dict.fromkeys(usual, "") | characters | {"settings": "AQ"},
        None,
    ]


def test_an_edited_row_drops_the_old_words_and_names_the_hand(tmp_path):
    save_coded_table(path := tmp_path / "t.csv", [ROW])
    assert not read(path)[0].coded_by.edited
    (row,) = read(rewritten(path, {"characters": "1ANI; 1FTA", "misfortune": ""}))
    assert (row.coded_by.edited, row.coder, row.is_model_guess) == (True, MODEL, True)
    workbook.write_coded_workbook(again := tmp_path / "t.xlsx", [row], None, About())
    (cells,) = read_sheet(again)
    assert cells["coder"] == f"{MODEL}, edited by hand"
    assert cells["evidence"] == "1ANI: A dog"
    assert cells["event_evidence"] == "1ANI A6> 1FMA+D: chased; IF: the house; object AR: house"
    assert [c["evidence"] for c in read_sheet(again, "Characters", 1)] == ["A dog", None]
    assert (read(again)[0].coded_by.edited, read(again)[0].coder) == (True, MODEL)


def test_codes_that_the_program_changed_are_written_as_changed(tmp_path):
    save_coded_table(path := tmp_path / "t.csv", [ROW])
    (row,) = read(rewritten(path, {"settings": "if"}))
    codes = {**row.coding.codes, "characters": (Code("2ANI", (), "A dog"),)}
    save_coded_table(path, [replace(row, coding=replace(row.coding, codes=codes))])
    (cells,) = read_csv(path)
    assert [cells[n] for n in ("characters", "evidence", "settings")] == [
        "2ANI",
        "2ANI: A dog",
        "if",
    ]


def test_the_workbook_tells_events_categories_and_long_reports(tmp_path):
    text = " ".join(f"Then came number {n}." for n in range(400))
    long = CodedDream(Dream("s", "2", text), Coding({"characters": ()}), Status(CHECKED))
    workbook.write_coded_workbook(path := tmp_path / "t.xlsx", [ROW, long], None, About())
    assert [row["in words"] for row in read_sheet(path, "Events", 1)] == [
        "a dog chases my mother and the dreamer",
        "my mother falls or nearly falls",
        "indoors, familiar",
        "home or its rooms",
    ]
    about = {row["item"]: row["value"] for row in read_sheet(path, "About")}
    assert about["Categories coded"].startswith("characters, emotions (1 of 2 reports)")
    assert " ".join(row["text"] for row in read_sheet(path, "Long reports", 1)) == text


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        (
            "aggression",
            Code("3R", ("2MSA", "D")),
            "strangers reject or coerce the dreamer in return",
        ),
        ("aggression", Code("7*", ("1MBA",)), "the dreamer's brother attacks themselves"),
        (
            "sexuality",
            Code("3=", ("D", "1MKA")),
            "the dreamer kisses someone known, and it is mutual",
        ),
        ("misfortune", Code("4", ("D+1ANI",)), "the dreamer and a dog have an accident or a loss"),
        ("activities", Code("VR", ("1FMA", "D")), "my mother speaks to the dreamer in return"),
        ("activities", Code("P", ("2JSA",)), "strangers do something physical"),
        ("activities", Code("L", ("2JSA",)), "strangers travel or are carried"),
        ("emotions", Code("AP", ("Q",)), "someone unidentified feels apprehension"),
    ],
)
def test_plain_words(name, code, words):
    assert in_words(name, code, CHASE) == words


def test_a_category_that_never_occurs_in_the_xml_is_not_coded(tmp_path):
    dreams = "<codings><char>1FMA</char><fail><char>D</char></fail></codings>", "<codings/>"
    body = "".join(f"<dream>{dream}</dream>" for dream in dreams)
    (path := tmp_path / "d.xml").write_text(
        f"<dreambank><collection>{body}</collection></dreambank>"
    )
    notes = listen()
    assert list(map(written, read(path))) == [
        {"characters": "1FMA", "failure": "D"},
        {"characters": "", "failure": ""},
    ]
    assert "not coded, since no dream has any: emotions, aggression" in notes[0]


def test_the_xml_saved_as_a_workbook_gives_every_count(run, dreambank):
    run("stats", dreambank / "coded_dreams.xml", "--norms", "none", "-o", "all.xlsx")
    rows = run("stats", "all.xlsx", "--norms", "none", "--format", "csv").rows
    counts = {(r["series"], r["indicator"]): (r["numerator"], r["denominator"]) for r in rows}
    for row in read_csv(dreambank / "expected_stats.csv"):
        assert counts[row["series"], row["indicator"]] == (row["numerator"], row["denominator"])


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_a_table_of_the_first_release_opens_whole(tmp_path, suffix):
    old = INPUTS / "first_release"
    rows = read(old / f"coded{suffix}")
    assert all(row.coding.codes.keys() == {"characters", "emotions"} for row in rows[:3])
    assert suffix != ".xlsx" or About.read(old / "coded.xlsx").checksum == checksum(rows)
    save_coded_table(tmp_path / "new.csv", rows)
    for was, now in zip(read_csv(old / "coded.csv"), read_csv(tmp_path / "new.csv"), strict=True):
        assert list(now.items())[: len(was)] == list(was.items())
        assert [name.removeprefix("hvdc_") for name in now][len(was) :] == list(EVENT_COLUMNS)
    assert list(map(written, read(tmp_path / "new.csv"))) == list(map(written, rows))


def test_json_lines_keep_the_keys_of_the_first_release(tmp_path):
    old = INPUTS / "first_release" / "coded.jsonl"
    save_coded_table(new := tmp_path / "new.jsonl", read(old))
    for was, now in zip(old.read_text().splitlines(), new.read_text().splitlines(), strict=True):
        assert json.loads(now).items() >= json.loads(was).items()


def test_a_checked_row_is_checked_only_for_the_categories_that_it_had(tmp_path):
    path = shutil.copyfile(INPUTS / "first_release" / "coded.csv", tmp_path / "t.csv")
    old = read(rewritten(path, {"status": "checked"}))[0]
    save_coded_table(path, [old, ROW])
    assert [len(row.coding.codes) for row in read(path)] == [2, len(CATEGORIES)]
    # The same old row, pasted under the new header.
    path.write_text(path.read_text(encoding="utf-8").replace("not coded", ""), encoding="utf-8")
    assert [len(row.coding.codes) for row in read(path)] == [2, len(CATEGORIES)]


def test_a_blank_sheet_hides_an_earlier_coding_of_events(run, tmp_path):
    row = replace(ROW, dream=replace(ROW.dream, columns={"success": "4"}))
    save_coded_table(tmp_path / "t.csv", [row])
    (blank,) = run("annotate", "t.csv", "--blank", "-o", "-").rows
    assert [name for name, cell in blank.items() if cell] == ["series", "id", "text", "success"]
    assert {"aggression", "hvdc_success"} <= blank.keys()
