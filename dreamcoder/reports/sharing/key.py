"""The key to the pseudonyms. It only ever grows, so whatever was shared with it stays readable."""

import csv
import io
import secrets
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.delimited import unguard, write_csv
from dreamcoder.files.formats.source import read_text
from dreamcoder.files.output import atomically

_HEADER = ["pseudonym", "kind", "series", "original"]
#: With no vowels they spell nothing, and no two look alike.
_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"


class Key:
    """Pseudonyms are drawn at random, so nothing but this file leads back from them."""

    def __init__(self, path: Path) -> None:
        self.path, self.existed = path, path.exists()
        self._text = read_text(path, None) if self.existed else ""
        header, *rows = [*csv.reader(io.StringIO(self._text, newline=""))] or [[]]
        if self.existed and header[: len(_HEADER)] != _HEADER:
            raise DreamcoderError(
                f"{path} is not a key as dreamcoder writes it, and is never replaced. Move it, or "
                "give --share another name."
            )
        whole = (list(map(unguard, row[:4])) for row in rows if len(row) >= len(_HEADER))
        self._known = {(kind, series, original): own for own, kind, series, original in whole}
        self._taken = {row[0] for row in rows if row}
        self._new: list[list[str]] = []

    def pseudonym(self, kind: str, original: str, *, series: str = "", prefix: str = "V") -> str:
        """`series` is for what has a name only within one."""
        entry = kind, series, original
        while entry not in self._known:
            drawn = f"{prefix}-{''.join(secrets.choice(_LETTERS) for _ in range(6))}"
            if drawn not in self._taken:
                self._taken.add(drawn)
                self._known[entry] = drawn
                self._new.append([drawn, *entry])
        return self._known[entry]

    def save(self) -> None:
        if not self._new:
            return
        write_csv(
            added := io.StringIO(), _HEADER, sorted(self._new, key=lambda row: row[1] == "id")
        )
        text = added.getvalue()
        if self.existed:
            text = self._text.rstrip("\r\n") + "\n" + text.partition("\n")[2]
        with atomically(self.path) as draft:
            draft.touch(mode=0o600)
            draft.write_bytes(text.encode("utf-8-sig", "replace"))
