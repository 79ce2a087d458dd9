"""Choosing the columns of a table that hold the reports, and finding the others by name."""

import re
from itertools import filterfalse, islice
from math import inf
from statistics import mean

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.header import PLAIN_NAME, names_content
from dreamcoder.files.layout.names import find_name, has_role, normal, rank, with_role, words
from dreamcoder.files.options import ReadOptions
from dreamcoder.messages import listing
from dreamcoder.text.screening import no_report

#: The columns that every coded table begins with.
CONTRACT = (
    *("series", "id", "text", "characters", "emotions"),
    *("evidence", "confidence", "status", "coder", "scheme"),
)
#: What a cell says where a program had no value for it.
MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null"})
_HINT = re.compile("dream|report|text|narrative|content|descri")
_WORD = re.compile(r"(?<!\S)\S*?[^\W\d_]|[^\x00-\u2e7f]{3}")
_SAMPLE, _DOMINANCE = 200, 3


def named(table: Table, wanted: str, option: str) -> str:
    """The column that the user named with `option`."""
    if (name := find_name(table.header, wanted)) is None:
        known = f"Its columns are: {listing(table.header, 30)}"
        raise DreamcoderError(f"{table.name} has no column '{wanted}' for {option}. {known}.")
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
    names = {normal(name).replace("report", "text") for name in table.header}
    return names >= {"id", "name", "number", "character", "emotion", "text"}


def by_role(table: Table, names: list[str], role: str) -> list[str]:
    """The columns with a value whose name or question fits a role, the surest first."""
    ranks = {name: min(rank(name, role), rank(table.labels.get(name, ""), role)) for name in names}
    fitting = sorted((name for name in names if ranks[name] < inf), key=ranks.__getitem__)
    return [name for name in fitting if {*map(str.lower, table.texts(name))} - MISSING - {""}]


def pick(table: Table, role: str, given: str | None, taken: list[str | None]) -> str | None:
    """The column that the user gave for a role, or the only one whose name fits it."""
    if given:
        return named(table, given, f"--{role}-column")
    found = with_role([name for name in table.header if name not in taken], role)
    found += [f"{name}_2" for name in found if name in table.repeated]
    if len(found) > 1:
        problem = f"the {role} could be in {listing(found)}"
        raise DreamcoderError(f"{table.name}: {problem}. Choose with --{role}-column.")
    return found[0] if found else None


def prose_lengths(table: Table) -> dict[str, float]:
    """The mean length of the sentences in each column that has some and doesn't just repeat one."""
    lengths = {}
    for index, name in enumerate(table.header):
        cells = [c for _, row in table.rows if isinstance(c := row[index], str) and c.strip()]
        worded = (c for c in dict.fromkeys(cells) if len(c) > 7 and _WORD.findall(c[:100])[2:])
        prose = [len(cell) for cell in islice(filterfalse(no_report, worded), _SAMPLE)]
        if prose and (len(set(cells)) > 1 or not cells[1:]):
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
    if by_name and not set(by_name) & set(long):
        return by_name + long
    asked = {name: f"{name} {table.labels.get(name, '')}" for name in lengths}
    hinted = [name for name in long if _HINT.search(normal(asked[name]))]
    # `Dream 2` or `second dream` beside `Dream` holds reports too, however short.
    called = {name: words(name if by_name else asked[name]) for name in lengths}
    stem = {name: re.sub(r"\d|^\w+ (?=dream$)| ", "", called[name]) for name in lengths}
    alike = [name for name in lengths if stem[name] in map(stem.get, by_name or hinted)]
    if alike and (others := [name for name in hinted if name not in alike]):
        table.notes.append(f"kept, but not coded: {listing(others)} (--text-column a,b).")
    return alike or long


def text_column(table: Table, given: str | None, ignore: list[str | None]) -> str:
    found = [named(table, given, "--text-column")] if given else text_candidates(table, ignore)
    lone = table.header[0] if len(table.places) == 1 and not given else "text"
    if not (has_role(lone, "text") or "_" in lone or PLAIN_NAME.fullmatch(words(lone))):
        advice = f'Add --text-column "{lone}" if it is a header, or else a first row that says text'
        raise DreamcoderError(f"{table.name}: '{lone}' could be the first report. {advice}.")
    if len(found) == 1:
        return found[0]
    problem = "the reports could be in" if found else "no column holds reports. Its columns are"
    advice = "Choose with --text-column" + (", or name several, as in a,b,c" if found else "")
    raise DreamcoderError(f"{table.name}: {problem}: {listing(found or table.header)}. {advice}.")


def carried_names(names: list[str]) -> dict[str, str]:
    """What each input column is called in the output, where it must not clash with ours."""
    taken = {name.casefold() for name in (*names, *CONTRACT)}
    renamed = {name: name for name in names}
    for name in (name for name in names if name.casefold() in CONTRACT):
        while renamed[name].casefold() in taken:
            renamed[name] = "input_" + renamed[name]
        taken.add(renamed[name].casefold())
    return renamed
