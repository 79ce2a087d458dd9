"""What the reports state of their names, how it is counted, and what stays in doubt."""

from dataclasses import replace

import docx
import pytest
from openpyxl import Workbook, load_workbook

from dreamcoder.cast.applying import apply_cast
from dreamcoder.cast.cast_list import read_cast, write_entry
from dreamcoder.cast.statements import statements
from dreamcoder.cast.who_is_who import WhoIsWho
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.files.writing import save_coded_table
from dreamcoder.records import Code, CodedDream, Coding, Dream, Status
from tests.helpers import read_sheet, write_csv


def row(*characters, text="", status="ok", confidence=0.9, **dream):
    cast = tuple(Code(c[:4], (), c[6:]) for c in characters)
    coding = Coding({"characters": cast}, confidence=confidence)
    return CodedDream(Dream("ida", "1", text, numbered=True, **dream), coding, Status.read(status))


def counted(rows, **options):
    codings = WhoIsWho(rows, **options).codings
    return ["; ".join(code.symbol for code in coding.characters) for coding in codings]


def doubt(rows):
    return WhoIsWho(rows).doubt(range(len(rows)))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("I went to see brother Tom.", "Tom B"),
        ("Brother Tom drove.", "Tom B"),
        ("I met Tom, my ex-husband.", "Tom R"),
        ("Tom, my little son ran in.", "Tom A"),
        ("We sat with Tom - my nephew - and ate.", "Tom R"),
        ("Tom is my brother. We swam.", "Tom B"),
        ("Tom, who is my cousin, swam.", "Tom R"),
        ("I swam. (W. is an older sister.)", "W T"),
        ("(P. youngest brother, V. twin sister.)", "P B, V T"),
        ("B., a niece, swam with O. (son).", "B R, O A"),
        ("My daughters Eve, Joy and Zoë swam.", "Eve D, Joy D, Zoë D"),
        ("A friend of mine, Tom, swam.", "Tom K"),
        ("Tom and Al (my sons) swam.", "Tom A, Al A"),
        ("I saw Eve (she's my sister) there.", "Eve T"),
        ("My sister's name is Eve.", "Eve T"),
        ("I told my mother Tom was late.", ""),
        ("Tom from work swam.", "Tom K"),
        ("My wife\u2019s brother Tom swam.", "Tom R"),
        ("Ann's brother Tom swam.", "Tom other"),
        ("My friend Ann's brother Tom swam.", "Ann K, Tom other"),
        ("My ex-girlfriend's older brother Tom swam.", "Tom other"),
        ("I saw Tom (Ann's husband).", "Tom other"),
        ("Tom is a brother of Ann.", "Tom other"),
        ("Ann came with her mother and brother Tom.", "Tom other"),
        ("In the dream Tom is my husband.", ""),
        ("Tom was my husband and we had a farm.", ""),
        ("Somehow Tom is my brother.", ""),
        ("Tom is my brother, though not in real life.", ""),
        ("Tom, my husband in this dream, swam.", ""),
        ("My brother Tom swam. I don't have a brother.", ""),
        ("I am on a ship. Tom is my brother and he is ill. We are lost.", ""),
        ("I swam with friends, Tom and Eve.", ""),
        ("Tom is not my brother.", ""),
        ("Tom is like a brother.", ""),
        ("Ann is a mother.", ""),
        ("Father Brown blessed Sister Mary and my Uncle Tom.", ""),
        ("They have a son, Tom.", ""),
        ("T. met brother.", ""),
    ],
)
def test_what_a_report_states(text, said):
    found = (f"{s.name} {s.relation.identity if s.relation else 'other'}" for s in statements(text))
    assert ", ".join(found) == said


SISTER = row("1IKA: L.", text="(L. is a sister.)")


