"""Writing into a user's workbook keeps what they put there."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from openpyxl.worksheet.table import Table

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.code_columns import EVENT_COLUMNS
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.updating import Original
from dreamcoder.records import CHECKED, OK, Code, CodedBy, CodedDream, Coding, Status
from dreamcoder.scheme.categories import OPTIONAL
from tests.helpers import CAFE, SAMPLES, SNOW, STATION, read_sheet, write_csv, write_xlsx

HOWARD = "Howard was painting the fence, and then my mother brought some tea to the garden."
MODEL = "dreamcoder-tagger 0a1b2c3d"
HEADER = "series id text characters emotions evidence confidence status coder scheme".split()
ROWS = [
    ["a", "1", HOWARD, "1MKA; 1FMA", "", "1MKA: Howard; 1FMA: my mother", 0.9, "ok", MODEL, "full"],
    [
        "b",
        "2",
        CAFE,
        "1FTA; 1ANI",
        "",
        "1FTA: my sister; 1ANI: a dog",
        0.8,
        "checked",
        MODEL,
        "full",
    ],
]


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, name, change):
    content = parts(path)
    with ZipFile(path, "w") as archive:
        for own, part in content.items():
            archive.writestr(own, change(part) if own == name else part)


@pytest.fixture
def workbook(run):
    """A coded workbook that a user has made their own, with a formula that has its result."""
    run("stats", write_csv("coded.csv", [HEADER, *ROWS]), "-o", "coded.xlsx")
    book = openpyxl.load_workbook("coded.xlsx")
    sheet = book["Dreams"]
    sheet.insert_rows(1)
    sheet["A1"] = "Our study"
    sheet["D3"].comment = Comment("Ask Emma", "me")
    sheet["D3"].fill = PatternFill("solid", fgColor="FF0000")
    end = sheet.max_column + 1
    for row, cell in enumerate(["wave", "=1+1", "=1+1"], 2):
        sheet.cell(row, end, cell)
    del book["About"]
    book.create_sheet("About").append(["Who we are", 3])
    chart = BarChart()
    chart.add_data(Reference(book["About"], 2, 1, 2, 1))
    book["Summary"].add_chart(chart)
    book.save("coded.xlsx")
    results = lambda xml: re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>2</v>", xml)  # noqa: E731
    rewrite("coded.xlsx", "xl/worksheets/sheet1.xml", results)
    return Path("coded.xlsx")


def check_kept(path):
    book = openpyxl.load_workbook(path)
    sheet = book["Dreams"]
    assert (sheet["A1"].value, sheet["D3"].comment.text) == ("Our study", "Ask Emma")
    assert sheet["D3"].fill.fgColor.rgb == "00FF0000"
    assert read_sheet(path, header_row=1)[0]["wave"] == "=1+1"
    assert list(book["About"].values) == [("Who we are", 3)]
    assert len(book["Summary"]._charts) == 1
    locked = {page.title for page in book if page.protection.sheet}
    assert locked == set(book.sheetnames) - {"Dreams", "About"} >= {"About (dreamcoder)", "Names"}


@pytest.mark.parametrize("target", ["coded.xlsx", "new.xlsx"])
def test_stats_changes_only_the_cells_that_differ(run, workbook, target):
    cast = write_csv("cast.csv", [["name", "code"], ["Howard", "1MHA"]])
    run("stats", workbook, "--cast", cast, "-o", target, "--force")
    check_kept(target)
    assert read_sheet(target, header_row=1)[0]["characters"] == "1MHA; 1FMA"
    assert read_sheet(target, "Characters", 1)[0]["identity"] == "husband"
    # The formula's result is there without Excel having opened the file.
    assert run("stats", target, "--by", "wave", "--format", "csv").counts("family") == {"2": (3, 3)}
    before = parts(target)
    run("stats", target, "-o", target, "--force")
    check_kept(target)
    assert parts(target).keys() == before.keys()
    assert parts(target)["xl/styles.xml"] == before["xl/styles.xml"]


def test_only_uncoded_writes_into_the_workbook_and_casts_every_row(run, workbook):
    book = openpyxl.load_workbook(workbook)
    book["Dreams"].append(["a", "3", HOWARD.replace("fence", "shed")])
    book.save(workbook)
    cast = write_csv("cast.csv", [["name", "code"], ["Howard", "1MHA"]])
    run("annotate", workbook, "--only-uncoded", "--cast", cast, "--force")
    check_kept(workbook)
    old, checked, new = read_sheet(workbook, header_row=1)
    assert old["characters"] == new["characters"] == "1MHA; 1FMA"
    assert (checked["status"], checked["settings"]) == ("checked", "not coded")
    assert read_coded([workbook], ReadOptions())[2].coding.codes["settings"]

    book = openpyxl.load_workbook(workbook)
    book["Dreams"].append(["a", "4", HOWARD])
    book.save(workbook)
    said = run("annotate", workbook, "--only-uncoded", "--force", code=2).err
    assert "Add --cast cast.csv" in said


def test_a_labs_own_sheet_gains_columns_inside_its_excel_table(run):
    rows = [["Dream", "Characters", "Status"], [STATION, "1FMA", "done"], [CAFE, None, "to do"]]
    book = openpyxl.load_workbook(write_xlsx("lab.xlsx", Data=rows, Summary=[["Ours"]]))
    book["Data"].add_table(Table(displayName="Data", ref="A1:C3"))
    book.save("lab.xlsx")
    run("annotate", "lab.xlsx", "--only-uncoded", "-o", "lab.xlsx", "--force")
    book = openpyxl.load_workbook("lab.xlsx")
    first, second = read_sheet("lab.xlsx", "Data")
    assert (first["Characters"], first["input_Status"]) == ("1FMA", "done")
    assert (first["emotions"], second["emotions"]) == ("not coded", "1FTA AN")
    table = book["Data"].tables["Data"]
    assert (table.column_names, table.ref) == (list(first), book["Data"].dimensions)
    assert book["Summary"]["A1"].value == "Ours"
    assert book["Summary (dreamcoder)"]["A1"].value.startswith("Derived from the Data sheet")
    assert run("stats", "lab.xlsx", "--format", "csv").counts("animal") == {"lab": (1, 3)}


def test_one_row_is_saved_and_no_other_part_changes(workbook):
    before, original = parts(workbook), Original(workbook, ReadOptions())
    rows = read_coded([workbook], ReadOptions())
    original.write(workbook, [replace(rows[0], status=Status(CHECKED)), rows[1]])
    assert [row["status"] for row in read_sheet(workbook, header_row=1)] == ["checked"] * 2
    changed = {name for name, part in parts(workbook).items() if part != before[name]}
    assert {name for name in changed if re.search("sheet\\d.xml$|chart|comment|drawing", name)} == {
        "xl/worksheets/sheet1.xml"
    }
    original.write(workbook, rows)
    openpyxl.load_workbook(workbook).save(workbook)
    with pytest.raises(DreamcoderError, match="changed during this run"):
        original.write(workbook, rows)


def test_a_workbook_from_before_the_optional_categories_gains_them(run):
    events = [name for name in EVENT_COLUMNS if name not in OPTIONAL]
    old = [*ROWS[0], *["not coded"] * (len(events) - 1), None]
    path = write_xlsx("old.xlsx", Dreams=[[*HEADER, *events], old, ["a", "2", SNOW]])
    original, (first, new) = Original(path, ReadOptions()), read_coded([path], ReadOptions())
    coding = Coding(
        {"characters": (), "objects": (Code("RG", evidence="a field"),)}, confidence=0.5
    )
    original.write(path, [first, CodedDream(new.dream, coding, Status(OK), CodedBy(MODEL))])
    first, new = read_coded([path], ReadOptions())
    assert ("objects" in first.coding.codes, new.coding) == (False, coding)


def test_what_would_be_lost_is_refused(run):
    run("stats", write_csv("t.csv", [["Our study"], HEADER, *ROWS]), "-o", "coded.xlsx")
    said = run("annotate", "t.csv", "--only-uncoded", "-o", "t.csv", "--force", code=2).err
    assert "would lose" in said
    book = openpyxl.load_workbook("coded.xlsx")
    book["Names"].protection.sheet = False
    book["Dreams"]["D2"] = '="1MKA; 1FMA"'
    book.save("coded.xlsx")
    before = Path("coded.xlsx").read_bytes()
    assert "them: Names" in run("stats", "-o", "coded.xlsx", "--force", code=2).err
    assert (
        "also an input" in run("stats", "--series", "a", "-o", "coded.xlsx", "--force", code=2).err
    )
    assert Path("coded.xlsx").read_bytes() == before


def test_a_pasted_over_report_is_coded_again_unless_a_person_checked_its_codes(run):
    run("stats", write_csv("t.csv", [HEADER, *ROWS]), "-o", "coded.xlsx")
    book = openpyxl.load_workbook("coded.xlsx")
    book["Dreams"]["C2"] = book["Dreams"]["C3"] = "a policeman stopped the car and i was scared."
    book.save("coded.xlsx")
    run("annotate", "coded.xlsx", "--only-uncoded", "--force")
    assert [row["characters"] for row in read_sheet("coded.xlsx")] == ["1MOA", "1FTA; 1ANI"]
    assert run("stats", "--format", "csv").counts("count:dreams") == {"a": (1, 1)}


def test_new_rows_are_not_coded_at_another_age_than_the_rest(run):
    run("annotate", write_csv("d.csv", [["text"], [STATION]]), "--dreamer-age", "child")
    book = openpyxl.load_workbook("coded.xlsx")
    book["Dreams"].append(["d", "2", CAFE])
    book.save("coded.xlsx")
    assert "--dreamer-age" in run("annotate", "coded.xlsx", "--only-uncoded", "--force", code=2).err


def test_a_workbook_and_its_copy_are_not_counted_together(run):
    run("stats", write_csv("t.csv", [HEADER, *ROWS]), "-o", "copy.xlsx")
    assert "would count twice: a 1, b 2" in run("stats", "t.csv", "copy.xlsx", code=2).err


def test_a_coded_table_is_not_coded_again_unasked(run):
    write_csv("t.csv", [HEADER, *ROWS])
    assert "--only-uncoded" in run("annotate", "t.csv", "-o", "new.csv", code=2).err
    _, again = run("annotate", "t.csv", "--recode", "-o", "-").rows
    assert again["emotions"] == "1FTA AN"
    assert not [name for name in again if name.startswith(("input_", "hvdc_"))]


def test_a_skipped_row_is_shown_and_brought_back(run):
    write_csv("d.csv", [["text"], [SNOW], ["I don't remember my dream."]])
    assert 'd 2: "I don\'t remember my dream."' in run("annotate", "d.csv").err
    assert [row["id"] for row in read_sheet("coded.xlsx", "Skipped", 1)] == ["2"]
    book = openpyxl.load_workbook("coded.xlsx")
    book["Dreams"].cell(3, list(read_sheet("coded.xlsx")[0]).index("status") + 1).value = None
    book["Dreams"].append(["d", "3", "No dream that I can recall."])
    book.save("coded.xlsx")
    run("annotate", "coded.xlsx", "--only-uncoded", "--force")
    assert [row["id"] for row in read_sheet("coded.xlsx", "Skipped", 1)] == ["3"]
    assert run("stats", "--format", "csv").counts("count:dreams") == {"d": (2, 1)}
    assert "0 skipped" in run("annotate", "d.csv", "--no-screening", "-o", "-").err


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))", 2),
        (
            "from dreamcoder.files.formats import excel_writer as w; lines = w._lines\n"
            "def stop(cell, width):\n"
            "    if cell == '1FMA': raise KeyboardInterrupt\n"
            "    return lines(cell, width)\n"
            "w._lines = stop",
            130,
        ),
    ],
    ids=["full disk", "Ctrl-C"],
)
def test_a_write_that_stops_leaves_nothing_and_no_traceback(tmp_path, fault, code):
    (tmp_path / "out.xlsx").write_text("precious")
    script = f"{fault}\nfrom dreamcoder.cli.main import main; main()"
    command = "stats", SAMPLES / "codes.csv", "--norms", "none", "-o", "out.xlsx", "--force"
    result = subprocess.run(
        [sys.executable, "-B", "-c", script, *command],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "Traceback" in result.stderr) == (code, False), result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.xlsx": "precious"}
