"""What is written to be passed on holds no more than it should."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from dreamcoder.files.private_columns import private_columns
from dreamcoder.records import CodedDream, Dream
from tests.helpers import SNOW, read_csv, read_sheet, write_csv, write_xlsx
from tests.test_own_workbook import HEADER, ROWS, parts, rewrite


def everything_in(path):
    return b" ".join(parts(path).values()).decode()


@pytest.fixture
def study(run):
    """Four dreamers, coded by hand. The diagnosis is in a hidden column."""
    rows = [["participant", "id", "text", "characters", "condition", "mail", "dx", "age", "RA 1"]]
    for n in range(48):
        who, code = f"PX{n // 12:02}", "1ANI" if n % 3 else "1FMA"
        rest = ["placebo", "drug"][n // 24], f"{who}@example.org", "PTSD", 9 + 10 * (n // 12), code
        rows.append([who, f"{n % 12:03}", f"{SNOW} I counted {n} trees.", code, *rest])
    book = openpyxl.load_workbook(write_xlsx("study.xlsx", Data=rows, Notes=[["PX03 dropped out"]]))
    book["Data"].column_dimensions["G"].hidden = True
    book.save("study.xlsx")
    return rows


@pytest.mark.parametrize("choice", [["--series", "PX00"], ["--where", "age<10"]])
def test_a_filtered_workbook_names_nobody_else(run, study, choice):
    run("annotate", "study.xlsx", "--blank", "--sample", 40, "-o", "PX02.csv")
    write_csv("PX02.csv", coded_by_hand("PX02.csv", study))
    options = *choice, "--where", "series!=PX01", "--audit", "PX02.csv"
    run("stats", "study.xlsx", *options, "-o", "own.xlsx")
    assert len(read_sheet("own.xlsx")) == 12
    assert not [who for who in ("PX01", "PX02", "PX03") if who in everything_in("own.xlsx")]
    sheet = openpyxl.load_workbook("own.xlsx")["Dreams"]
    assert [c.value for c in sheet[1] if sheet.column_dimensions[c.column_letter].hidden] == ["dx"]
    run("stats", "study.xlsx", *choice, "--all-rows", "-o", "all.xlsx")
    assert len(read_sheet("all.xlsx", "Data")) == 48


def coded_by_hand(path, study):
    codes = {row[2]: row[3] for row in study}
    rows = [row | {"characters": codes[row["text"]]} for row in read_csv(path)]
    return [list(rows[0]), *(row.values() for row in rows)]


def test_a_blind_sample_is_blind(run, study):
    options = "study.xlsx", "--blank", "--sample", 20, "--by", "condition"
    run("annotate", *options, "-o", "blind.xlsx")
    rows = read_sheet("blind.xlsx")
    filled = {name for row in rows for name, cell in row.items() if cell}
    assert filled == {"series", "id", "text", "dreamer_age", "drawn_by"}
    assert {row["dreamer_age"] for row in rows} == {"child", "adult"}
    assert len({row["id"] for row in rows}) == 20
    assert not [
        w for w in ("PX0", "placebo", "PTSD", "study.x") if w in everything_in("blind.xlsx")
    ]
    trees = [int(row["text"].split()[-2]) for row in rows]
    assert trees != sorted(trees)
    assert "objects" not in rows[0]
    more = "--keep-columns", "condition,participant", "--all-categories"
    row = run("annotate", *options, *more, "-o", "-").rows[0]
    assert (row["series"][:2], row["objects"], "mail" in row) == ("PX", "", False)
    assert row["condition"] in ("placebo", "drug")


def test_a_blind_sample_is_matched_back_by_its_keys(run, study):
    run("annotate", "study.xlsx", "--blank", "--sample", 48, "-o", "blind.csv")
    write_csv("blind.csv", coded_by_hand("blind.csv", study))
    # With no reports in the table, and the zeros of its ids lost, only the keys can tell.
    rows = [[who, int(number), "1MSA"] for who, number, *_ in study[1:]]
    write_csv("wrong.csv", [["series", "id", "characters"], *rows])
    result = run("stats", "wrong.csv", "--audit", "blind.csv", "--format", "csv")
    assert float(result.row("animal", "PX01")["value"]) == pytest.approx(2 / 3)
    write_csv("right.csv", [["series", "id", "characters"], *([*r[:2], r[3]] for r in study[1:])])
    for gold, other in ("blind.csv", "right.csv"), ("right.csv", "blind.csv"):
        result = run("evaluate", gold, "--predictions", other, "--format", "json")
        assert json.loads(result.out)["scores"]["character"]["f1"] == 100
        assert "No partner" not in result.err


def test_a_whole_blank_sheet_keeps_its_design_but_no_earlier_codes(run, study):
    row = run("annotate", "study.xlsx", "--blank", "-o", "-").rows[0]
    assert (row["series"], row["condition"]) == ("PX00", "placebo")
    assert "1FMA" not in row.values()


def test_counts_leave_out_private_columns_and_say_which(run, study):
    result = run("stats", "study.xlsx", "--per", "dream")
    assert "mail (contact details), dx (hidden)" in result.err
    assert result.rows[0].keys() & {"mail", "dx", "condition", "age"} == {"condition", "age"}
    assert "@" not in run("stats", "study.xlsx", "--per", "dreamer", "--dreamer-column", "mail").out
    assert "PTSD" in run("stats", "study.xlsx", "--per", "dream", "--keep-columns", "dx").out


@pytest.mark.parametrize(
    ("header", "cells", "why"),
    [
        ("Q7", ["", "write to a.b@example.org", ""], "contact details"),
        ("Q8", ["+44 20 7946 0958", "020 7946 0123", ""], "contact details"),
        ("Q9", ["(202) 555-0143", "202-555-0199", ""], "contact details"),
        ("Q10", ["192.0.2.7", "192.0.2.8", ""], "contact details"),
        ("Q11", ["12 Elm Road", "", ""], "contact details"),
        ("PhoneNumber", [2025550143, 2025550199, None], "contact details"),
        ("RecipientLastName", ["okafor", "lindqvist", "okafor"], "names"),
        ("who", ["Ada Okafor", "Jo Lindqvist", "Ada Okafor"], "names"),
        ("Vorname", ["Ada", "Jörg", "Mei"], "names"),
        ("notes", ["She rang after talking to Ada about it.", "", ""], "names"),
        ("phone_use", [3, 5, 1], None),
        ("condition_name", ["control", "control", "control"], None),
        ("event_name", ["week_1", "week_1", "week_1"], None),
        ("arm", ["Control Group", "Patient Group", "Control Group"], None),
        ("site", ["Home", "Lab", "Home"], None),
        ("sex", ["Female", "Male", "Other"], None),
        ("when", ["2024-01-05 07:30:00", "05.01.2024", "01/05/2024 0730"], None),
        ("day", ["5 March 2024", "Monday 6 May 2024", "June 7, 2024"], None),
        ("score", [0.0123456789012, 1234567.25, 1700000000], None),
    ],
)
def test_private_columns_are_told_by_header_or_content(header, cells, why):
    rows = [CodedDream(Dream("", "", SNOW, columns={header: cell}), None) for cell in cells]
    assert private_columns(rows, ["a", "b", "c"]).get(header) == why


def test_a_replaced_name_lives_on_nowhere(run):
    run("stats", write_csv("t.csv", [HEADER, *ROWS]), "-o", "coded.xlsx")
    assert read_sheet("coded.xlsx", "Names", 1)[0]["name"] == "Howard"
    book = openpyxl.load_workbook("coded.xlsx")
    book["Dreams"]["C2"] = book["Dreams"]["C2"].value.replace("Howard", "[husband]")
    book.save("coded.xlsx")
    as_excel_keeps_text("coded.xlsx")
    for name in "new.csv", "new.jsonl":
        run("annotate", "coded.xlsx", "--only-uncoded", "-o", name)
        assert "Howard" not in Path(name).read_text()
    run("stats", "-o", "coded.xlsx", "--force")
    assert "Howard" not in everything_in("coded.xlsx")
    assert read_sheet("coded.xlsx")[1]["evidence"] == ROWS[1][5]


def as_excel_keeps_text(path):
    """Moves the text of the first sheet into the workbook's one list of strings."""
    strings = []

    def shared(match):
        strings.append(b"<si>%s</si>" % match[1])
        return b't="s"><v>%d</v>' % (len(strings) - 1)

    inline = re.compile(rb't="inlineStr"><is>(.*?)</is>', re.S)
    rewrite(path, "xl/worksheets/sheet1.xml", lambda xml: inline.sub(shared, xml))
    assert strings
    main = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    listed = b'<sst xmlns="%s">%s</sst>' % (main, b"".join(strings))
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    entry = b'<Override PartName="/xl/sharedStrings.xml" ContentType="%s"/></Types>' % kind
    rewrite(path, "[Content_Types].xml", lambda xml: xml.replace(b"</Types>", entry))
    kind = b"http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"
    link = b'<Relationship Id="text" Type="%s" Target="sharedStrings.xml"/></Rel' % kind
    rewrite(path, "xl/_rels/workbook.xml.rels", lambda xml: xml.replace(b"</Rel", link))
    with ZipFile(path, "a") as archive:
        archive.writestr("xl/sharedStrings.xml", listed)
