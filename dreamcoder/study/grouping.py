"""Choosing rows and parting them into groups."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import CodedDream
from dreamcoder.study.choice import Condition
from dreamcoder.study.corpus import Cells, Corpus
from dreamcoder.study.dates import Date
from dreamcoder.study.usable_rows import check_series, tell_left_out, why_not_coded
from dreamcoder.text.dialogue import telling
from dreamcoder.text.letters import count_words, natural_key

REST, _MOST_RESTS = "the rest", 24


@dataclass
class Group:
    """`members` are indices into a Corpus. `keys` has the value of each grouping column.

    `title` is what a reader would call it. `pool` has the reports that --mentions chose from.
    """

    name: str
    members: list[int]
    keys: dict[str, str] = field(default_factory=dict)
    title: str = ""
    pool: list[int] = field(default_factory=list)


def make_groups(corpus: Corpus) -> tuple[list[Group], list[CodedDream]]:
    """The groups, and the chosen rows with the uncoded ones. Says what was left out, and why."""
    choice = corpus.choice
    series = check_series(corpus.all_rows, choice.series)
    candidates = [row for row in corpus.all_rows if not series or row.dream.series in series]
    left_out = Counter(why_not_coded(row) for row in candidates if not row.coding)
    left_out["of other series"] = len(corpus.rows) - sum(bool(row.coding) for row in candidates)
    rows, matches = [], corpus.matching(choice.where, "--where", candidates)
    for row, match in zip(candidates, matches, strict=True):
        unfit = choice.limits_length and choice.objection(count_words(telling(row.dream.text)))
        if not (objection := unfit if match else "not matching --where"):
            rows.append(row)
        elif row.coding:
            left_out[objection] += 1

    coded = [row for row in rows if row.coding]
    indices = {id(row): index for index, row in enumerate(corpus.rows)}
    keys = dict(_key(corpus, coded, by) for by in choice.by or ["series"])
    groups: dict[tuple[str | None, ...], Group] = {}
    for row, key in zip(coded, zip(*keys.values(), strict=True), strict=True):
        named = dict(zip(keys, map(str, key), strict=True))
        group = groups.setdefault(key, Group(" / ".join(named.values()), [], named))
        group.members.append(indices[id(row)])
    found = [group for key, group in groups.items() if None not in key]
    undated = {index for key, group in groups.items() if None in key for index in group.members}
    left_out["with no usable date"] = len(undated)
    tell_left_out(+left_out)
    if not found:
        raise DreamcoderError("No coded dream is left to count. Check the file and the options.")
    if choice.by:
        found.sort(key=lambda group: natural_key(group.name))
    if choice.blocks:
        place = {
            indices[id(row)]: number
            for number, row in enumerate(in_order(corpus, coded, "--blocks"))
        }
        found = [block for group in found for block in _blocks(group, place, choice.blocks)]
    return found, [row for row in rows if indices.get(id(row)) not in undated]


def _key(corpus: Corpus, rows: list[CodedDream], by: str) -> tuple[str, Cells]:
    """A grouping column's name, and its value for each row; None for a row with no date."""
    name, cells = corpus.read(by, "--by", rows)
    spelling: dict[str, str] = {}
    grouped = [
        spelling.setdefault(cell.casefold(), cell) if cell and name != "series" else cell
        for cell in cells
    ]
    if len(set(grouped)) < len(set(cells)):
        log.info(f"Values of '{name}' that differ only in letter case count as one group.")
    return name, ["(empty)" if cell == "" else cell for cell in grouped]


def in_order(corpus: Corpus, rows: list[CodedDream], option: str) -> list[CodedDream]:
    """Each series as it was dreamt, however the table is sorted: by date, and then by id."""
    rows = sorted(
        rows, key=lambda r: (natural_key(r.dream.series), natural_key(r.dream.id), r.dream.text)
    )
    column = corpus.date_column() if corpus.date_columns() else None
    dates = corpus.dates(column, rows) if column else [None] * len(rows)
    log.info(f"{option} follows {f'the dates in {column!r}, then ' if any(dates) else ''}the ids.")
    series: dict[str, list[tuple[Date, CodedDream]]] = {}
    for row, date in zip(rows, dates, strict=True):
        own = series.setdefault(row.dream.series, [])
        last = own[-1][0] if own else Date(0)
        # A dream with no date, or only part of one that fits, stays after the id before it.
        fits = not date or all(part in (0, other) for part, other in zip(date, last, strict=True))
        own.append((last if fits or not date else date, row))
    for name, own in series.items():
        ids = {row.dream.id for _, row in own}
        kinds = {re.sub(r"\d+(?:[a-z]$)?|[\W_]", "", id_.casefold()) for id_ in ids}
        if len({date for date, _ in own}) == 1 and (len(ids) < len(own) or len(kinds) > 1):
            raise DreamcoderError(
                f"{option} can't tell the order of the dreams of series {name}. Name their dates "
                "with --date-column, or a column that numbers them with --id-column."
            )
    return [row for own in series.values() for _, row in sorted(own, key=lambda pair: pair[0])]


