"""Checking and coding a table's reports, one change at a time."""

import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from dreamcoder.api.review_options import ReviewOptions
from dreamcoder.api.review_rows import Action, Person, after
from dreamcoder.cast.applying import apply_cast, dreamer_of
from dreamcoder.cast.cast_list import write_entry
from dreamcoder.cast.mentions import name_in
from dreamcoder.cast.who_is_who import WhoIsWho
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.about import About
from dreamcoder.files.blinding import is_blind
from dreamcoder.files.formats.source import opening
from dreamcoder.files.open_table import OpenTable
from dreamcoder.files.reading import check_options
from dreamcoder.files.saved_edits import digest
from dreamcoder.files.writing import CODED_FORMATS
from dreamcoder.messages import log, plural, quietly
from dreamcoder.records import SKIPPED, CodedDream, Coding
from dreamcoder.scheme.categories import CATEGORIES

_TICK = 0.25
#: The seconds without an edit before the table is written, and that times how long it took last.
_PAUSE, _PAUSE_FACTOR = 1.0, 4


class Outdated(DreamcoderError):
    """The row is no longer as the person saw it."""


@dataclass(frozen=True)
class _Step:
    """The rows as they were before a change, and their versions after it. Likewise a cast list."""

    rows: Mapping[str, CodedDream]
    versions: Mapping[str, str]
    cast: tuple[bytes | None, bytes | None] | None = None


def version_of(row: CodedDream) -> str:
    return digest(row.coding, row.held, row.status)


class Review:
    """`problem` says why the table can't be read or written for now. Hold `table.lock` to use it.

    A table is `blind` where people code it from nothing, so they must see nothing but reports.
    """

    def __init__(self, path: Path, options: ReviewOptions) -> None:
        self.table = OpenTable(path, options.reading)
        self.problem = ""
        rows = list(self.table.rows.values())
        self.blind = not any(row.began_with_a_model for row in rows) and any(
            is_blind(row.dream) or (row.coding is None and row.state != SKIPPED) for row in rows
        )
        self._cast, self._steps, self._changed_at = options.cast, list[_Step](), 0.0
        self._stated: dict[str, tuple[CodedDream, Coding]] = {}
        self._find_stated()

    @property
    def cast(self) -> Path:
        path = self.table.path
        self._cast = self._cast or path.with_name(
            Path(About.read(path).cast_list or "cast.csv").name
        )
        return self._cast

    @property
    def last_person(self) -> Person:
        """Whoever coded most rows so far. After a model it is nobody, with its categories."""
        people = Counter(
            Person("" if row.began_with_a_model else row.coder, tuple(coding.codes))
            for row in self.table.rows.values()
            if (coding := row.coding or row.held)
        )
        columns = next(iter(self.table.rows.values())).typed or {}
        blank = Person("", tuple(name for name in CATEGORIES if name in columns))
        return max(people, key=people.__getitem__, default=blank)

    def row(self, key: str) -> CodedDream:
        """A model's row is shown as `stats` counts it: with what the series says of its names."""
        if key not in self.table.rows:
            raise Outdated("That report was changed or removed in another program.")
        row = self.table.rows[key]
        source, coding = self._stated.get(key, (None, None))
        return replace(row, coding=coding) if source is row else row

    def search(self, words: str) -> list[str]:
        def holds(row: CodedDream) -> bool:
            coding = row.coding or row.held
            named = () if self.blind else (row.dream.series, row.dream.id)
            if words in row.dream.text.casefold() or words in map(str.casefold, named):
                return True
            return bool(coding and any(code.symbol == symbol for code in coding.items))

        words, symbol = words.casefold(), words.upper()
        return [key for key, row in self.table.rows.items() if holds(row)]

    def act(self, key: str, version: str, action: Action, person: Person) -> int:
        """Saves the change, and gives the number by which to undo it."""
        return self._save({key: after(self._seen(key, version), action, person)})

    def settle(self, key: str, version: str, index: int) -> tuple[int, int]:
        """Gives a character's code to its name in the whole series, and in the cast list.

        Returns the number by which to undo that, and how many reports' codes it changed.
        """
        row = self._seen(key, version)
        cast = dict(enumerate(row.coding.characters if row.coding and not self.blind else ()))
        if index not in cast or not (name := name_in(cast[index].own_evidence or "")):
            raise DreamcoderError("That character has no name to settle.")
        series, who = dreamer_of(row) or row.dream.series, cast[index].character
        # What befalls someone in one dream is not so in all of them.
        symbol = replace(who, status="1").symbol if who.is_metamorphosis else who.symbol
        own = {k: r for k, r in self.table.rows.items() if k not in self.table.clashes}
        earlier = _content(self.cast)
        with quietly():
            write_entry(self.cast, series, name, symbol)
            recast = apply_cast(list(own.values()), {(series, name): symbol})
        changed = {
            k: new for (k, old), new in zip(own.items(), recast, strict=True) if new is not old
        }
        recoded = sum(_symbols(new) != _symbols(own[k]) for k, new in changed.items())
        step = self._save(changed, (earlier, _content(self.cast)))
        self._find_stated()
        return step, recoded

    def undo(self, number: int) -> int:
        """Takes a change back. Undoing the number that this gives makes the change again."""
        if not 0 <= number < len(self._steps):
            raise DreamcoderError("There is nothing to undo.")
        step = self._steps[number]
        for key, version in step.versions.items():
            self._seen(key, version)
        if step.cast:
            earlier, later = step.cast
            if _content(self.cast) != later:
                raise Outdated("The cast list was changed since, so that is not undone.")
            self.cast.unlink() if earlier is None else self.cast.write_bytes(earlier)
        return self._save(step.rows, step.cast and (step.cast[1], step.cast[0]))

    def row_of_clash(self, clash: str) -> str | None:
        """The row that an edit was for, even if its report has been reworded."""
        edit, rows = self.table.clashes[clash], self.table.rows
        same = [
            k for k, r in rows.items() if (r.dream.series, r.dream.id) == (edit.series, edit.id)
        ]
        return clash if clash in rows else same[0] if len(same) == 1 else None

    def resolve(self, clash: str, *, keep_mine: bool) -> None:
        if clash not in self.table.clashes:
            raise Outdated("That was settled already.")
        if keep_mine and (key := self.row_of_clash(clash)):
            self.table.take_over(clash, key)
        else:
            self.table.forget(clash)

    def keep_written(self, stop: threading.Event) -> None:
        """Writes the table in each pause, and takes in what other programs save, until `stop`."""
        pause, tried_at = _PAUSE + len(self.table.rows) / 1000, 0.0
        while not stop.wait(_TICK):
            if self.problem and time.monotonic() - tried_at < pause:
                continue
            tried_at = time.monotonic()
            writing = self.table.unwritten and tried_at - self._changed_at > pause
            self.synchronise(write=bool(writing or self.problem))
            if writing:
                pause = max(_PAUSE, _PAUSE_FACTOR * (time.monotonic() - tried_at))

    def synchronise(self, *, write: bool) -> None:
        readings = self.table.readings
        try:
            with quietly():
                self.table.write() if write else self.table.refresh()
            self.problem = ""
        except (DreamcoderError, OSError) as error:
            self.problem = str(error)
        if self.table.readings != readings:
            with self.table.lock:
                self._find_stated()

    def _seen(self, key: str, version: str) -> CodedDream:
        row = self.row(key)
        if key in self.table.clashes:
            raise Outdated("This report was changed in two places. First choose which to keep.")
        if version_of(self.table.rows[key]) != version:
            raise Outdated(
                "This report was changed in another tab or program, so your last change was not "
                "made. It is shown as it is now: make the change again if it is still needed."
            )
        return row

    def _save(
        self, rows: Mapping[str, CodedDream], cast: tuple[bytes | None, bytes | None] | None = None
    ) -> int:
        before = {key: self.table.rows[key] for key in rows}
        if rows:
            self.table.change(rows)
        self._steps.append(_Step(before, {k: version_of(self.table.rows[k]) for k in rows}, cast))
        self._changed_at = time.monotonic()
        for key, row in rows.items():  # An undone row is shown as it was.
            if key in self._stated and version_of(self._stated[key][0]) == version_of(row):
                self._stated[key] = self.table.rows[key], self._stated[key][1]
        return len(self._steps) - 1

    def _find_stated(self) -> None:
        coded = {key: row for key, row in self.table.rows.items() if row.coding}
        pairs = zip(coded.items(), WhoIsWho(list(coded.values())).codings, strict=True)
        self._stated = {key: (row, own) for (key, row), own in pairs if own is not row.coding}


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _symbols(row: CodedDream) -> list[str]:
    return [character.symbol for character in row.coding.characters] if row.coding else []


