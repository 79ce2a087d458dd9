"""Reading codes from tables. Not coded is never zero."""

import re
import shutil
import subprocess

import openpyxl
import pytest

from dreamcoder.files.coded.evidence_cell import match_evidence
from dreamcoder.files.writing import save_coded_table
from tests.helpers import CAFE, SNOW, STATION, read_sheet, write_csv, write_xlsx
from tests.test_event_tables import read


def stats(run, rows, *options, code=0):
    return run("stats", write_csv("t.csv", rows), "--format", "csv", *options, code=code)


def test_what_each_status_means(run):
    result = stats(
        run,
        [
            ["text", "characters", "emotions", "status"],
            [STATION, "1FMA", "", "Review: unsure"],
            [CAFE, "1FTA 1ANI", "", ""],
            [SNOW, "", "", "checked"],
            [SNOW, "", "", ""],
            ["999", "", "", "skipped: no words"],
        ],
    )
    assert result.counts("per_dream:characters") == {"t": (3, 3)}
    assert "1 not coded yet; 1 skipped: no words" in result.err
    assert "review, and counted: 1 row" in result.err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["1FMA", "", "skipped: no recall"], "column 'status': the row has codes.*type 'checked'"),
        (["1FMA", "", "chekced"], "column 'status': 'chekced' is not a status"),
        (["1FMA, 1XY", "", "ok"], "column 'Characters': '1XY'"),
        (["", "AP", "ok"], "column 'Emotions': 'AP'"),
    ],
)
def test_a_bad_cell_is_named_by_sheet_row_and_column(run, row, message):
    rows = [["Title"], ["Characters", "Emotions", "status"], ["1ANI", "", "ok"], [], row]
    said = run("stats", write_xlsx("t.xlsx", Codes=rows), code=2).err
    assert re.search(f"sheet 'Codes', row 5, {message}", said)


def test_a_missing_column_is_not_coded_even_after_a_rebuild(run):
    first = stats(run, [["text", "characters"], [STATION, "1FMA"]], "-o", "new.xlsx")
    for result in first, run("stats", "new.xlsx", "--format", "csv"):
        assert result.row("per_dream:emotions")["value"] == ""
        assert result.row("family")["value"] == "1"


def test_many_empty_rows_need_an_answer(run):
    rows = [["id", "characters"], *([n, "1FMA" if n < 5 else ""] for n in range(20))]
    assert "--empty-rows" in stats(run, rows, code=2).err
    for answer, dreams in ("none", 20), ("uncoded", 5):
        result = stats(run, rows, "--empty-rows", answer)
        assert result.counts("per_dream:characters") == {"t": (5, dreams)}


def test_no_recall_is_not_a_dream_without_characters(run):
    result = stats(run, [["text", "characters"], [STATION, "1FMA"], ["No dream", ""], [SNOW, ""]])
    assert result.counts("per_dream:characters") == {"t": (1, 2)}


def test_a_table_that_looks_merged(run):
    rows = [["id", "characters"], *([n, "1FKA 1MSA"] for n in range(60))]
    assert stats(run, rows, "--input-scheme", "full").row("friends")["value"] == "0.5"
    merged = stats(run, rows)
    assert "--input-scheme full" in merged.err
    assert (merged.row("friends")["value"], merged.row("familiarity")["value"]) == ("", "0.5")
    assert merged.row("identity:M")["value"] == ""


def test_a_group_with_both_schemes_counts_as_merged(run):
    result = stats(run, [["characters", "scheme"], ["1FMA", "full"], ["1FKA", "merged"]])
    assert result.row("family")["value"] == ""
    assert result.counts("identity:K") == {"t": (2, 2)}


