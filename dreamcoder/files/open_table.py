"""A coded table that is open for editing. No edit is lost, and none overwrites another's."""

import threading
from collections.abc import Mapping
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.coded.code_columns import holds_codes
from dreamcoder.files.coded.coded_rows import table_coded
from dreamcoder.files.formats.source import stem_of
from dreamcoder.files.layout.tables import read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import atomically, check_output
from dreamcoder.files.saved_edits import Edit, SavedEdits, merge_edits, row_keys
from dreamcoder.files.updating import Original
from dreamcoder.files.writing import CODED_FORMATS, is_workbook, save_coded_table
from dreamcoder.records import CodedDream


class OpenTable:
    """`rows` has every edit, under the rows' keys. `clashes` are edits that wait for a choice.

    One thread may `write` while others, holding `lock`, read and `change` the rows. `revision`
    counts the changes, and `readings` how often the file was read.
    """

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self._options, self.lock = path, options, threading.RLock()
        self.rows: dict[str, CodedDream] = {}
        self.clashes: dict[str, Edit] = {}
        self.revision = self.readings = 0
        self._saved, self._read_at = SavedEdits(path), (0, 0, 0)
        self._original: Original | None = None
        self._edits = self._saved.read()
        self._read()
        self._saved.keep_only(self._edits)  # Without a line that a crash cut short.

    @property
    def unwritten(self) -> int:
        """How many rows have edits that are saved, but not in the table itself yet."""
        return len({edit.key for edit in self._edits} - self.clashes.keys())

    def change(self, rows: Mapping[str, CodedDream]) -> None:
        """Returns once the new rows are safe on the disk."""
        edits = [Edit.of(key, self.rows[key], row) for key, row in rows.items()]
        self._saved.add(edits)
        self._edits += edits
        self.rows |= {edit.key: edit.applied(self.rows[edit.key]) for edit in edits}
        self.revision += 1

    def forget(self, key: str) -> None:
        """Drops the edits of a row that has a clash."""
        del self.clashes[key]
        self._keep([edit for edit in self._edits if edit.key != key])
        self.revision += 1

    def take_over(self, clash: str, key: str) -> None:
        """Gives the row `key` the codes of a clashing edit."""
        edit = Edit.of(key, self.rows[key], self.clashes[clash].applied(self.rows[key]))
        self._keep([*(other for other in self._edits if other.key != clash), edit])
        self.rows[key] = edit.applied(self.rows[key])
        del self.clashes[clash]
        self.revision += 1

    def refresh(self) -> None:
        """Takes in what another program has saved."""
        if self._stamp() != self._read_at:
            self._read()

    def write(self) -> None:
        """Moves the saved edits into the table."""
        self.refresh()
        with self.lock:
            rows = list(self.rows.values())
            written = {id(edit): edit for edit in self._edits if edit.key not in self.clashes}
        if not written:
            return
        check_output(self.path, CODED_FORMATS, force=True)
        if self._original:
            self._original.write(self.path, rows)
        else:
            with atomically(self.path) as draft:
                save_coded_table(draft, rows)
                if self._stamp() != self._read_at:
                    raise DreamcoderError(f"{self.path} was changed while it was being saved.")
            self._options = ReadOptions(dreamer_age=self._options.dreamer_age)  # It is ours now.
        self._read_at = self._stamp()
        with self.lock:
            self._keep([edit for edit in self._edits if id(edit) not in written])

    def _keep(self, edits: list[Edit]) -> None:
        self._saved.keep_only(edits)
        self._edits = edits

    def _stamp(self) -> tuple[int, int, int]:
        try:
            found = self.path.stat()
        except OSError as error:
            raise DreamcoderError(
                f"Can't find {self.path}. Put it back under that name."
            ) from error
        return found.st_mtime_ns, found.st_size, found.st_ino

    def _read(self) -> None:
        path, stamp = self.path, self._stamp()
        original = Original(path, self._options) if is_workbook(path) else None
        table = read_table(path, self._options, holds_codes)
        if table.passed and not original:
            raise DreamcoderError(
                f"Saving {path} would lose part of it ({table.passed[0].rstrip('.')}). "
                "Save it as an .xlsx workbook, and review that."
            )
        rows = table_coded(table, stem_of(path), self._options, need_text=True)
        for (number, _), row in zip(table.rows, rows, strict=True):
            limits.check_report(f"{table.name}, row {number}", row.dream.text)
        keys = row_keys(rows)
        with self.lock:
            rows, self.clashes = merge_edits(rows, self._edits)
            self.rows = dict(zip(keys, rows, strict=True))
            self._original, self._read_at = original, stamp
            self.revision, self.readings = self.revision + 1, self.readings + 1