@contextmanager
def reviewing(path: Path, options: ReviewOptions) -> Iterator[Review]:
    """The table, open in this process alone. Every edit is in it afterwards, if it can be."""
    with opening(path):
        if path.suffix.lower() not in CODED_FORMATS or not path.is_file():
            raise DreamcoderError(
                f"Can't save codes in {path}. Review a table from `dreamcoder annotate`, whose "
                f"name ends in {', '.join(CODED_FORMATS)}."
            )
    check_options([path], options.reading)
    with _alone(path):
        review, stop = Review(path, options), threading.Event()
        writer = threading.Thread(target=review.keep_written, args=[stop], daemon=True)
        writer.start()
        try:
            yield review
        finally:
            stop.set()
            writer.join()
            if review.table.unwritten:
                review.synchronise(write=True)
            if waiting := review.table.unwritten + len(review.table.clashes):
                log.warning(
                    f"{review.problem} The edits of {plural(waiting, 'report')} are safe in "
                    f"{path.name}.edits. Keep that beside the table, and review it again.".strip()
                )


@contextmanager
def _alone(path: Path) -> Iterator[None]:
    lock = path.resolve().with_name(f".{path.resolve().name}.review")
    try:
        held = FileLock(lock, blocking=False).acquire()
    except Timeout as error:
        raise DreamcoderError(
            f"{path} is open in another `dreamcoder review`. Use its page, or stop it first."
        ) from error
    try:
        with held:
            yield
    finally:
        with suppress(OSError):
            lock.unlink()
