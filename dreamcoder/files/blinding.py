"""Sheets to code by hand, with nothing on them that would sway the person who codes."""

import hashlib
import random
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from dreamcoder.files.choosing import DRAWN_BY
from dreamcoder.files.coded.code_columns import earlier_events
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.columns import CONTRACT, MISSING
from dreamcoder.files.private_columns import LISTED
from dreamcoder.records import CodedDream, Dream, carried_columns
from dreamcoder.scheme.notation import NOT_CODED

#: The series of every row of a blind sample.
BLIND = "blind"
_AGE = "dreamer_age"
_KEY = re.compile(r"k[0-9a-f]{9}")
#: A character, an emotion or an interaction, which no rating or word looks like.
_EMOTION = "(?-i:AN|AP|SD|CO|HA)"
_CODE = re.compile(
    rf"\b(?:[1-8](?:[MFJI][A-Z][ATCB]|ANI)|D {_EMOTION}|{_EMOTION},? D|[DQ] [A-Z]?\d[>=R])(?!\w)",
    re.IGNORECASE,
)


def key(dream: Dream) -> str:
    """A name for a row that tells a reader nothing. It survives Excel's dropping an id's zeros."""
    name = repr((dream.series.casefold().lstrip("0"), dream.id.lstrip("0")))
    return "k" + hashlib.sha256(name.encode()).hexdigest()[:9]


def is_blind(dream: Dream) -> bool:
    return bool(_KEY.fullmatch(dream.id))


def blind_sample(rows: Sequence[CodedDream], kept: Collection[str], seed: int) -> list[CodedDream]:
    """The reports shuffled, under their keys, with the age group and the `kept` columns."""

    def blinded(dream: Dream) -> CodedDream:
        columns: dict[str, object] = {"input_id": dream.id} if "id" in kept else {}
        columns[_AGE] = dream.age
        columns |= {n: cell for n, cell in dream.columns.items() if n in kept or n == DRAWN_BY}
        series = dream.series if "series" in kept else BLIND
        return CodedDream(Dream(series, key(dream), dream.text, dream.age, columns), None)

    # Not the draw's own order, in which a larger sample would begin with the smaller.
    return [blinded(row.dream) for row in random.Random(f"order {seed}").sample(rows, len(rows))]


def unblinded(sample: Sequence[CodedDream], table: Sequence[CodedDream]) -> list[CodedDream]:
    """The rows of a sample, under the series and id of the table's rows that their keys name.

    Rows with one key share their series and id, and their text tells them apart.
    """
    blind = any(is_blind(row.dream) for row in sample)
    named = {key(row.dream): row.dream for row in table if blind}
    return [
        replace(row, dream=replace(row.dream, series=found.series, id=found.id))
        if (found := named.get(row.dream.id))
        else row
        for row in sample
    ]


def earlier_coding(rows: Sequence[CodedDream]) -> list[str]:
    """The input's columns that hold codes, whatever they are called, or that go with codes."""
    known = carried_columns(rows)
    ours = any(name.casefold() in ("input_characters", "input_evidence") for name in known)
    record = {LISTED, *(f"input_{name}" for name in CONTRACT[3:] if ours)}
    events = earlier_events(rows)

    def holds_codes(name: str) -> bool:
        cells = {cell_text(row.dream.columns.get(name)).strip() for row in rows}
        said = [cell for cell in cells if cell.lower() not in {*MISSING, NOT_CODED, "", "none"}]
        return 2 * sum(bool(_CODE.search(cell)) for cell in said) > len(said)

    return [n for n in known if n.casefold() in record or n in events or holds_codes(n)]
