"""The dreamer's age group, from a word, DreamBank's letter or an age in years."""

import re

_GROUPS = {
    "adult": "adults?|(?:young|older) adult|a|ya?",
    "teenager": "teenagers?|teens?|adolescents?|t",
    "child": "child|children|kid|c",
}
_YEARS = re.compile(r"(\d{1,3})(?:[.,]\d+)?\s*(?:(?:-|\u2013|to)\s*(\d{1,3})|\+)?\s*(?:y[a-z .]*)?")
_BY_YEAR = dict(enumerate([None] + ["child"] * 12 + ["teenager"] * 5 + ["adult"] * 103))


def age_group(value: str, per_year: int = 1) -> str | None:
    """Up to 12 is a child and up to 17 a teenager. None if `value` names no single group."""
    if not (match := _YEARS.fullmatch(value := value.strip().lower())):
        return next((group for group, said in _GROUPS.items() if re.fullmatch(said, value)), None)
    groups = {_BY_YEAR.get(int(age) // per_year) for age in match.groups() if age}
    return groups.pop() if len(groups) == 1 else None
