"""Changing cells and sheets of an .xlsx file, and leaving its other parts as they are.

A workbook is a zip archive of XML parts. Loading and saving it with openpyxl would drop the
results of its formulas, its threaded comments and its shapes, and redraw its charts.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ID = f"{{{_RELATIONS}}}id"
_TYPES = "[Content_Types].xml"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_PARSER = etree.XMLParser(resolve_entities=False)
#: The children of a workbook and of its styles, in the order that Excel insists on.
_BOOK = "sheets", "functionGroups", "externalReferences", "definedNames", "calcPr"
_STYLES = "numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs"
_BUILT_IN_FORMATS = 163
_STYLE_INDEX = rb'(<c r="\w+" s="|<cfRule [^>]*dxfId=")(\d+)'


def child(parent: Any, name: str, order: tuple[str, ...]) -> Any:
    """The child of that name. A missing one is put after those that `order` has before it."""
    if (found := parent.find(MAIN + name)) is None:
        before = [MAIN + earlier for earlier in order[: order.index(name)]]
        index = max((i + 1 for i, other in enumerate(parent) if other.tag in before), default=0)
        parent.insert(index, found := parent.makeelement(MAIN + name))
    return found


def _relations_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Package:
    """`sheets` has the name of each sheet's part under its title."""

    def __init__(self, content: bytes) -> None:
        with ZipFile(io.BytesIO(content)) as archive:
            self._parts = {name: archive.read(name) for name in archive.namelist()}
        self._trees: dict[str, Any] = {}
        self._book = next(self.related("", "officeDocument"))[1]
        parts = {link.get("Id"): part for link, part in self.related(self._book, "")}
        listed = self.tree(self._book).find(MAIN + "sheets")
        self.sheets: dict[str, str] = {s.get("name"): parts.get(s.get(_ID), "") for s in listed}

    def tree(self, part: str) -> Any:
        """A part's XML. What is changed in it is saved."""
        if part not in self._trees:
            self._trees[part] = etree.fromstring(self._parts[part], _PARSER)
        return self._trees[part]

    def related(self, part: str, kind: str) -> Iterator[tuple[Any, str]]:
        """Each link of that kind from a part, with the part that it leads to."""
        links = _relations_of(part)
        for link in list(self.tree(links)) if links in self._parts else ():
            if link.get("Type", "").endswith(kind):
                target = posixpath.join("/", posixpath.dirname(part), link.get("Target"))
                yield link, posixpath.normpath(target).lstrip("/")

    def is_locked(self, title: str) -> bool:
        protection = rb"<(?:\w+:)?sheetProtection [^>]*\bsheet=.(?:1|true)"
        return bool(re.search(protection, self._parts[self.sheets[title]]))

    def add_style(self, group: str, style: Any) -> str:
        """The index of a font, a fill or the like among those of its group."""
        known = child(self._styles(), group, _STYLES)
        looks = [[(e.tag, sorted(e.items())) for e in s.iter("{*}*")] for s in (*known, style)]
        if (index := looks.index(looks[-1])) == len(known):
            known.append(deepcopy(style))
            known.set("count", str(len(known)))
        return str(index)

    def take_sheets(self, other: "Package") -> None:
        """Each sheet of `other` replaces the one with its title, or is added as the last."""
        styles = other._styles()
        looks = [self._take_look(look, styles) for look in styles.find(MAIN + "cellXfs")]
        marks = [self.add_style("dxfs", mark) for mark in styles.iter(MAIN + "dxf")]

        def renumbered(match: re.Match[bytes]) -> bytes:
            return match[1] + (marks if b"dxf" in match[1] else looks)[int(match[2])].encode()

        for title, source in other.sheets.items():
            xml = re.sub(_STYLE_INDEX, renumbered, other._parts.pop(source))
            part = self.sheets.get(title) or self._add_sheet(title)
            if _relations_of(part) in self._parts:  # A user's charts and comments on it stay.
                old = etree.fromstring(self._parts[part], _PARSER)
                drawn = map(etree.tostring, old.iter(MAIN + "drawing", MAIN + "legacyDrawing"))
                xml = xml.replace(b"</worksheet>", b"".join(drawn) + b"</worksheet>")
            self._parts[part] = xml
            if filtered := re.search(rb'<autoFilter ref="([\w:]+)"', xml):
                self.name_filter(title, filtered[1].decode())

    def name_filter(self, title: str, area: str) -> None:
        """Excel keeps the area of a sheet's filter a second time, as a hidden name."""
        names = child(self.tree(self._book), "definedNames", _BOOK)
        key = {"name": "_xlnm._FilterDatabase", "localSheetId": str([*self.sheets].index(title))}
        same = [name for name in names if all(name.get(k) == v for k, v in key.items())]
        name = same[0] if same else etree.SubElement(names, MAIN + "definedName", key, hidden="1")
        quoted, fixed = title.replace("'", "''"), re.sub(r"(\d+|[A-Z]+)", r"$\1", area)
        name.text = f"'{quoted}'!{fixed}"

    def content(self) -> bytes:
        """The workbook as an .xlsx file, whose formulas are worked out anew when it is opened."""
        child(self.tree(self._book), "calcPr", _BOOK).set("fullCalcOnLoad", "1")
        self._drop("calcChain")
        self._drop("vbaProject")  # An .xlsm file's macros, which an .xlsx file may not have.
        self._declare(self._book, _TYPE.format("sheet.main"))
        self._forget_unused_text()
        with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name, part in self._parts.items():
                if name in self._trees:
                    part = etree.tostring(self._trees[name], encoding="UTF-8", standalone=True)
                archive.writestr(name, part)
        return content.getvalue()

    def _styles(self) -> Any:
        return self.tree(next(self.related(self._book, "/styles"))[1])

    def _take_look(self, look: Any, styles: Any) -> str:
        look = deepcopy(look)
        for kind in "font", "fill", "border":
            style = styles.find(f"{MAIN}{kind}s")[int(look.get(f"{kind}Id"))]
            look.set(f"{kind}Id", self.add_style(f"{kind}s", style))
        for wanted in styles.iterfind(f"*/{MAIN}numFmt[@numFmtId='{look.get('numFmtId')}']"):
            own, known = deepcopy(wanted), child(self._styles(), "numFmts", _STYLES)
            ids = {other.get("formatCode"): other.get("numFmtId") for other in reversed(known)}
            taken = (int(f.get("numFmtId")) for f in self._styles().iter(MAIN + "numFmt"))
            free = str(max([_BUILT_IN_FORMATS, *taken]) + 1)
            own.set("numFmtId", ids.get(own.get("formatCode"), free))
            self.add_style("numFmts", own)
            look.set("numFmtId", own.get("numFmtId"))
        return self.add_style("cellXfs", look)

    def _add_sheet(self, title: str) -> str:
        listed = self.tree(self._book).find(MAIN + "sheets")
        links = self.tree(_relations_of(self._book))
        number = max(int(sheet.get("sheetId")) for sheet in listed) + 1
        while (part := f"xl/worksheets/derived{number}.xml") in self._parts:
            number += 1
        link = {"Id": f"derived{number}", "Type": f"{_RELATIONS}/worksheet", "Target": f"/{part}"}
        etree.SubElement(links, links[0].tag, link)
        sheet = {"name": title, "sheetId": str(number), _ID: link["Id"]}
        etree.SubElement(listed, MAIN + "sheet", sheet, {"r": _RELATIONS})
        self._declare(part, _TYPE.format("worksheet"))
        self.sheets[title] = part
        return part

    def _declare(self, part: str, kind: str | None) -> None:
        types = self.tree(_TYPES)
        for old in [entry for entry in types if entry.get("PartName") == f"/{part}"]:
            types.remove(old)
        if kind:
            tag = types.tag.replace("}Types", "}Override")
            etree.SubElement(types, tag, PartName=f"/{part}", ContentType=kind)

    def _drop(self, kind: str) -> None:
        for link, part in self.related(self._book, kind):
            link.getparent().remove(link)
            self._parts.pop(part, None)
            self._declare(part, None)

    def _forget_unused_text(self) -> None:
        """Excel keeps all text in one list, where that of a replaced cell would live on."""
        for _, strings in self.related(self._book, "/sharedStrings"):
            used = {int(index) for part in self.sheets.values() for index in self._text_in(part)}
            for index, string in enumerate(self.tree(strings).iterfind(MAIN + "si")):
                if index not in used:
                    string[:] = [string.makeelement(MAIN + "t")]

    def _text_in(self, part: str) -> Iterator[str]:
        """The index in that list of each cell's text."""
        path = f"{MAIN}c[@t='s']/{MAIN}v"
        if part in self._trees:
            yield from (v.text for v in self._trees[part].iterfind(f"*/*/{path}") if v.text)
        elif re.search(rb"""["']s["']""", xml := self._parts.get(part, b"")):
            rows = etree.iterparse(io.BytesIO(xml), tag=MAIN + "row", resolve_entities=False)
            for _, row in rows:
                yield from (v.text for v in row.iterfind(path) if v.text)
                row.clear()
