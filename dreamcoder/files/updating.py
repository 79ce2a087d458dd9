"""Writing coded rows into the workbook that they were read from, keeping everything else."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.about import About
from dreamcoder.files.coded.code_columns import holds_codes, record_columns, record_names
from dreamcoder.files.coded.coded_table import table_header, table_rows
from dreamcoder.files.coded.evidence_cell import EVENT_EVIDENCE
from dreamcoder.files.formats.excel_cells import set_cells, take_in
from dreamcoder.files.formats.excel_package import Package
from dreamcoder.files.formats.excel_writer import Sheet, as_workbook
from dreamcoder.files.formats.table import Table, cell_text, is_blank
from dreamcoder.files.layout.columns import CONTRACT, carried_names, named
from dreamcoder.files.layout.names import normal
from dreamcoder.files.layout.tables import EXCEL, RECORD_SHEET, read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import atomically, check_output
from dreamcoder.files.own_sheets import OCCASIONAL, REBUILT, derived_titles, titles_for
from dreamcoder.files.private_columns import LISTED
from dreamcoder.files.writing import CODED_FORMATS, is_workbook
from dreamcoder.messages import listing, quietly
from dreamcoder.records import CHECKED, CodedDream, carried_columns
from dreamcoder.scheme.categories import OPTIONAL
from dreamcoder.scheme.notation import NOT_CODED


class Original:
    """A user's workbook. Make this before its rows are read, so that a later change is noticed."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self._options, self._content = path, options, path.read_bytes()

    def check_replaceable(self) -> None:
        """A sheet of ours is unlocked to be typed on, and what was typed would be lost."""
        book, rebuilt = Package(self._content), {t for title in REBUILT for t in titles_for(title)}
        unlocked = [t for t in derived_titles(self.path) if t in rebuilt and not book.is_locked(t)]
        if unlocked and About.read(self.path).locked is not None:
            raise DreamcoderError(
                f"Rebuilding the unlocked sheets of {self.path} would lose what was typed on them: "
                f"{listing(unlocked)}. Rename them to keep them, or give the output another name."
            )

    def occasional_sheets(self, but: Collection[str]) -> list[str]:
        """Those that it has, which a rebuilt workbook must not keep as they are."""
        ours = set(derived_titles(self.path))
        return [t for t in OCCASIONAL if t not in but and ours.intersection(titles_for(t))]

    def write(self, target: Path, rows: Sequence[CodedDream], sheets: Sequence[Sheet] = ()) -> None:
        """Saves the workbook as `target`, which may be its own name, with the codes of `rows`.

        `rows` are all that were read from it, in order. Only the cells that differ are written.
        Each of `sheets` replaces our earlier sheet of that title, and never a user's.
        """
        self._check_unchanged()
        book = Package(self._content)
        table = read_table(self.path, self._options, promise=holds_codes)
        changes: dict[int, dict[int, object]] = defaultdict(dict)
        for number, place, value in _changes(table, rows, self._options):
            changes[number][place + 1] = value
        if changes:
            labels = {place: str(name) for place, name in changes.get(table.header_row, {}).items()}
            set_cells(book, table.sheet, changes, table.header_row)
            take_in(book, table.sheet, table.header_row, table.rows[-1][0], labels)
        theirs = {title.casefold() for title in book.sheets.keys() - derived_titles(self.path)}

        def placed(sheet: Sheet) -> Sheet:
            titles = [title for title in titles_for(sheet.title) if title.casefold() not in theirs]
            if not titles:
                taken = titles_for(sheet.title)[-1]
                raise DreamcoderError(f"Give your sheet '{taken}' in {self.path} another name.")
            title = max(titles, key=book.sheets.__contains__)
            heading = sheet.heading.replace(RECORD_SHEET, table.sheet, 1)
            return replace(sheet, title=title, heading=heading)

        with atomically(target) as draft:
            if sheets:
                book.take_sheets(Package(as_workbook([*map(placed, sheets)])))
            draft.write_bytes(content := book.content())
            self._check_unchanged()
        if target.samefile(self.path):
            self._content = content

    def _check_unchanged(self) -> None:
        if self.path.read_bytes() != self._content:
            raise DreamcoderError(f"{self.path} was changed during this run. Run it again.")


