"""Writes docs/codebook.md from dreamcoder/scheme/codebook.toml: python -m research.codebook_page"""

from pathlib import Path
from textwrap import fill

from dreamcoder.scheme.codebook import Choices, codebook

PAGE = Path(__file__).parents[1] / "docs" / "codebook.md"

_OPENING = """\
# Codebook

Each category of the Hall/Van de Castle system, with its symbols and how to type them. It is a
summary, with invented examples. The full rules are in Hall and Van de Castle (1966), *The content
analysis of dreams*."""
_TYPING = """\
Each category has one column, and `;` parts the codes in a cell. Letter case doesn't matter.
In a coded row an empty cell means none; type `not coded` if you didn't look.
[The coded table](coded-table.md#tables-coded-by-hand) says how a table is read.

| type | for |
| --- | --- |
| `D` | the dreamer |
| `1FMA` | a character, by their code |
| `Q` | someone unidentified |
| `D+1FKA` | several together. This counts as one event, and as the dreamer's if `D` is in it |"""


def page() -> str:
    book = codebook()
    parts = [_OPENING, _rules(book.general), _TYPING]
    for name, entry in book.categories.items():
        parts += [f"## `{name}`", _rules(entry.rules), fill(entry.typing, 100)]
        parts += [part for table in entry.tables for part in (table.note, _table(table)) if part]
    return "\n\n".join(parts) + "\n"


def _rules(rules: tuple[str, ...]) -> str:
    if len(rules) == 1:
        return fill(rules[0], 100)
    return "\n".join(fill(f"- {rule}", 100, subsequent_indent="  ") for rule in rules)


def _table(table: Choices) -> str:
    rows = [[table.name, "means", "example", "type"], ["---"] * 4]
    rows += [[f"`{c.symbol}`", c.means, c.example, f"`{c.typed}`"] for c in table.choices]
    return "\n".join(f"| {' | '.join(row if table.name else row[2:])} |" for row in rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