def test_a_statement_holds_for_a_models_unchecked_codes_only():
    rows = [
        SISTER,
        row("3MKA: L", "1ANI: L."),
        row("1FKA: my friend L."),
        row("1MKA: L.", text="L. took his hat."),
        row("1FRA: L.", status="checked"),
        row("1FYA: L.", status="", confidence=None),
    ]
    assert counted(rows) == ["1FTA", "3FTA; 1ANI", "1FKA", "1MKA", "1FRA", "1FYA"]
    assert counted(rows, stated=False)[:2] == ["1IKA", "3MKA; 1ANI"]
    assert WhoIsWho(rows).applied(range(6)).names == ["L. (sister)"]
    assert counted([SISTER, row("1FKA: L."), row("1FKA: L.", status="checked")])[1] == "1FTA"
    typed = replace(SISTER, coding=SISTER.coding.mapped(lambda c: replace(c, inherited=True)))
    assert counted([SISTER, row("1FKA: L."), typed]) == ["1FTA", "1FKA", "1IKA"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_a_cast_list_outranks_the_reports_even_after_saving(tmp_path, suffix):
    rows = apply_cast([SISTER, row("1FSA: L.", text="L. swam.")], {("", "L."): "1FKA"})
    save_coded_table(path := tmp_path / f"coded{suffix}", rows)
    assert counted(read_coded([path], ReadOptions())) == ["1FKA", "1FKA"]


def test_two_people_of_one_name_are_told_apart_only_where_a_report_does():
    rows = [
        row("1MKA: Tom", text="Tom (my brother) swam."),
        row("1MKA: Tom", text="Tom (Ann's brother) swam."),
        row("1MKA: Tom"),
    ]
    assert counted(rows) == ["1MBA", "1MKA", "1MKA"]
    assert doubt(rows).names == ["Tom"]


def test_names_belong_to_a_dreamer():
    other = row("1FKA: L.")
    assert counted([SISTER, other], dreamers=["a", "b"]) == ["1FTA", "1FKA"]
    man = replace(other, dream=replace(other.dream, columns={"sex": "m"}))
    assert counted([SISTER, man]) == ["1FTA", "1FKA"]
    # Nothing says that these are many dreamers, except that no name stands out.
    assert counted([SISTER, other, *[row()] * 200])[:2] == ["1FTA", "1FKA"]


def test_unexplained_regulars_give_a_range_and_the_few_names_that_settle_it():
    rest = [row("1FMA: my mother", "1MSA: a man")] * 30
    rows = [*[row("1MKA: Hal")] * 36, *[row("1FKA: Bea")] * 3, row("1FKA: Una"), *rest]
    found = doubt(rows)
    assert found.ranges == {"family": (0.3, 0.69), "friends": (0.01, 0.4)}
    assert found.names == ["Hal"]
    assert doubt(apply_cast(rows, {("ida", "Hal"): "1MKA"})) is None
    assert doubt([replace(r, status=Status.read("checked")) for r in rows]) is None


@pytest.mark.parametrize(
    "rows",
    [
        [row("1MKA: Hal", text="My friend Hal swam."), *[row("1MKA: Hal")] * 9],
        [row("1MKA: Hal Gray"), *[row("1MKA: Hal")] * 5],
        [row("1MKA: Mr. Gray", "1FMA: Mom", "1MPA: Elvis")] * 9,
        [row("1MKT: Hal", "1MBT: my brother", age="teenager")] * 9,
        [row("1MKA: Hal", dreamer=str(number)) for number in range(50)],
    ],
)
def test_plain_friends_and_one_off_names_leave_no_doubt(rows):
    assert doubt(rows) is None


def test_an_entry_is_written_into_a_text_list_and_the_rest_stays(tmp_path):
    path = tmp_path / "cast.csv"
    path.write_bytes('Name;Code;Note\r\nJosé;1mka;"a; b"\r\n\r\nl;1FKA;old\r\n'.encode("cp1252"))
    write_entry(path, "", "L.", "1fta")
    write_entry(path, "ida", "Hal", "1MHA")
    lines = ["Name;Code;Note;series", 'José;1mka;"a; b"', "", "l;1FTA;old", "Hal;1MHA;;ida", ""]
    assert path.read_bytes().decode("utf-8-sig").split("\r\n") == lines
    with pytest.raises(DreamcoderError, match="Hal"):
        write_entry(path, "ida", "Hal", "husband")
    write_entry(new := tmp_path / "new.csv", "ida", "Hal", "1MHA")
    assert read_cast(new) == {("ida", "Hal"): "1MHA"}


def test_an_entry_is_written_into_a_workbook_and_the_rest_stays(tmp_path):
    book = Workbook()
    for cells in ["series", "name", "code", "sum"], ["ida", "Hal", "1MKA", "mine"]:
        book.active.append(cells)
    book.save(path := tmp_path / "cast.xlsx")
    write_entry(path, "Ida", "hal", "1MHA")
    write_entry(path, "ida", "Bea", "1FDA")
    assert read_cast(path) == {("ida", "Hal"): "1MHA", ("ida", "Bea"): "1FDA"}
    assert load_workbook(path).active["D2"].value == "mine"


def test_every_output_counts_alike_and_the_table_keeps_the_models_codes(run):
    header = ["series", "id", "text", "characters", "evidence", "confidence", "status", "coder"]
    texts = ["Eve (my sister) met Hal.", *(f"Eve met Hal at gate {n}." for n in range(9))]
    cells = "1FKA; 1MKA", "1FKA: Eve; 1MKA: Hal", 0.9, "ok", "dreamcoder-tagger"
    rows = [["ida", n, text, *cells] for n, text in enumerate(texts)]
    path = write_csv("t.csv", [header, *rows])
    result = run("stats", path, "--format", "csv", "--norms", "female", "-o", "paper.docx")
    family = next(line for line in result.rows if line["indicator"] == "family")
    assert [float(family[key]) for key in ("value", "names_low", "names_high")] == [0.5, 0.5, 1]
    assert not family["female_h"] and "Eve (sister)" in result.err and "Hal" in result.err
    assert "stated who" in " ".join(p.text for p in docx.Document("paper.docx").paragraphs)

    run("annotate", path, "--only-uncoded", "-o", "t.xlsx")
    summary = {line["indicator"]: line for line in read_sheet("t.xlsx", "Summary", 1)}
    assert summary["family"]["numerator"] == 10
    assert run("stats", "t.xlsx", "--no-stated", "--format", "csv").counts("family")["ida"][0] == 0

    cast = write_csv("cast.csv", [["name", "code"], ["Eve", "1FKA"], ["Hal", "1MKA"]])
    run("stats", "t.xlsx", "--cast", cast, "-o", "listed.xlsx")
    later = run("stats", "listed.xlsx", "--format", "csv")
    assert later.counts("family")["ida"] == (0, 20) and "names_low" not in later.rows[0]
