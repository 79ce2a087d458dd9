"""The names of each dreamer, gathered from every report: a proposed cast list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from dreamcoder.cast.applying import dreamer_of, listed_in
from dreamcoder.cast.cast_list import name_key
from dreamcoder.cast.mentions import name_in
from dreamcoder.cast.name import NAME_COLUMNS, Mention, Name
from dreamcoder.cast.relations import relation_in
from dreamcoder.cast.statements import capitalised, statements
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.names import with_role
from dreamcoder.records import CodedDream, carried_columns
from dreamcoder.text.letters import without_possessive

__all__ = ["NAME_COLUMNS", "commonest", "find_names", "frequent_names"]

#: A name is a regular's if it is in this many of a dreamer's reports, and in this share of them.
FEWEST_DREAMS, SMALLEST_SHARE = 3, 0.02
#: Ids name dreamers if at least this share of a series' rows repeat another's.
_REPEATS = 0.1
#: A first name is no kin's if it has a surname once for every so many times that it has none.
_WITH_SURNAME = 5


def find_names(rows: Sequence[CodedDream], dreamers: Sequence[str] | None = None) -> list[Name]:
    """`dreamers` has each row's, where that is better known than the rows have it."""
    mentions = [list(_mentions(index, row)) for index, row in enumerate(rows)]
    # A word that is mostly found in lower case was only opening a sentence.
    spelt = Counter(
        word
        for row in rows
        for code in (row.coding.characters if row.coding else ())
        for word in without_possessive(code.evidence or "").split()
    )
    found: list[Name] = []
    for indices in _by_dreamer(rows, dreamers):
        names: dict[str, Name] = {}
        for index in indices:
            for written, mention in mentions[index]:
                if len(key := name_key(written)) == 1 or spelt[key] < max(spelt[written], 1):
                    name = names.get(key) or names.setdefault(key, Name(written))
                    name.rows[index] = rows[index]
                    name.mentions.append(mention)
        if names:
            _explain(names, {index: rows[index] for index in indices})
            found += names.values()
    return found


def _mentions(index: int, row: CodedDream) -> Iterator[tuple[str, Mention]]:
    for place, code in enumerate(row.coding.characters if row.coding else ()):
        if written := name_in(code.evidence or ""):
            guessed = row.is_model_guess and not code.inherited
            before = (code.evidence or "").rpartition(written)[0]
            told = bool(before and relation_in(before.lower()))
            yield written, Mention(index, place, code.character, guessed, told)


def _by_dreamer(rows: Sequence[CodedDream], dreamers: Sequence[str] | None) -> Iterator[list[int]]:
    """One dreamer's husband is not another's, so any sign of several dreamers parts the rows."""
    sex = next(iter(with_role(carried_columns(rows), "sex")), "")
    groups: dict[object, list[int]] = defaultdict(list)
    for index, dream in enumerate(row.dream for row in rows):
        dreamer = dreamers[index] if dreamers else dreamer_of(rows[index]) or dream.series
        groups[dreamer, cell_text(dream.columns.get(sex)).strip().lower()[:1]].append(index)
    for indices in groups.values():
        ids: dict[object, list[int]] = defaultdict(list)
        for index in indices:
            dream = rows[index].dream
            ids[index if dream.numbered else (dream.series, dream.id)].append(index)
        yield from ids.values() if len(ids) <= (1 - _REPEATS) * len(indices) else [indices]


def _explain(names: dict[str, Name], rows: dict[int, CodedDream]) -> None:
    """Gives one dreamer's names what their reports and cast list say."""
    about = capitalised(" ".join(f"{n.written} {n.written.title()}" for n in names.values()))
    for index, row in rows.items():
        for key in listed_in(row) & names.keys():
            names[key].listed = True
        for statement in statements(row.dream.text, about):
            key = name_key(statement.name)
            if key not in names and statement.sentence.startswith(statement.name):
                key = key.partition(" ")[2]  # "Yesterday Tom (my son) ..."
            if name := names.get(key):
                name.rows[index] = row
                name.said.setdefault(index, []).append(statement)
    # One person's series has its regulars. Where no name stands out, a Tom is one of many.
    often = SMALLEST_SHARE * len(rows)
    shared = max(name.dreams for name in names.values()) < often
    in_full = Counter[str]()
    for key, name in names.items():
        name.shared, name.regular = shared, name.dreams >= max(FEWEST_DREAMS, often)
        if " " in key and not (name.written.isupper() or name.said_to_be_family):
            in_full[key.partition(" ")[0]] += name.dreams
    by_word = _kin_by_word(list(rows.values()))
    for key, name in names.items():
        name.no_kin = name.dreams <= max(by_word, _WITH_SURNAME * in_full[key])


def _kin_by_word(rows: Sequence[CodedDream]) -> int:
    """How often the dreamer says "my sister", for the kind of close kin whom they least call so.

    Siblings, partners and children may go by their names. A name that is rarer than the word for
    each is not how this dreamer speaks of them. The young have only siblings.
    """
    kinds = Counter[str]()
    for code in (code for row in rows if row.coding for code in row.coding.characters):
        words = code.evidence or ""
        if not name_in(words):
            dating = words.lower().endswith(("my boyfriend", "my girlfriend"))
            kinds.update("HA" if dating else [code.character.identity])
    roles = ["BT", "HW", "ADC"] if any(row.dream.age == "adult" for row in rows) else ["BT"]
    return min(sum(kinds[identity] for identity in role) for role in roles)


def commonest(names: Iterable[Name], most: int) -> list[Name]:
    """The `most` commonest of each series. A cast list can hold a name once."""
    found = list(names)
    by_series: dict[str, dict[tuple[str, str], Name]] = {name.series: {} for name in found}
    for name in sorted(found, key=lambda name: (-name.dreams, name.written)):
        by_series[name.series].setdefault((name.scope, name_key(name.written)), name)
    return [name for own in by_series.values() for name in list(own.values())[:most]]


def frequent_names(rows: Iterable[CodedDream], most: int) -> list[list[object]]:
    """The `most` commonest names of each series, as rows under NAME_COLUMNS."""
    return [name.row for name in commonest(find_names(list(rows)), most)]
