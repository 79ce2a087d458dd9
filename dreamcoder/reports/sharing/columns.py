"""Which of the input's own columns can be shared, and how.

No rule can tell every name from a label, so words pass only where the user asks for them.
"""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto

from dreamcoder.files.layout import names as headers
from dreamcoder.files.layout.columns import MISSING
from dreamcoder.files.private_columns import private_columns
from dreamcoder.study.corpus import Corpus

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,3})(?:[.,]\d+)?")
_WORD = re.compile(r"[^\W\d_]{3,}")
_IDENTIFIES = re.compile(rf"{headers.A_PERSON}|\b(?:{headers.KEY}|birth\w*|born|yob|room)\b")
_PLAIN = frozenset(
    "yes no y n true false m f w male female man woman men women adult teenager child".split()
)
_MOST_LABELS, _LONGEST_LABEL = 20, 40
#: From this many dreamers or dreams on, whole numbers that never coincide are ids.
_TOO_MANY_TO_DIFFER = 8


class Treatment(Enum):
    KEPT = auto()
    PSEUDONYMS = auto()
    LEFT_OUT = auto()


def treatments(corpus: Corpus, asked: Collection[str]) -> dict[str, Treatment]:
    """For each carried column. Those `asked` for are kept as they are."""
    private, names = private_columns(corpus.rows, corpus.dreamers), _names(corpus)
    found = {}
    for column in corpus.carried:
        if column in asked:
            found[column] = Treatment.KEPT
        elif column in private or names & {*headers.words(column).split()}:
            found[column] = Treatment.LEFT_OUT
        else:
            found[column] = _by_cells(column, cells_of(corpus, column), corpus)
    return found


def cells_of(corpus: Corpus, column: str) -> list[str]:
    return ["" if cell.lower() in MISSING else cell for cell in corpus.values(column)]


def _names(corpus: Corpus) -> set[str]:
    """Of dreamers, coders and characters, as a header might have them: "Howard present"."""
    rows = corpus.rows
    characters = (name.written for name in corpus.who.names(range(len(rows)), len(rows)))
    series = (row.dream.series for row in rows)
    people = {*corpus.dreamers, *series, *characters, *(row.coder for row in rows)}
    ordinary = {word for row in rows[:1000] for word in _WORD.findall(row.dream.text)}
    words = {word.casefold() for name in people for word in _WORD.findall(name)} - ordinary
    # "Participant 7" and "dreams.csv" name nobody.
    return {word for word in words if not headers.has_role(word, *headers.ROLES)}


def _by_cells(column: str, cells: Sequence[str], corpus: Corpus) -> Treatment:
    filled = [cell for cell in cells if cell]
    distinct = set(filled)
    if headers.has_role(column, "series", "id") or not filled:
        return Treatment.LEFT_OUT
    if all(cell.lower() in _PLAIN for cell in distinct) and not _is_a_key(column, cells, corpus):
        return Treatment.KEPT
    if all(map(_NUMBER.fullmatch, distinct)):
        return Treatment.LEFT_OUT if _is_a_key(column, cells, corpus) else Treatment.KEPT
    labels = len(distinct) <= min(_MOST_LABELS, len(filled) / 2)
    short = max(map(len, distinct)) <= _LONGEST_LABEL
    return Treatment.PSEUDONYMS if labels and short else Treatment.LEFT_OUT


def _is_a_key(column: str, cells: Sequence[str], corpus: Corpus) -> bool:
    """Whether the column would lead back to a dreamer or a report in the lab's other files."""
    if headers.has_role(column, "age", "sex"):
        return False
    if _IDENTIFIES.search(headers.words(column)) or cells in (corpus.dreamers, corpus.values("id")):
        return True
    pairs = {(cell, dreamer) for cell, dreamer in zip(cells, corpus.dreamers, strict=True) if cell}
    distinct, owners = {cell for cell, _ in pairs}, {dreamer for _, dreamer in pairs}
    each_their_own = len(distinct) == len(pairs) == len(owners) or len(distinct) == len(cells)
    whole = all(map(str.isdigit, distinct))
    return whole and each_their_own and len(distinct) >= _TOO_MANY_TO_DIFFER
