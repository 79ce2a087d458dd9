"""Overriding the model with what the analyst knows: Howard is the husband."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from dreamcoder.cast.cast_list import name_key
from dreamcoder.cast.mentions import names_in
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.names import has_role
from dreamcoder.files.private_columns import LISTED
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import CHECKED, Code, CodedDream, Coding
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import MERGED, merge

#: The code for a series and a name. An empty series stands for every series.
Cast = Mapping[tuple[str, str], str]

#: Dead, or changing form: what befalls someone in one dream, which no list can know.
_IN_THIS_DREAM = "378"
_ONE_OF_A_KIND = frozenset("FMHW")


def listed_in(row: CodedDream) -> set[str]:
    """The row's names that a cast list has settled, as `name_key` has them."""
    cell = cell_text(row.dream.columns.get(LISTED))
    return {name_key(name) for name in cell.split(";")} if cell else set()


def _marked(row: CodedDream, names: Sequence[str]) -> CodedDream:
    """Once the table is saved, only this tells the list's codes from the model's."""
    earlier = map(str.strip, cell_text(row.dream.columns.get(LISTED)).split(";"))
    cell = "; ".join(filter(None, dict.fromkeys([*earlier, *names])))
    return replace(row, dream=replace(row.dream, columns={**row.dream.columns, LISTED: cell}))


def apply_cast(rows: Sequence[CodedDream], cast: Cast) -> list[CodedDream]:
    """The rows with each listed name given its code. What a person checked or typed stays."""
    entries = {(series.casefold(), name_key(name)): (series, name) for series, name in cast}
    known = {scope for row in rows for scope in _scopes(row)} | {""}
    unused = {key: entry for key, entry in entries.items() if key[0] in known}
    done, result = Counter[str](), list(rows)
    for index, row in enumerate(rows):
        listed, matched, scopes = {}, [], _scopes(row)
        for i, character in enumerate(row.coding.characters if row.coding else ()):
            for name, relation in names_in(character.evidence or ""):
                keys = [k for s in scopes if (k := (s, name)) in entries]
                if keys and not (relation and relation.rules_out(cast[entries[keys[0]]])):
                    unused.pop(keys[0], None)
                    if row.state == CHECKED or character.inherited:
                        done["kept"] += 1
                    else:
                        listed[i] = cast[entries[keys[0]]]
                        matched.append(entries[keys[0]][1])
                    break
        if row.coding and listed:
            result[index] = replace(_marked(row, matched), coding=recast(row.coding, listed, done))

    if unknown := {series for series, _ in cast if series.casefold() not in known}:
        log.info(f"The cast list has series that the input hasn't: {listing(sorted(unknown))}.")
    if unused:
        names = (f"{name} ({series})" if series else name for series, name in unused.values())
        log.info(f"These entries of the cast list matched no character: {listing(names, 60)}.")
    _tell(done)
    return result


def dreamer_of(row: CodedDream) -> str:
    """Empty unless the table names a dreamer beside the series."""
    cells = (cell for name, cell in row.dream.columns.items() if _names_dreamers(name))
    return cell_text(next(cells, None)).strip() or row.dream.dreamer


@cache
def _names_dreamers(column: str) -> bool:
    return has_role(column, "series")


def _scopes(row: CodedDream) -> list[str]:
    """What a list may have as this row's series, the narrowest first."""
    return [*(own.casefold() for own in (dreamer_of(row), row.dream.series) if own), ""]


def _tell(done: Counter[str]) -> None:
    log.info(f"The cast list set the code of {plural(done['set'], 'character')}.")
    if kept := done["kept"]:
        log.info(f"It left {plural(kept, 'character')} that a person had checked or corrected.")
    if done["joined"]:
        log.info(f"It found {plural(done['joined'], 'character')} coded twice, now counted once.")
    if done["unclear"]:
        log.info(
            f"It couldn't tell who is meant in {plural(done['unclear'], 'emotion or event code')}, "
            "as two characters had that code, and left them. No indicator depends on it."
        )


def recast(coding: Coding, listed: Mapping[int, str], done: Counter[str]) -> Coding:
    """The coding with the `listed` symbols, also where those characters are parties."""
    before = coding.characters
    after = list(before)
    for index, symbol in listed.items():
        who, status = Character.of(symbol), before[index].character.status
        if who.status == "1" and status in _IN_THIS_DREAM:
            symbol = replace(who, status=status).symbol
        symbol = merge(symbol) if coding.scheme == MERGED else symbol
        after[index] = replace(before[index], symbol=symbol)
    done["set"] += len(listed)

    # Once Howard is the husband, he and "my husband" are one.
    recoded = {after[i].character for i in listed if after[i].symbol != before[i].symbol}
    unique = {who.symbol for who in recoded if who.status == "1" and who.identity in _ONE_OF_A_KIND}
    people = [code.symbol if code.symbol in unique else index for index, code in enumerate(after)]
    distinct = list(dict.fromkeys(people))
    moved = list(map(distinct.index, people))
    characters = tuple(after[people.index(person)] for person in distinct)
    done["joined"] += len(after) - len(characters)

    def member(name: str, link: int | None) -> tuple[str, int | None]:
        # A table names a party by its code alone, which several characters may have had.
        named = [index for index, character in enumerate(before) if character.symbol == name]
        meant = named if link is None else [link]
        now = {after[i].symbol for i in meant}
        done["unclear"] += len(now) > 1
        if len(now) != 1:
            return name, None
        return now.pop(), moved[meant[0]] if len(meant) == 1 else None

    def followed(code: Code) -> Code:
        return code.with_members([[member(*m) for m in party] for party in code.members])

    codes = {**coding.mapped(followed).codes, CHARACTERS.name: characters}
    return replace(coding, codes=codes).without_doubles()
