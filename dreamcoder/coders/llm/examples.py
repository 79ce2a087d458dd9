"""A lab's own hand-coded reports, as examples for a language model."""

import re
from dataclasses import replace
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import read_coded
from dreamcoder.messages import about
from dreamcoder.records import CodedDream, Dream
from dreamcoder.scheme.codes import FULL
from dreamcoder.study.usable_rows import human_coded
from dreamcoder.text.dialogue import telling
from dreamcoder.text.letters import fingerprint, for_model

_MOST = 100


class Examples:
    def __init__(self, path: Path | None) -> None:
        self.rows = _read(path) if path else []
        self._marks = [(fingerprint(row.dream.text), _phrases(row.dream)) for row in self.rows]

    def apart_from(self, dream: Dream) -> list[CodedDream]:
        """Without the report itself, even where it was edited or only a piece of it is coded."""
        mark, own = fingerprint(dream.text), _phrases(dream)
        return [
            row
            for row, (other, phrases) in zip(self.rows, self._marks, strict=True)
            if other != mark and 2 * len(own & phrases) <= min(len(own), len(phrases))
        ]


def _phrases(dream: Dream) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", for_model(dream.text).lower())
    return set(zip(words, words[1:], words[2:], strict=False))


def _read(path: Path) -> list[CodedDream]:
    rows = read_coded([path], ReadOptions(), need_text=True)
    with about(path.name):
        rows = human_coded(rows)
    if len(rows) > _MOST:
        raise DreamcoderError(
            f"{path.name} has {len(rows):,} coded reports, and all would go with every request. "
            f"Give --examples at most {_MOST}."
        )
    if any(row.coding and row.coding.scheme != FULL for row in rows):
        raise DreamcoderError(f"{path.name} has merged codes, and --examples needs full ones.")
    return [replace(r, dream=replace(r.dream, text=telling(r.dream.text))) for r in rows]
