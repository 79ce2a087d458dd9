"""Keeping a long run's finished work, so that the same command goes on from there."""

import hashlib
import json
import os
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from dreamcoder.errors import DreamcoderError

T = TypeVar("T")

_MARKER = "run.sha256"


def digest(identity: object) -> str:
    """A name for plain data or dataclasses: the data and settings of some work."""
    return hashlib.sha256(json.dumps(msgspec.to_builtins(identity)).encode()).hexdigest()


def claim(folder: Path, identity: object, refusal: str) -> None:
    """Make `folder` the work folder of this run. Another run's work is neither used nor lost."""
    marker, mine = folder / _MARKER, digest(identity)
    if marker.is_file() and marker.read_text(encoding="utf-8") == mine:
        return
    if folder.is_file() or any(path != marker for path in folder.glob("*")):
        raise DreamcoderError(refusal)
    folder.mkdir(parents=True, exist_ok=True)
    marker.write_text(mine, encoding="utf-8")


class SavedAnswers(Generic[T]):
    """A file of answers of type `kind`, each under the digest of its question."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self.path = path
        self._answers: dict[str, T] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            try:
                key, answer = json.loads(line)
                self._answers[key] = msgspec.convert(answer, kind)
            except (ValueError, TypeError):
                continue  # A line that an interruption cut short.

    def get(self, question: object) -> T | None:
        """The answer that the file held when it was opened."""
        return self._answers.get(digest(question)) if self._answers else None

    def add(self, question: object, answer: T) -> None:
        line = json.dumps([digest(question), msgspec.to_builtins(answer)])
        try:
            # The answers quote the reports, so only their owner may read the file.
            with open(self.path, "a", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
                file.write("\n" + line)
        except OSError as error:
            raise DreamcoderError(
                f"Can't save the work to {self.path} ({error.strerror}). "
                "Free some space and run the same command again: it goes on from here."
            ) from error