def check_coded_output(
    path: Path,
    inputs: Sequence[Path],
    others: Sequence[Path],
    whole: ReadOptions | None,
    *,
    force: bool,
) -> Original | None:
    """The user's workbook that the output is to be written into, if there is one.

    `whole` says how the input is read, where the output will have all its rows and columns.
    Only then may it replace the input.
    """
    if not (whole and len(inputs) == 1 and (source := inputs[0]).is_file()):
        check_output(path, CODED_FORMATS, force=force, inputs=[*inputs, *others])
        return None
    check_output(path, CODED_FORMATS, force=force, inputs=others)
    same = path.exists() and path.samefile(source)
    if is_workbook(path) and source.suffix.lower() in EXCEL:
        original = Original(source, whole)
        if same:
            original.check_replaceable()
        return original
    if same and (unread := read_table(source, whole).passed):
        raise DreamcoderError(
            f"Rewriting {path} would lose part of it ({unread[0].rstrip('.')}). "
            "Give the output another name."
        )
    return None


def _changes(
    table: Table, rows: Sequence[CodedDream], options: ReadOptions
) -> Iterator[tuple[int, int, object]]:
    """The row, the column from 0 and the new value of each cell that has to change."""
    places = dict(zip(table.header, table.places, strict=True))
    with quietly():
        record = record_columns(table, options)
    names = {r: n for r, n in record_names(carried_columns(rows)).items() if r not in CONTRACT[:3]}
    header = table_header(rows)
    cells = dict(zip(header, zip(*table_rows(rows, header), strict=True), strict=True))
    numbers, end = [number for number, _ in table.rows], max(table.places)
    coded_now = not all(row.is_as_read for row in rows)
    unused = set(OPTIONAL) - {n for row in rows if (c := row.coding or row.held) for n in c.codes}
    checked = any(row.state == CHECKED for row in rows)
    for role, name in names.items():
        if role in record:
            # Codes that were spread over several columns are gathered in the first.
            own = [record[role]]
            if record[role] not in places:
                given = getattr(options, f"{role}_column").split(",")
                own = [named(table, part.strip(), role) for part in given]
            olds = table.column(record[role])
            for number, row, old, new in zip(numbers, rows, olds, cells[name], strict=True):
                untouched = new == NOT_CODED and is_blank(old) and not coded_now
                if _differs(role, row, old, new) and not untouched:
                    yield from ((number, places[n], new if n == own[0] else None) for n in own)
        elif (coded_now and role not in unused) or (checked and role == "status"):
            for other, renamed in carried_names(list(places)).items():
                if other.casefold() == role != renamed.casefold():
                    yield table.header_row, places[other], renamed
            # Beyond our last column, only the prefix tells an optional category from the user's.
            prefix = "hvdc_" if role in OPTIONAL and EVENT_EVIDENCE in record else ""
            yield table.header_row, (end := end + 1), prefix + name
            yield from (
                (number, end, new) for number, new in zip(numbers, cells[name], strict=True)
            )
    if LISTED in cells:
        if LISTED not in places:
            yield table.header_row, end + 1, LISTED
        olds = table.column(LISTED) if LISTED in places else [None] * len(rows)
        for number, old, new in zip(numbers, olds, cells[LISTED], strict=True):
            if cell_text(old) != cell_text(new):
                yield number, places.get(LISTED, end + 1), new


def _differs(role: str, row: CodedDream, old: object, new: object) -> bool:
    if role in ("confidence", "scheme") and row.is_as_read and not row.stale:
        return False
    if role == "status":
        return normal(cell_text(old)) != normal(cell_text(new))
    return cell_text(old).strip() != cell_text(new).strip()
