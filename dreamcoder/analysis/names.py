"""The names that recur in a series, with their codes: a start for a cast list."""

from collections import Counter
from collections.abc import Iterable

from dreamcoder.records import CodedDream
from dreamcoder.text import without_possessive

NAME_COLUMNS = ("series", "name", "code", "dreams", "other_codes")
_NOT_NAMES = frozenset(
    "a an the my our his her their he she they we it you i some someone somebody everyone "
    "everybody another other others one two three several people children kids men women".split()
)


def frequent_names(rows: Iterable[CodedDream], most: int) -> list[list[object]]:
    """For each series, its commonest capitalised evidence, with the commonest code of each."""
    seen: dict[str, dict[str, Counter[str]]] = {}
    common: dict[str, set[str]] = {}
    for row in rows:
        found = {}
        for character in row.coding.characters if row.coding else ():
            if not character.evidence:
                continue
            words = without_possessive(character.evidence).split()
            # A word that is also found in lower case was only opening a sentence.
            common.setdefault(row.dream.series, set()).update(filter(str.islower, words))
            if words and words[0].lower() not in _NOT_NAMES and all(w[0].isupper() for w in words):
                found[" ".join(words)] = character.symbol
        for name, code in found.items():
            seen.setdefault(row.dream.series, {}).setdefault(name, Counter())[code] += 1
    table: list[list[object]] = []
    for series, names in seen.items():
        proper = [name for name in names if name.lower() not in common[series]]
        for name in sorted(proper, key=lambda name: (-names[name].total(), name))[:most]:
            (code, _), *others = names[name].most_common()
            rest = "; ".join(f"{other} ({times})" for other, times in others)
            table.append([series, name, code, names[name].total(), rest])
    return table
