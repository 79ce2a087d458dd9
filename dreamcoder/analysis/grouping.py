"""Choosing rows and parting them into groups."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from dreamcoder.analysis.dates import periods
from dreamcoder.errors import DreamcoderError, Note, listing
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.names import find_name, has_role, normal
from dreamcoder.records import CodedDream, carried_columns
from dreamcoder.selection import check_series, tell_left_out, why_not_coded
from dreamcoder.text import count_words, natural_key

EMPTY = "(empty)"
_OWN: dict[str, Callable[[CodedDream], str]] = {
    "series": lambda row: row.dream.series,
    "id": lambda row: row.dream.id,
    "status": lambda row: row.state,
    "coder": lambda row: row.coder,
    "scheme": lambda row: row.coding.scheme if row.coding else "",
}


@dataclass(frozen=True)
class Choice:
    """Which dreams count, and how they are grouped. With no `by`, each series is a group."""

    series: Sequence[str] = ()
    where: Sequence[str] = ()
    min_words: int | None = None
    max_words: int | None = None
    by: Sequence[str] = ()
    blocks: int | None = None
    date_column: str | None = None
    date_order: str | None = None
    dreamer_column: str | None = None


@dataclass
class Group:
    """`members` are places in a Corpus. `keys` has the value of each grouping column."""

    name: str
    members: list[int]
    keys: dict[str, str] = field(default_factory=dict)


class Corpus:
    """The coded rows of the inputs, with their columns and lengths."""

    def __init__(self, rows: Sequence[CodedDream]) -> None:
        self.all_rows = rows
        self.rows = [row for row in rows if row.coding]
        self.words = [count_words(row.dream.text) for row in self.rows]
        self.columns = [*_OWN, *carried_columns(rows)]

    def find(self, wanted: str, option: str) -> str:
        if name := find_name(self.columns, wanted):
            return name
        if has_role(wanted, "series"):
            return "series"  # The dreamer's column of an input becomes the series.
        raise DreamcoderError(
            f"There is no column '{wanted}' for {option}. There are: {listing(self.columns, 30)}."
        )

    def values(self, name: str, rows: Sequence[CodedDream] | None = None) -> list[str]:
        """A column as text. Files that spell its name in another letter case count too."""
        rows = self.rows if rows is None else rows
        if name in _OWN:
            return list(map(_OWN[name], rows))
        twins = [name, *(c for c in self.columns if c != name and c.casefold() == name.casefold())]
        cells = (
            next((r.dream.columns[n] for n in twins if n in r.dream.columns), "") for r in rows
        )
        return [cell_text(cell).strip() for cell in cells]

    def dreamers(self, column: str | None) -> list[str]:
        """Each row's dreamer: from the column, else as far as the file tells."""
        if column is None:
            return [row.dream.dreamer or row.dream.series for row in self.rows]
        names = self.values(self.find(column, "--dreamer-column"))
        if "" in names:
            dream = self.rows[names.index("")].dream
            raise DreamcoderError(
                f"'{column}' is empty for series '{dream.series}', id '{dream.id}'. "
                "Fill in the dreamer of every coded row."
            )
        return names

    def matching(self, conditions: Sequence[str], option: str) -> list[bool]:
        """Conditions on one column are alternatives; those on different columns must all hold."""
        wanted: dict[str, set[str]] = {}
        for condition in conditions:
            column, equals, value = condition.partition("=")
            if not equals or column.endswith(("!", "<", ">")):
                raise DreamcoderError(f"{option} takes COLUMN=VALUE, not '{condition}'.")
            wanted.setdefault(self.find(column.strip(), option), set()).add(
                value.strip().casefold()
            )
        passed = [True] * len(self.rows)
        for name, values in wanted.items():
            known = dict.fromkeys(self.values(name, self.all_rows))
            if unknown := values - {cell.casefold() for cell in known}:
                raise DreamcoderError(
                    f"No row has {name}={min(unknown)}. Its values are: {listing(known)}."
                )
            cells = self.values(name)
            passed = [p and c.casefold() in values for p, c in zip(passed, cells, strict=True)]
        return passed


def _length_objections(corpus: Corpus, choice: Choice) -> list[str | None]:
    if choice.min_words is None and choice.max_words is None:
        return [None] * len(corpus.rows)
    low, high = choice.min_words or 0, choice.max_words
    return [
        "with no text to count"
        if not words
        else f"under {low} words"
        if words < low
        else f"over {high} words"
        if high is not None and words > high
        else None
        for words in corpus.words
    ]


