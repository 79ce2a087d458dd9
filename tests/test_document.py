"""What goes into a paper: the document, and the same table on a sheet."""

import shutil
import zipfile

import docx
import openpyxl
import pytest

from dreamcoder.coders.store.model_folder import shipped_manifests
from tests.helpers import SAMPLES, read_csv, read_sheet, write_csv

OPTIONS = "--series", "emma", "--where", "year>=2024", "--audit", "audit.csv"


@pytest.fixture
def coded(run):
    """The samples as a model might code them: it finds no husband. All are audited."""
    shutil.copy(SAMPLES / "codes.csv", "audit.csv")
    rows = [row | {"coder": "dreamcoder-lab 0123abcd"} for row in read_csv(SAMPLES / "codes.csv")]
    cells = ([cell.replace("1MHA", "1MKA") for cell in row.values()] for row in rows)
    return write_csv("coded.csv", [list(rows[0]), *cells])


def test_the_document_has_the_runs_figures_and_methods_and_no_report(run, coded):
    result = run("stats", coded, *OPTIONS, "-o", "paper.docx", "--format", "csv")
    document = docx.Document("paper.docx")
    table, *_, agreement = document.tables
    assert [cell.text for cell in agreement.rows[2].cells][:4] == ["Emotions", "24", "100%", "1.00"]
    header, *rows = ([cell.text for cell in row.cells] for row in table.rows)
    family = dict(zip(header, next(row for row in rows if row[0] == "Family"), strict=True))
    row = result.row("family")
    assert row["value"] != row["uncorrected_value"]
    counts = f"({row['numerator']}/{row['denominator']})"
    assert family["Value (count)"] == f"{float(row['value']):.0%} {counts}"
    assert family["Uncorrected"] == f"{float(row['uncorrected_value']):.0%}"
    assert family["Norm"] == "20%"
    assert family["h [95% CI]"].startswith(f"{float(row['female_h']):+.2f} [")
    assert float(family["p"]) == round(float(row["female_p_resampled"]), 3)
    assert len(document.inline_shapes) == 2

    text = " ".join(paragraph.text for paragraph in document.paragraphs)
    for words in (
        "We analysed 24 dream reports",
        "35 of other series",
        "dreamcoder-lab 0123abcd coded 24 reports",
        "sample of 24 reports",
        "100% for emotions",
        "kappa of the codes was",
        "ICC(2,1)",
        "Prediction-powered inference. Science",
        "Small samples",
        "Dreaming, 9, 115-137",
    ):
        assert words in text
    with zipfile.ZipFile("paper.docx") as archive:
        content = archive.read("word/document.xml").decode()
    assert not any(dream["text"][:25] in content for dream in read_csv(coded))

    run("stats", coded, *OPTIONS, "-o", "paper.xlsx")
    sheet = list(openpyxl.load_workbook("paper.xlsx")["Paper table"].values)
    assert [tuple(header), tuple(family.values())] == [sheet[1], sheet[6]]
    assert "other sheets" not in run("stats", "paper.xlsx", "-o", "paper.xlsx", "--force").err


def text_of(path):
    return " ".join(paragraph.text for paragraph in docx.Document(path).paragraphs)


def test_the_methods_count_the_reference_as_analysed(run):
    run("stats", SAMPLES / "codes.csv", "--series", "emma", "--against", "id<5", "-o", "a.docx")
    assert "Of the 59 rows in the data, 35 were left out" in text_of("a.docx")
    options = "--where", "id>=9", "--against", "id<5", "--series", "emma", "-o", "b.docx"
    run("stats", SAMPLES / "codes.csv", *options)
    assert "We analysed 20 dream reports" in text_of("b.docx")
    assert "39 were left out (35 of other series; 4 in none of the groups)" in text_of("b.docx")


@pytest.mark.parametrize("model", shipped_manifests(), ids=lambda model: model.name)
def test_the_methods_give_the_models_own_kind_and_its_f1_in_full_codes(run, model):
    write_csv("t.csv", [["characters", "coder"], ["1FMA", model.coder], ["1MHA", model.coder]])
    run("stats", "t.csv", "-o", "paper.docx")
    text = text_of("paper.docx")
    assert ("Cortal" in text) == ("14717-14728" in text) == (model.kind == "seq2seq")
    f1 = model.full_scores.get("characters")
    assert f"F1 is {f1:.0f} for characters (full codes)" in text if f1 else "F1" not in text


def test_a_document_claims_nothing_that_was_not_done(run):
    name = "a <b> & \x1b\uffff"
    write_csv("t.csv", [["series", "characters"], [name, "1FMA"], [name, "1ANI"]])
    run("stats", "t.csv", "--norms", "none", "-o", "paper.docx")
    document = docx.Document("paper.docx")
    text = " ".join(paragraph.text for paragraph in document.paragraphs)
    assert "a <b> & \\x1b (2 dreams)" in text
    assert "Negative emotions: not coded" in text
    assert not [w for w in ("Angelopoulos", "Cohen", "Holm", "automatic", "h-profile") if w in text]


def test_a_cast_list_changes_a_coded_table_but_not_its_checked_rows(run):
    header = ["series", "id", "characters", "emotions", "evidence", "status", "coder"]
    cells = "1MKA", "1MKA AN", "1MKA: Howard; 1MKA AN: angry"
    rows = [
        ["e", n, *cells, status, "dreamcoder-lab 0123abcd"]
        for n, status in enumerate(["ok", "checked"])
    ]
    write_csv("t.csv", [header, *rows])
    write_csv("cast.csv", [["name", "code"], ["Howard", "1MHA"]])
    result = run("stats", "t.csv", "--cast", "cast.csv", "-o", "new.xlsx", "--format", "csv")
    assert result.counts("family") == {"e": (1, 2)}
    saved = [(row["characters"], row["emotions"]) for row in read_sheet("new.xlsx")]
    assert saved == [("1MHA", "1MHA AN"), ("1MKA", "1MKA AN")]
    assert run("stats", "new.xlsx", "--format", "csv").out == result.out
