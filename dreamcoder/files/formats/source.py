"""An input file or standard input: opening it, and its bytes as text."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from bs4.dammit import UnicodeDammit

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.messages import log

STDIN = Path("-")
_ADVICE = "Save it as CSV UTF-8 or .xlsx, or name its encoding with --encoding."


def name_of(path: Path) -> str:
    return "Standard input" if path == STDIN else str(path)


def readable(name: str) -> str:
    """A file's name as text that can be saved, even if it isn't UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def stem_of(path: Path) -> str:
    return "stdin" if path == STDIN else readable(path.stem)


@contextmanager
def opening(path: Path) -> Iterator[None]:
    try:
        if path != STDIN and not path.is_dir():
            limits.check_size(str(path), path.stat().st_size, limits.FILE_BYTES)
            if path.is_file() and not path.stat().st_size:
                raise DreamcoderError(f"{path} is empty. Check that it was saved.")
        yield
    except FileNotFoundError as error:
        raise DreamcoderError(f"There is no file {path}. Check the name and the folder.") from error
    except OSError as error:
        raise DreamcoderError(
            f"Can't read {path} ({error.strerror}). If it is open in another program, close it."
        ) from error


@contextmanager
def unpacking(path: Path, program: str, suffix: str) -> Iterator[None]:
    """For reading a file of Excel's or Word's, which is a zip archive."""
    path.open("rb").close()  # One that can't be opened is not damaged.
    try:
        with ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(str(path), unpacked, limits.UNPACKED_BYTES, "unpacks to")
        yield
    except DreamcoderError:
        raise
    except Exception as error:  # A damaged archive fails in many ways.
        raise DreamcoderError(
            f"{path} is damaged, has a password or is not in {program}'s present format. "
            f"Open it in {program} and save it again as {suffix}, with no password."
        ) from error


def read_text(path: Path, encoding: str | None) -> str:
    name = name_of(path)
    limits.check_size(name, 0 if path == STDIN else path.stat().st_size, limits.FILE_BYTES)
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if path == STDIN else path.read_bytes()
    limits.check_size(name, len(data), limits.FILE_BYTES)
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise DreamcoderError(f"Can't read {name} as {encoding}. {_ADVICE}") from error
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = read.unicode_markup or ""
    if read.contains_replacement_characters or "\0" in text:
        raise DreamcoderError(f"{name} is damaged, or is not text in a usual encoding. {_ADVICE}")
    if text and read.original_encoding != "utf-8":
        taken = str(read.original_encoding).title().replace("Utf", "UTF")
        advice = "If letters come out wrong, name its encoding with --encoding."
        log.info(f"{name} is not UTF-8, and is read as {taken}. {advice}")
    return text
