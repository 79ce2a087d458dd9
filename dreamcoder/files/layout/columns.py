"""Choosing the columns of a table that hold the report, the series, the id and the age."""

import re
from statistics import mean

from dreamcoder.errors import DreamcoderError, Note, listing, plural, warning
from dreamcoder.files.formats.table import Table, cell_text, is_blank
from dreamcoder.files.layout.ages import age_group, warn_of_young_dreamers
from dreamcoder.files.layout.header import names_content
from dreamcoder.files.layout.names import find_name, has_role, normal, with_role
from dreamcoder.files.options import ReadOptions
from dreamcoder.screening import no_report

#: The columns that every coded table begins with.
CONTRACT = (
    *("series", "id", "text", "characters", "emotions"),
    *("evidence", "confidence", "status", "coder", "scheme"),
)
#: What a cell says where a program had no value for it.
MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null"})
_RELEASED_CORPUS = {"id", "name", "number", "character", "emotion"}
_HINT = re.compile("dream|report|text|narrative|content|descri")
_WORD = re.compile(r"(?<!\S)\S*?[^\W\d_]|[^\x00-\u2e7f]{3}")
_SAMPLE = 200
_DOMINANCE = 3


def named(table: Table, wanted: str, option: str) -> str:
    """The column that the user named with `option`."""
    if (name := find_name(table.header, wanted)) is None:
        raise DreamcoderError(
            f"{table.name} has no column '{wanted}' for {option}. "
            f"Its columns are: {listing(table.header, 30)}."
        )
    return name


def holds_reports(table: Table, options: ReadOptions) -> int:
    """How likely a sheet is to be the one with the reports."""
    if options.text_column:
        return bool(find_name(table.header, options.text_column))
    lengths = prose_lengths(table)
    return bool(lengths) + names_content(list(lengths))


def is_coded_table(table: Table) -> bool:
    """Whether the table begins with the columns that `annotate` writes."""
    return table.header[:5] == list(CONTRACT[:5]) and CONTRACT[5] in table.header


def is_released_corpus(table: Table) -> bool:
    """Whether the table has the header of the paper's corpus, where `id` is the series."""
    names = set(map(normal, table.header))
    return names >= _RELEASED_CORPUS and bool(names & {"report", "text"})


def _has_no_value(table: Table, name: str) -> bool:
    return all(is_blank(c) or cell_text(c).strip().lower() in MISSING for c in table.column(name))


def pick(table: Table, role: str, given: str | None, taken: list[str | None]) -> str | None:
    """The column that the user gave for a role, or the only one whose name fits it."""
    option = f"--{role}-column"
    if given:
        return named(table, given, option)
    if role in ("series", "id") and is_released_corpus(table):
        name = named(table, "id" if role == "series" else "number", option)
        return None if name in taken else name
    free = [name for name in table.header if name not in taken and has_role(name, role)]
    if role in ("series", "id"):
        free = [name for name in free if not _has_no_value(table, name)]
    found = with_role(free, role)
    if role != "id":
        found += [f"{name}_2" for name in found if name in table.repeated]
        if len(found) > 1:
            raise DreamcoderError(
                f"{table.name}: the {role} could be in {listing(found)}. Choose with {option}."
            )
    return found[0] if found else None


def prose_lengths(table: Table) -> dict[str, float]:
    """The mean length of the sentences in each column that has some and doesn't just repeat one."""
    lengths = {}
    for index, name in enumerate(table.header):
        seen: set[str] = set()
        prose, filled = [], 0
        for _, cells in table.rows:
            cell = cells[index]
            if isinstance(cell, str) and cell.strip():
                filled += 1
                if cell not in seen and len(cell) > 7 and len(_WORD.findall(cell[:100])) > 2:
                    prose += [] if no_report(cell) else [len(cell)]
                seen.add(cell)
                if len(prose) >= _SAMPLE:
                    break
        if prose and (len(seen) > 1 or filled == 1):
            lengths[name] = mean(prose)
    return lengths


def text_candidates(table: Table, ignore: list[str | None]) -> list[str]:
    """The columns that could hold the reports; just one where the choice is clear."""
    if is_coded_table(table):
        return [table.header[2]]
    lengths = {name: n for name, n in prose_lengths(table).items() if name not in ignore}
    if not lengths:
        by_name = [name for name in table.header if has_role(name, "text") and name not in ignore]
        worded = [n for n in by_name if any(not no_report(cell_text(c)) for c in table.column(n))]
        return worded or (table.header if len(table.header) == 1 and not any(ignore) else by_name)
    # Titles and yes/no answers are short beside reports, whatever their column is called.
    long = [name for name in lengths if lengths[name] * _DOMINANCE > max(lengths.values())]
    by_name = [name for name in lengths if has_role(name, "text")]
    by_name = [name for name in by_name if name in long] or by_name
    by_name += [f"{name}_2" for name in by_name if name in table.repeated]
    if by_name and not set(by_name) & set(long):
        return by_name + long
    return by_name or [name for name in long if _HINT.search(normal(name))] or long


def text_column(table: Table, given: str | None, ignore: list[str | None]) -> str:
    if given:
        return named(table, given, "--text-column")
    found = text_candidates(table, ignore)
    if len(found) == 1:
        hinted = [n for n in table.header if _HINT.search(normal(n)) and n not in (*found, *ignore)]
        if hinted and (others := [name for name in prose_lengths(table) if name in hinted]):
            table.notes.append(
                warning(f"the text in {listing(others)} is not coded (--text-column).")
            )
        return found[0]
    problem = "the reports could be in" if found else "no column holds reports. Its columns are"
    raise DreamcoderError(
        f"{table.name}: {problem}: {listing(found or table.header)}. Choose with --text-column."
    )


def read_ages(table: Table, options: ReadOptions, note: Note) -> list[str]:
    """Each row's age group. An age column is used unasked unless --dreamer-age is given."""
    default = options.dreamer_age or "adult"
    column = None
    if options.age_column:
        column = named(
            table, options.age_column, "the dreamer's age (adult, teenager, child, or a column)"
        )
    elif not options.dreamer_age:
        column = next(iter(with_role(table.header, "age")), None)
    if column is None:
        return [default] * len(table.rows)
    cells = [cell_text(cell) for cell in table.column(column)]
    groups = {cell: age_group(cell) for cell in set(cells)}
    unread = [(n, c) for (n, _), c in zip(table.rows, cells, strict=True) if not groups[c]]
    if options.age_column and (bad := next((row for row in unread if row[1].strip()), None)):
        raise DreamcoderError(
            f"{table.name}, row {bad[0]}, column '{column}': '{bad[1][:30]}' is not an age. "
            "Type the years, or adult, teenager or child."
        )
    guessed = f"; {plural(len(unread), 'row')} with no clear age taken as {default}"
    note(f"{table.name}: the dreamer's age from '{column}'{guessed if unread else ''}.")
    ages = [groups[cell] or default for cell in cells]
    warn_of_young_dreamers(table.name, ages, note, asked=bool(options.age_column))
    return ages


def carried_names(names: list[str]) -> dict[str, str]:
    """What each input column is called in the output, where it must not clash with ours."""
    taken = {name.casefold() for name in (*names, *CONTRACT)}
    renamed = {}
    for name in names:
        renamed[name] = name
        if name.casefold() in CONTRACT:
            while renamed[name].casefold() in taken:
                renamed[name] = "input_" + renamed[name]
            taken.add(renamed[name].casefold())
    return renamed
