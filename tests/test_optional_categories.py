"""Activities, objects and modifiers in tables, and the stored tables that lack them."""

from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from dreamcoder.coders import pieces
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import SKIPPED, Code, Coding, Status
from dreamcoder.scheme.categories import OPTIONAL
from tests.helpers import ROOT, read_csv, write_csv
from tests.test_event_tables import ROW, read, rewritten, typed, written

#: Tables as the releases wrote them, from an input with its own columns of these three names.
STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("path", sorted(STORED.glob("format?.*")), ids=lambda path: path.name)
def test_a_stored_table_opens_with_the_three_not_coded(tmp_path, path):
    rows = read(path)
    assert [row.is_model_guess for row in rows] == [True, True, False]
    assert all(row.coding.codes.keys().isdisjoint(OPTIONAL) for row in rows[:2])
    assert not any(row.coded_by.edited for row in rows)
    assert written(rows[0]).get("body_parts") == ("BE" if path.stem == "format2" else None)
    assert rows[0].dream.columns["activities"] == "running"
    assert rows[2].dream.columns["objects"] == "NA"
    save_coded_table(new := tmp_path / "new.csv", rows)
    assert list(map(written, read(new))) == list(map(written, rows))
    assert read_csv(new)[0]["objects"] == rows[0].dream.columns["objects"]
    assert read_csv(new)[0]["hvdc_objects"] == "not coded"


@pytest.mark.parametrize("order", [sorted, reversed, list])
def test_whose_a_column_is_survives_a_new_order_and_capitals(tmp_path, order):
    save_coded_table(new := tmp_path / "new.csv", [ROW])
    for path in STORED / "format2.csv", new:
        rows = read_csv(path)
        names = list(order(list(rows[0])))
        cells = [[name.upper() for name in names], *([row[n] for n in names] for row in rows)]
        was, now = written(read(path)[0]), written(read(write_csv(tmp_path / "t.csv", cells))[0])
        assert now == was


def test_a_stored_copy_of_a_labs_objects_has_each_body_part_once():
    first, _ = read(STORED / "format2_by_hand.xlsx")
    assert (written(first)["body_parts"], first.dream.columns["objects"]) == ("BE", "TR; BE")


def test_stored_rows_pasted_under_the_new_header_are_not_zero(tmp_path):
    old = read(STORED / "format2.csv")[0]
    old = replace(old, dream=replace(old.dream, columns={}))
    save_coded_table(path := tmp_path / "t.csv", [old, ROW])
    path.write_text(path.read_text(encoding="utf-8").replace("not coded", ""), encoding="utf-8")
    assert [len(row.coding.codes) for row in read(path)] == [11, 14]


def test_a_body_part_is_one_wherever_it_is_typed(tmp_path):
    cells = [["BH", "AR; BH; BH; BE"], ["BT; CL", "none"], ["not coded", "AR"]]
    rows, _ = typed(tmp_path, ["body_parts", "objects"], *cells)
    assert rows == [
        {"body_parts": "BH; BH; BE", "objects": "AR"},
        {"body_parts": "BT", "objects": "CL"},
        {"objects": "AR"},
    ]
    save_coded_table(again := tmp_path / "again.csv", read(tmp_path / "t.csv"))
    assert list(map(written, read(again))) == rows
    assert typed(tmp_path, ["id", "objects"], [1, "BH"])[0] == [{"body_parts": "BH"}]
    assert typed(tmp_path, ["id", "body_parts"], [1, "BH; AR"])[0] == [{"body_parts": "BH"}]
    save_coded_table(again, read(tmp_path / "t.csv"))
    assert read_csv(again)[0]["body_parts"] == "BH; AR"


def test_nature_is_told_from_the_empty_cells_of_r(tmp_path):
    def with_objects(*objects):
        return replace(
            ROW, coding=replace(ROW.coding, codes=ROW.coding.codes | {"objects": objects})
        )

    rows = [
        with_objects(Code("NA", (), "dog")),
        with_objects(),
        replace(ROW, coding=None, status=Status(SKIPPED)),
    ]
    save_coded_table(path := tmp_path / "t.csv", rows)
    cells = read_csv(path)
    write_csv(path, [cells[0], *([cell or "NA" for cell in row.values()] for row in cells)])
    assert list(map(written, read(path))) == list(map(written, rows))
    with pytest.raises(DreamcoderError, match=r"row 2, column 'objects'.*nature"):
        read(rewritten(path, {"evidence": "", "event_evidence": ""}))


def test_a_door_and_a_setting_keep_their_own_words(tmp_path):
    codes = {"settings": (Code("AD", (), "through"),), "objects": (Code("AD", (), "house"),)}
    save_coded_table(path := tmp_path / "t.csv", [replace(ROW, coding=Coding(codes))])
    assert read_csv(path)[0]["event_evidence"] == "AD: through; object AD: house"
    assert read(path)[0].coding.codes == codes


def test_a_thing_in_two_pieces_is_one_and_a_modifier_is_two():
    piece = Coding({"objects": (Code("TR", (), "the bus"),), "modifiers": (Code("S+", (), "big"),)})
    joined = pieces.join([(0, piece), (50, piece)])
    assert (len(joined.codes["objects"]), len(joined.codes["modifiers"])) == (1, 2)


def test_a_table_made_from_the_xml_loses_no_code(tmp_path, dreambank):
    rows = read(xml := dreambank / "coded_dreams.xml")
    tags = Counter(code.tag for code in ElementTree.parse(xml).iterfind(".//codings/*"))
    save_coded_table(path := tmp_path / "t.csv", rows)
    back = read(path)
    assert list(map(written, back)) == list(map(written, rows))
    found = Counter(n for row in back if row.coding for n, c in row.coding.codes.items() for _ in c)
    assert (found["activities"], found["modifiers"]) == (tags["act"], tags["mod"])
    assert found["objects"] + found["body_parts"] == tags["obj"]
    with_them = {row.dream.series for row in back if row.coding and "objects" in row.coding.codes}
    assert with_them == {"norms-f", "norms-m"}


def test_new_rows_in_a_stored_table_are_told_from_the_earlier_models(run):
    rows = read_csv(STORED / "format2.csv")
    new = dict.fromkeys(rows[0], "") | {"series": "ann", "id": "99", "text": "I ran to the barn."}
    write_csv("t.csv", [list(new), *(list(row.values()) for row in [*rows, new])])
    result = run("annotate", "t.csv", "--only-uncoded", "-o", "all.csv")
    assert "earlier rows were coded by dreamcoder-tagger 0156d9a4" in result.err
    lines = run("stats", "all.csv").out.splitlines()
    partly = [lines[i - 1].split()[0] for i, line in enumerate(lines) if "only 1 of the 3" in line]
    assert partly == ["Activities", "Objects", "Modifiers"]