def test_evidence_follows_corrections_only_where_that_is_certain():
    before = [("1MKA", "Howard"), ("1MKA", "Jon"), ("1ANI", "a dog")]
    assert match_evidence(["1MHA", "1MKA", "1ANI"], before) == ["Howard", "Jon", "a dog"]
    assert match_evidence(["1ANI", "1MKA", "1MKA"], before) == ["a dog", "Howard", "Jon"]
    assert match_evidence(["1MKA", "1FKA", "1MSA"], before) == ["Howard", "Jon", None]
    assert match_evidence(["1MKA", "1ANI"], before) == [None, "a dog"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_correct_in_libreoffice_and_recount(run, tmp_path):
    def save_through_libreoffice(folder):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        options = ["--headless", "--convert-to", "xlsx", "--outdir", folder]
        subprocess.run(
            ["soffice", profile, *options, "coded.xlsx"], check=True, capture_output=True
        )
        return run("stats", f"{folder}/coded.xlsx", "--format", "csv", "-o", f"{folder}/new.xlsx")

    rows = [["0003", STATION, "1FMA; 1MOA", "ok"], ["=1+1", SNOW, "", "ok"]]
    table = write_csv("d.csv", [["id", "text", "characters", "status"], *rows])
    run("stats", table, "-o", "coded.xlsx")
    untouched = save_through_libreoffice("untouched")
    assert untouched.counts("family") == {"d": (1, 2)}
    assert "no longer agree" not in untouched.err

    book = openpyxl.load_workbook("coded.xlsx")
    book["Dreams"]["D2"] = "1fma, 1MFA"
    book.save("coded.xlsx")
    corrected = save_through_libreoffice("corrected")
    assert corrected.counts("family") == {"d": (2, 2)}
    assert "no longer agree" in corrected.err
    assert [row["id"] for row in read_sheet("corrected/new.xlsx")] == ["0003", "=1+1"]
    assert read_sheet("corrected/new.xlsx", "Characters", 1)[1]["identity"] == "father"
    assert "no longer agree" not in run("stats", "corrected/new.xlsx").err


@pytest.mark.parametrize("header", ["Dream #", "Dream", "Notes"])
def test_without_reports_no_other_column_is_taken_for_them(run, header):
    first = "not sure about this one" if header == "Notes" else "1"
    result = stats(run, [[header, "characters"], [first, "1FMA"], ["2", ""], ["3", "1MSA"]])
    assert result.counts("per_dream:characters") == {"t": (2, 3)}
    assert result.row("per_dream:words")["value"] == ""


def test_codes_spread_over_columns(run):
    rows = [["id", "Character", "Character 2"], ["1", "1FMA", "1ANI"], ["2", "1MSA", ""]]
    assert "further codes in Character 2" in stats(run, rows, code=2).err
    result = stats(run, rows, "--characters-column", "Character,Character 2")
    assert result.counts("per_dream:characters") == {"t": (3, 2)}


@pytest.mark.parametrize("second", [["1", STATION, "1MOA"], ["", "", "1MOA"]])
def test_a_row_for_each_code_is_not_a_dream_each(run, second):
    rows = [["id", "text", "characters"], ["1", STATION, "1FMA"], second]
    assert "a row for each code" in stats(run, rows, code=2).err


def test_missing_values_typed_nones_and_a_labs_own_status(run):
    def counted(*rows, code=0):
        result = stats(run, [["id", "characters", "status"][: len(rows[0])], *rows], code=code)
        return result.err if code else result.counts("per_dream:characters")["t"]

    assert counted(["1", "1FMA"], ["2", "NA"], ["3", ""]) == (1, 2)
    assert counted(["1", "1FMA", ""], ["2", "none", ""], ["3", "", ""]) == (1, 2)
    assert counted(["1", "1FMA", "done"], ["2", "", "done"]) == (1, 2)
    assert "--empty-rows" in counted(["1", "1FMA", "done"], ["2", "", "to do"], code=2)
    assert counted(["1", "1FMA"], ["Total", "1"], ["Mean", "1"]) == (1, 1)


def test_a_column_that_is_empty_throughout_is_not_coded_unless_it_says_none(tmp_path):
    header = ["id", "characters", "emotions", "aggression", "sexuality", "success"]

    def coded(count, *first):
        rows = [
            header,
            [0, "1FMA", *first],
            *([n, "1FMA", "", "", "", ""] for n in range(1, count)),
        ]
        return list(read(write_csv(tmp_path / "t.csv", rows))[0].coding.codes)[1:]

    assert coded(5, "", "", "", "") == header[2:]
    assert coded(20, "", "D 1*", "", "") == ["aggression", "sexuality", "success"]
    assert coded(20, "none", "", "D 5*", "") == ["emotions", "sexuality"]
    assert coded(100, "D AP", "D 1*", "", "-") == ["emotions", "aggression", "success"]


def test_a_part_of_a_table_keeps_its_zeros(tmp_path):
    rows = [[n, "1FMA", "D AP" * (n == 0), "D M" * (n == 0)] for n in range(30)]
    whole = read(
        write_csv(tmp_path / "t.csv", [["id", "characters", "emotions", "activities"], *rows])
    )
    for name in "part.csv", "part.jsonl":
        save_coded_table(tmp_path / name, whole[1:])
        assert [r.coding for r in read(tmp_path / name)] == [r.coding for r in whole[1:]]