def _blocks(group: Group, place: dict[int, int], size: int) -> Iterator[Group]:
    ordered = sorted(group.members, key=place.__getitem__)
    for start in range(0, len(ordered), size):
        members = ordered[start : start + size]
        label = f"{start + 1}-{start + len(members)}"
        yield Group(f"{group.name} / {label}", members, group.keys | {"block": label})


def means_the_rest(corpus: Corpus, groups: list[Group]) -> bool:
    """Whether --against asks for the other dreams. A group that is called "rest" comes first."""
    name = (corpus.choice.against or "").casefold()
    return name in ("rest", "the rest") and name not in {
        *(group.name.casefold() for group in groups),
        *(row.dream.series.casefold() for row in corpus.all_rows),
    }


def rests(corpus: Corpus, groups: list[Group]) -> list[Group]:
    """For each group, the dreams that the finest of the user's choices parted from it."""
    choice = corpus.choice
    if choice.mentions:
        return [Group(REST, sorted({*group.pool} - {*group.members})) for group in groups]
    if len(groups) > _MOST_RESTS:
        raise DreamcoderError(
            f"--against rest takes up to {_MOST_RESTS} groups. Choose some, or pool them with --by."
        )
    among = {index for group in groups for index in group.members}
    if len(groups) == 1:
        fit = {i for i, words in enumerate(corpus.words) if not choice.objection(words)}
        series = check_series(corpus.all_rows, choice.series)
        own = {i for i in fit if corpus.rows[i].dream.series in series}
        among = own if choice.where and series else fit
    return [Group(REST, sorted(among - {*group.members})) for group in groups]


def reference_group(corpus: Corpus, groups: list[Group], name: str) -> Group:
    """What --against names: one of the groups, any series, or the rows that meet a condition."""
    same = [group for group in groups if group.name == name]
    if same := same or [group for group in groups if group.name.casefold() == name.casefold()]:
        return same[0]
    known = dict.fromkeys(row.dream.series for row in corpus.all_rows)
    choice, conditions = corpus.choice, corpus.choice.where
    if name.casefold() in {series.casefold() for series in known}:
        # A series is compared under the same conditions, but need not be among those chosen.
        series = check_series(corpus.all_rows, [name])
    elif set(name) & set("=<>"):
        # Emma before against Emma after stays within her series; Emma against controls can't.
        series = check_series(corpus.all_rows, choice.series)
        chosen = [row for row in corpus.rows if row.dream.series in series]
        column, cells = corpus.read(Condition.read(name, "--against").column, "--against", chosen)
        if column == "series" or len(set(cells)) < 2:
            series = set()
        columns = {c: corpus.read(Condition.read(c, "").column, "", [])[0] for c in conditions}
        conditions = [*(c for c, own in columns.items() if own != column), name]
    else:
        names = dict.fromkeys([*(group.name for group in groups), *known])
        raise DreamcoderError(f"There is no group or series '{name}'. There are: {listing(names)}.")
    rows = {i: row for i, row in enumerate(corpus.rows) if not series or row.dream.series in series}
    matches = corpus.matching(conditions, "--against", list(rows.values()))
    pairs = zip(rows, matches, strict=True)
    members = [i for i, match in pairs if match and not choice.objection(corpus.words[i])]
    if not members:
        raise DreamcoderError(f"No coded dream of '{name}' is left to compare with.")
    return Group(name, members)


def count_once(corpus: Corpus, groups: list[Group]) -> None:
    """Takes out of each group the rows that repeat another's series, id and report."""
    repeats = set[int]()
    for group in groups:
        first: dict[object, int] = {}
        for index in group.members:
            row = corpus.rows[index]
            name = row.dream.series, row.dream.id, row.dream.text
            earlier = first.setdefault(name if corpus.words[index] else index, index)
            if earlier != index and _written(row) != _written(corpus.rows[earlier]):
                raise DreamcoderError(
                    f"Report {row.dream.id} of {row.dream.series} is there twice, with different "
                    "codes. Delete one, or choose with --where, as in --where coder=NAME."
                )
        repeats |= {*group.members} - {*first.values()}
        group.members = list(first.values())
    if repeats:
        log.info(f"Left out {plural(len(repeats), 'row')} with the series, id and text of another.")


def _written(row: CodedDream) -> dict[str, list[str]]:
    codes = row.coding.codes if row.coding else {}
    return {name: sorted(code.written for code in own) for name, own in codes.items()}
