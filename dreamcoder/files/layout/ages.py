"""The dreamer's age group, from a word, DreamBank's letter or an age in years."""

import re
from collections.abc import Sequence

from dreamcoder.errors import Note, plural, warning

_GROUPS = {
    "adult": ("adult", "adults", "young adult", "older adult", "a", "ya", "y"),
    "teenager": ("teenager", "teenagers", "teen", "teens", "adolescent", "adolescents", "t"),
    "child": ("child", "children", "kid", "c"),
}
_GROUP_OF = {word: group for group, words in _GROUPS.items() for word in words}
_YEARS = re.compile(r"(\d{1,3})(?:[.,]\d+)?\s*(?:(?:-|\u2013|to)\s*(\d{1,3})|\+)?\s*(?:y[a-z .]*)?")
_OLDEST = 120


def age_group(value: str) -> str | None:
    """Up to 12 is a child and up to 17 a teenager. None if `value` names no single group."""
    value = value.strip().lower()
    if not (match := _YEARS.fullmatch(value)):
        return _GROUP_OF.get(value)
    groups = {
        None
        if not 0 < age <= _OLDEST
        else "child"
        if age < 13
        else "teenager"
        if age < 18
        else "adult"
        for age in map(int, filter(None, match.groups()))
    }
    return groups.pop() if len(groups) == 1 else None


def warn_of_young_dreamers(
    name: str, ages: Sequence[str], note: Note, *, asked: bool = False
) -> None:
    """An age changes the coding, and a survey's choice codes look just like years."""
    young = [
        f"a {age} in {plural(ages.count(age), 'row')}"
        for age in ("child", "teenager")
        if age in ages
    ]
    if young:
        line = (
            f"{name}: the dreamer is taken as {' and '.join(young)}, which changes the coding. "
            "If those aren't their ages, "
            "add --dreamer-age adult, or name another column with --age-column."
        )
        note(line if asked else warning(line))
