"""Checking an output before the work starts, and writing it whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from dreamcoder.errors import DreamcoderError

STDOUT = Path("-")

#: The outputs that were free when they were checked, and that nobody said could be replaced.
_must_be_new: set[Path] = set()


def check_output(
    path: Path, suffixes: Sequence[str], *, force: bool, inputs: Sequence[Path] = ()
) -> None:
    if path.suffix.lower() not in suffixes:
        raise DreamcoderError(f"Can't write {path}: end its name in {', '.join(suffixes)}.")
    try:
        if path.is_dir():
            raise DreamcoderError(f"{path} is a folder. Name a file.")
        if path.exists():
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise DreamcoderError(f"{path} is also an input. Give the output another name.")
            if not force:
                raise DreamcoderError(f"{path} exists. Choose another name, or add --force.")
            for lock in f"~${path.name}", f".~lock.{path.name}#":
                if path.with_name(lock).exists():
                    raise DreamcoderError(
                        f"{path} is open in another program. Close it, or choose another name. "
                        f"(If it isn't open, delete the leftover file {lock}.)"
                    )
            path.open("r+b").close()
        if not path.parent.is_dir():
            raise DreamcoderError(f"There is no folder {path.parent}. Create it first.")
        # Not `tempfile`: on Windows it tries name after name in a folder that can't be written.
        (probe := _draft(path)).touch()
        probe.unlink()
    except OSError as error:
        raise _cannot_write(path, error) from error
    (_must_be_new.discard if force else _must_be_new.add)(path.resolve())


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.stem[:50]}.{secrets.token_hex(4)}.draft{path.suffix}")


def _cannot_write(path: Path, error: OSError) -> DreamcoderError:
    return DreamcoderError(
        f"Can't write {path} ({error.strerror or error}). "
        "Close it if it is open, free some space, or choose another place."
    )


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once it is complete."""
    path = path.resolve()
    draft = _draft(path)
    try:
        if path.exists():
            draft.touch()
            shutil.copymode(path, draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        target = _claim(path) if path in _must_be_new else path
        draft.replace(target)
        _must_be_new.discard(path)
        if target != path:
            raise DreamcoderError(
                f"{path} was written by something else during this run, and is left as it is. "
                f"This run's result is in {target.name}."
            )
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        draft.unlink(missing_ok=True)


def _claim(path: Path) -> Path:
    """Creates `path`, or else the first free name like it. Only one run can create a name."""
    name, numbers = path, count(2)
    while True:
        with suppress(FileExistsError):
            name.touch(exist_ok=False)
            return name
        name = path.with_stem(f"{path.stem}-{next(numbers)}")
