"""A Word document as plain text, with its headings and numbers marked as Markdown marks them."""

import io
from collections import Counter
from pathlib import Path
from typing import Any

from dreamcoder.files.formats.delimited import write_csv
from dreamcoder.files.formats.source import unpacking

# Tracked insertions count. A text box is stored twice, the second time as a fallback.
_PIECES = (
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
    "/*[self::w:t or self::w:tab or self::w:br or self::w:cr or self::w:noBreakHyphen]"
)


def read_docx(path: Path) -> str:
    """Where a table holds most of the words, the text is that table as CSV."""
    import docx

    with unpacking(path, "Word", ".docx"):
        return _text(docx.Document(str(path)))


def _words(paragraph: Any) -> str:
    return "".join(str(piece) or "\n" for piece in paragraph.xpath(_PIECES)).strip()


def _text(document: Any) -> str:
    from docx.text.paragraph import Paragraph

    body = document.element.body
    paragraphs = body.xpath(".//w:p[not(ancestor::w:p)]")
    outside = [text for p in body.xpath(".//w:p[not(ancestor::w:tbl)]") if (text := _words(p))]
    rows = [
        ["\n".join(map(_words, cell.p_lst)).strip() for cell in row.tc_lst]
        for row in body.xpath("./w:tbl/w:tr")
    ]
    cards = len({row[0] for row in rows if row}) <= len(rows) / 2  # A small table for each entry.
    if not cards and len(rows[0]) > 1 and len(str(rows)) > len(str(outside)):
        stream = io.StringIO()
        write_csv(stream, ["sep=,"], [*([line] for line in outside), *rows])
        return stream.getvalue()
    lines, counts = [], Counter[str]()
    for paragraph in paragraphs:
        text, style = _words(paragraph), Paragraph(paragraph, document).style
        name = (style and style.name) or ""
        listed = paragraph.xpath("./w:pPr/w:numPr/w:numId[@w:val!='0']/@w:val")
        bold = not paragraph.xpath(".//w:r[w:t and not(w:rPr/w:b)]") and len(text) < 80
        if text and "Bullet" not in name and (listed or name.startswith("List Number")):
            counts[str(listed)] += 1
            text = f"{counts[str(listed)]}. {text}"
        elif text and name.startswith("Heading"):
            text = f"{'#' * int(name[-1] if name[-1].isdecimal() else 1)} {text}"
        elif text and bold:
            text = f"**{text}**"
        lines.append(text)
    # Where no paragraph is left empty, the break between two is all that parts them.
    text = "\n".join(lines).strip()
    return text if "\n\n" in text else "\n\n".join(lines)
