"""Edits that are saved beside a table until they are written into it, which can take seconds.

The file has a line for each save. It is part of the table: whatever reads that applies it.
"""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.evidence_cell import label
from dreamcoder.files.output import atomically
from dreamcoder.files.private_columns import LISTED
from dreamcoder.messages import log, plural
from dreamcoder.records import CodedBy, CodedDream, Coding, Status
from dreamcoder.scheme.categories import CATEGORIES


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def row_keys(rows: Sequence[CodedDream]) -> list[str]:
    """A name for each row that holds when the table is sorted. Its report is mostly enough."""
    counts, seen, keys = Counter(row.dream.text for row in rows), Counter[object](), []
    for dream in (row.dream for row in rows):
        seen[name := (dream.text, dream.series, dream.id)] += 1
        keys.append(digest(dream.text) if counts[dream.text] == 1 else digest(name, seen[name]))
    return keys


def content_of(row: CodedDream) -> str:
    """Changes with a row's codes, their words and its state, but not with saving and reading it."""
    codes = coding.codes if (coding := row.coding or row.held) else {}
    said = [
        (label(CATEGORIES[name], code), (code.own_evidence or "").split())
        for name, own in codes.items()
        for code in own
    ]
    return digest(sorted(said), row.state.value)


@dataclass(frozen=True)
class Edit:
    """All that a row's record became. `before` and `after` are as `content_of` gives them."""

    key: str
    series: str
    id: str
    before: str
    after: str
    coding: Coding | None
    held: Coding | None
    status: Status
    coded_by: CodedBy
    listed: str | None

    @classmethod
    def of(cls, key: str, old: CodedDream, new: CodedDream) -> "Edit":
        listed = new.dream.columns.get(LISTED)
        return cls(
            *(key, new.dream.series, new.dream.id, content_of(old), content_of(new)),
            *(new.coding, new.held, new.status, new.coded_by, str(listed) if listed else None),
        )

    def applied(self, row: CodedDream) -> CodedDream:
        dream = row.dream
        if self.listed or LISTED in dream.columns:
            dream = replace(dream, columns={**dream.columns, LISTED: self.listed})
        record = self.coding, self.status, self.coded_by
        return CodedDream(dream, *record, row.typed, held=self.held, revised=True)


class SavedEdits:
    def __init__(self, table: Path) -> None:
        self._table = table.resolve()
        self.path = self._table.with_name(f"{self._table.name}.edits")

    def read(self) -> list[Edit]:
        """A last line that was cut short was never shown as saved."""
        try:
            lines = self.path.read_bytes().split(b"\n")[:-1]
            return [edit for line in lines for edit in msgspec.json.decode(line, type=list[Edit])]
        except FileNotFoundError:
            return []
        except msgspec.DecodeError as error:
            raise DreamcoderError(
                f"{self.path} should hold edits from `dreamcoder review`, but is damaged. "
                "Move it away to go on without them."
            ) from error

    def add(self, edits: Sequence[Edit]) -> None:
        """Returns once they are on the disk, all or none."""
        try:
            if not self.path.exists():  # As private as the table.
                self.path.touch(self._table.stat().st_mode & 0o666 | 0o600)
            with self.path.open("ab", buffering=0) as file:
                size, line = file.tell(), msgspec.json.encode(edits) + b"\n"
                try:
                    while line:
                        line = line[file.write(line) :]
                    os.fsync(file.fileno())
                except OSError:
                    file.truncate(size)
                    raise
        except OSError as error:
            raise DreamcoderError(
                f"That change is not saved ({error.strerror}). Free some space, or reconnect the "
                "drive, and make it again."
            ) from error

    def keep_only(self, edits: Sequence[Edit]) -> None:
        if edits:
            with atomically(self.path) as draft:
                draft.write_bytes(msgspec.json.encode(edits) + b"\n")
        else:
            self.path.unlink(missing_ok=True)


def merge_edits(
    rows: Sequence[CodedDream], edits: Sequence[Edit]
) -> tuple[list[CodedDream], dict[str, Edit]]:
    """The rows with their edits, and the last edit of each row that was also changed elsewhere."""
    merged, clashes = list(rows), {}
    places = {key: index for index, key in enumerate(row_keys(rows) if edits else ())}
    known = {(edit.key, content) for edit in edits for content in (edit.before, edit.after)}
    for key, edit in {edit.key: edit for edit in edits}.items():
        if key in places and (key, content_of(rows[places[key]])) in known:
            merged[places[key]] = edit.applied(rows[places[key]])
        else:
            clashes[key] = edit
    return merged, clashes


def with_saved_edits(path: Path, rows: list[CodedDream], edits: list[Edit]) -> list[CodedDream]:
    """`edits` must be read before the table, since they may be moved into it at any moment."""
    merged, clashes = merge_edits(rows, edits)
    if clashes:
        raise DreamcoderError(
            f"{path} has {plural(len(clashes), 'row')} that were changed both in the review page "
            "and elsewhere. Open it with `dreamcoder review`, and choose which codes to keep."
        )
    if edits:
        log.info(f"{path}: read with the edits that `dreamcoder review` has saved beside it.")
    return merged
