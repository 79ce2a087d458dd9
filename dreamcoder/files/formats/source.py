"""An input file or standard input: opening it, and its bytes as text."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from dreamcoder.errors import DreamcoderError, Note, warning
from dreamcoder.files import limits

STDIN = Path("-")
_ADVICE = "Save it as CSV UTF-8 or .xlsx, or name its encoding with --encoding."
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}


def name_of(path: Path) -> str:
    return "Standard input" if path == STDIN else str(path)


def stem_of(path: Path) -> str:
    return "stdin" if path == STDIN else path.stem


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


def read_text(path: Path, encoding: str | None, note: Note) -> str:
    name = name_of(path)
    limits.check_size(name, 0 if path == STDIN else path.stat().st_size, limits.FILE_BYTES)
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if path == STDIN else path.read_bytes()
    limits.check_size(name, len(data), limits.FILE_BYTES)
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise DreamcoderError(f"Can't read {name} as {encoding}. {_ADVICE}") from error
    # Without the list, short Windows files are garbled. The threshold lets control codes pass.
    matches = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=1.0)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise DreamcoderError(f"{name} is damaged, or is not text in a usual encoding. {_ADVICE}")
    if match.encoding != "utf_8" and not data.isascii():
        taken = _ENCODINGS.get(match.encoding, match.encoding)
        advice = "If letters come out wrong, name its encoding with --encoding."
        note(warning(f"{name} is not UTF-8, and is read as {taken}. {advice}"))
    return str(match)
