"""The Word document for a paper: methods, tables and figures. It holds no dream report."""

import datetime as dt
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from matplotlib.figure import Figure

from dreamcoder.evaluation.agreement import Agreement
from dreamcoder.files.output import atomically
from dreamcoder.reports import plots, question_plots
from dreamcoder.reports.further_tables import agreement_table, frequent_table
from dreamcoder.reports.methods import methods, references
from dreamcoder.reports.publication import MOST_GROUPS, PaperTable, paper_tables
from dreamcoder.study.frequent import frequent_characters
from dreamcoder.study.study import Study
from dreamcoder.text.letters import printable

_FONT = "Times New Roman"
#: In centimetres: A4, and the room that the margins leave.
_PAGE, _MARGIN, _WIDTH = (21, 29.7), 2, 17
#: A character's width over its size, with room for a wider font to stand in for ours.
_CHARACTER = 0.56
#: A cell of more characters takes two lines.
_LONGEST = 24


def write_document(
    path: Path, study: Study, agreement: Mapping[str, Agreement], *, cast: bool, limit: float | None
) -> None:
    """`agreement` is the audit's with the table, and `limit` the figures' largest h."""
    study.refuse_over(MOST_GROUPS, "A document can hold")
    document = _blank()
    if study.cautions:
        document.add_heading("For the authors, before submitting", 1)
        for caution in study.cautions:
            document.add_paragraph(_plain(caution), "List Bullet")
    document.add_heading("Method", 1)
    paragraphs = methods(study, cast, agreement)
    for paragraph in paragraphs:
        document.add_paragraph(_plain(paragraph))
    document.add_heading("References", 1)
    for work in references(paragraphs):
        look = document.add_paragraph(work).paragraph_format
        look.left_indent, look.first_line_indent = Cm(1), Cm(-1)
    tables = list(paper_tables(study))
    figures = list(_figures(study, limit))
    for summary in () if study.focus else study.sides:
        if found := frequent_characters(study.corpus, summary.group):
            tables.append(frequent_table(study, summary, found))
            title = f"The most frequent characters: {summary.group.title}"
            figures.append((title, question_plots.characters(found)))
    if agreement:
        tables.append(agreement_table(agreement))
    for number, table in enumerate(tables, 1):
        _caption(document, f"Table {number}", table.title)
        _add_table(document, table)
    for number, (title, figure) in enumerate(figures, 1):
        _caption(document, f"Figure {number}", title)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=plots.DPI)
        document.add_picture(picture, width=Cm(_WIDTH))
    with atomically(path) as draft:
        document.save(str(draft))


def _figures(study: Study, limit: float | None) -> Iterator[tuple[str, Figure]]:
    asked = study.focus or (study.words and len(study.summaries) > 1)
    if asked and question_plots.has_values(study):
        title = (
            f"Dealings with {study.focus.title}" if study.focus else f"Dreams with {study.words}"
        )
        yield title, question_plots.values(study)
    for summary in study.subjects:
        if plots.has_profile(study, [summary]):
            yield f"The h-profile: {summary.group.title}", plots.profile(study, [summary], limit)
        if question_plots.has_trends(study, [summary]):
            title = f"Change over time: {summary.group.title}"
            yield title, question_plots.trends(study, [summary])


def _plain(text: str) -> str:
    """Word's files can't hold control characters or these two non-characters."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")


def _blank() -> Any:
    document = docx.Document()
    about = document.core_properties
    about.author = about.last_modified_by = "dreamcoder"
    about.comments, about.created = "", dt.datetime.now(dt.UTC)
    about.modified = about.created
    page = document.sections[0]
    page.page_width, page.page_height = map(Cm, _PAGE)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(_MARGIN)
    for name, size in ("Normal", 11), ("Heading 1", 12):
        style: Any = document.styles[name]
        # A heading's font comes from the theme unless its own list of fonts is emptied first.
        style.element.get_or_add_rPr().get_or_add_rFonts().attrib.clear()
        style.font.name, style.font.size, style.font.color.rgb = _FONT, Pt(size), RGBColor(0, 0, 0)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(6), 1
    return document


def _caption(document: Any, label: str, title: str) -> None:
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.page_break_before = paragraph.paragraph_format.keep_with_next = True
    paragraph.add_run(f"{label}\n").bold = True
    paragraph.add_run(_plain(title)).italic = True


def _element(parent: Any, tag: str, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{key}"): text for key, text in attributes.items()})
    parent.append(element)
    return element


def _add_table(document: Any, table: PaperTable) -> None:
    """In APA's style: rules above and below the header and under the last row, and no others."""
    body = [row for rows in table.sections.values() for row in rows]
    # The header's characters are bold, and so wider.
    lengths = [
        min(max(1.2 * len(name), *map(len, cells), 0), _LONGEST) + 1.5
        for name, *cells in zip(table.header, *body, strict=True)
    ]
    size = Pt(min(int(2 * Cm(_WIDTH).pt / sum(lengths) / _CHARACTER) / 2, 10))
    grid = document.add_table(0, len(table.header))
    grid.autofit = False
    properties = grid._tbl.tblPr
    margins = _element(properties, "tblCellMar")
    properties.insert_element_before(margins, "w:tblLook")
    for side in "left", "right":
        _element(margins, side, w="20", type="dxa")
    for column, length in zip(grid.columns, lengths, strict=True):
        column.width = Cm(_WIDTH * length / sum(lengths))

    def add_row(texts: Sequence[str], marks: str = "", *, bold: bool = False) -> Any:
        row = grid.add_row()
        _element(row._tr.get_or_add_trPr(), "cantSplit")
        cells = row.cells if len(texts) > 1 else [row.cells[0].merge(row.cells[-1])]
        for index, (cell, text) in enumerate(zip(cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if index else WD_ALIGN_PARAGRAPH.LEFT
            look = paragraph.paragraph_format
            look.space_before, look.space_after = Pt(3 if bold else 0.5), Pt(1 if bold else 0.5)
            look.keep_with_next = bold
            run = paragraph.add_run(_plain(text) or "\xa0")  # An empty cell would be taller.
            run.font.size, run.bold = size, bold
            if not index and marks:
                font = paragraph.add_run(f" {marks}").font
                font.size, font.superscript = size, True
        return row

    def rule(row: Any, *sides: str) -> None:
        for cell in row._tr.tc_lst:
            borders = _element(cell.get_or_add_tcPr(), "tcBorders")
            for side in sides:
                _element(borders, side, val="single", sz="6", color="000000")

    last = add_row(table.header, bold=True)
    _element(last._tr.get_or_add_trPr(), "tblHeader")
    rule(last, "top", "bottom")
    for section, rows in table.sections.items():
        if section:
            add_row([section], bold=True)
        for row in rows:
            last = add_row(row, table.marks.get((section, row[0]), ""))
    if body:
        rule(last, "bottom")
    for note in table.notes:
        paragraph = document.add_paragraph()
        paragraph.paragraph_format.space_before, paragraph.paragraph_format.space_after = Pt(2), 0
        paragraph.add_run(_plain(note)).font.size = Pt(8)