def make_groups(corpus: Corpus, choice: Choice, note: Note) -> list[Group]:
    """The groups of the chosen rows. Says how many rows were left out, and why."""
    series = check_series(corpus.all_rows, choice.series)
    left_out = Counter(
        why_not_coded(row)
        for row in corpus.all_rows
        if not row.coding and (not series or row.dream.series in series)
    )
    matches, lengths = corpus.matching(choice.where, "--where"), _length_objections(corpus, choice)
    members = []
    for place, row in enumerate(corpus.rows):
        if series and row.dream.series not in series:
            left_out["of other series"] += 1
        elif reason := lengths[place] if matches[place] else "not matching --where":
            left_out[reason] += 1
        else:
            members.append(place)

    rows = [corpus.rows[place] for place in members]
    keys = dict(_key(corpus, rows, by, choice, note) for by in choice.by or ["series"])
    groups: dict[tuple[str | None, ...], list[int]] = {}
    for place, key in zip(members, zip(*keys.values(), strict=True), strict=True):
        groups.setdefault(key, []).append(place)
    undated = [place for key, places in groups.items() if None in key for place in places]
    left_out += Counter({"with no usable date": len(undated)})
    found = [
        Group(" / ".join(map(str, key)), places, dict(zip(keys, map(str, key), strict=True)))
        for key, places in groups.items()
        if None not in key
    ]
    tell_left_out(left_out, note)
    if not found:
        raise DreamcoderError("No coded dream is left to count. Check the file and the options.")
    if choice.by:
        found.sort(key=lambda group: natural_key(group.name))
    return [b for g in found for b in _blocks(g, choice.blocks)] if choice.blocks else found


def _key(
    corpus: Corpus, rows: list[CodedDream], by: str, choice: Choice, note: Note
) -> tuple[str, Sequence[str | None]]:
    """A grouping column's name, and its value for each row; None for a row with no date."""
    column, _, unit = by.rpartition(":")
    unit = unit.lower()
    if unit in ("year", "month") and (choice.date_column or not find_name(corpus.columns, by)):
        column = _date_column(corpus, column or choice.date_column)
        note(f"The {unit} is taken from '{column}'.")
        cells = corpus.values(column, rows)
        found = periods(cells, unit, choice.date_order)
        if unread := [cell for cell, period in found.items() if cell and not period]:
            note(f"These dates give no {unit}: {listing(unread, 5)}.")
        return by if ":" in by else unit, [found[cell] for cell in cells]
    name = corpus.find(by, "--by")
    cells = corpus.values(name, rows)
    if name == "series":
        return name, [cell or EMPTY for cell in cells]
    spelling: dict[str, str] = {}
    grouped = [spelling.setdefault(cell.casefold(), cell) or EMPTY for cell in cells]
    if len(spelling) < len(set(cells)):
        note(f"Values of '{name}' that differ only in letter case count as one group.")
    return name, grouped


def _date_column(corpus: Corpus, given: str | None) -> str:
    if given:
        return corpus.find(given, "--date-column")
    found = [name for name in corpus.columns if normal(name) == "date"]
    found = found[:1] or [name for name in corpus.columns if "date" in normal(name)]
    if len(found) != 1:
        raise DreamcoderError(
            f"Name the column of dates with --date-column: {listing(found or corpus.columns, 30)}."
        )
    return found[0]


def _blocks(group: Group, size: int) -> list[Group]:
    blocks = []
    for start in range(0, len(group.members), size):
        members = group.members[start : start + size]
        label = f"{start + 1}-{start + len(members)}"
        blocks.append(Group(f"{group.name} / {label}", members, group.keys | {"block": label}))
    return blocks


def reference_group(corpus: Corpus, choice: Choice, groups: list[Group], name: str) -> Group:
    """What --against names: one of the groups, any series, or the rows with COLUMN=VALUE."""
    same = [group for group in groups if group.name == name]
    if same := same or [group for group in groups if group.name.casefold() == name.casefold()]:
        return same[0]
    known = dict.fromkeys(row.dream.series for row in corpus.all_rows)
    if name.casefold() in {series.casefold() for series in known}:
        # A series is compared under the same conditions, but need not be among those chosen.
        series, conditions = check_series(corpus.all_rows, [name]), list(choice.where)
    elif "=" in name:
        column = corpus.find(name.partition("=")[0].strip(), "--against")
        # Emma before against Emma after stays within her series; Emma against controls can't.
        series = check_series(corpus.all_rows, choice.series)
        chosen = [row for row in corpus.rows if row.dream.series in series]
        if column == "series" or len(set(corpus.values(column, chosen))) < 2:
            series = set()
        others = [c for c in choice.where if corpus.find(c.partition("=")[0].strip(), "") != column]
        conditions = [*others, name]
    else:
        names = dict.fromkeys([*(group.name for group in groups), *known])
        raise DreamcoderError(f"There is no group or series '{name}'. There are: {listing(names)}.")
    matches, lengths = corpus.matching(conditions, "--against"), _length_objections(corpus, choice)
    members = [
        place
        for place, row in enumerate(corpus.rows)
        if matches[place] and not lengths[place] and (not series or row.dream.series in series)
    ]
    if not members:
        raise DreamcoderError(f"No coded dream of '{name}' is left to compare with.")
    return Group(name, members)
