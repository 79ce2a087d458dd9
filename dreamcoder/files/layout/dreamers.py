"""Whose dream each row of a table is, and which dream of theirs: by names and by values."""

import re
import shlex
import unicodedata
from collections import Counter
from itertools import accumulate, groupby, pairwise

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout import names
from dreamcoder.files.layout.columns import by_role, is_coded_table, is_released_corpus, named
from dreamcoder.files.layout.names import has_role, rank, words
from dreamcoder.files.options import ReadOptions
from dreamcoder.messages import listing

_CODE = re.compile(rf"(?i)(?=.*\d)(?:[a-z][\w-]*|[\da-f-]{{16,}})|\S+@\S+|(?:{names.PERSON}) \d+")
_FILE = re.compile(r"[^@]{1,80}\.[a-z]\w{1,3}")
_COMPOUND = re.compile(rf"[^\W\d][\w/\\.-]*|\d+[-_][\w.-]*\d\w*|{_FILE.pattern}")
_NAME = re.compile(r"[^\W\d]{2,}(?:[ -][A-Z]\w*\.?)?$|\d{3,}$")
_OTHER_ROLES = names.ROLES.keys() - {"id", "series"}
_MEASURE = re.compile(r"(?i)-?\d*[.,]\d+|.*%|yes|no|true|false|(?:fe)?male|n?rem|.{60,}")


def series_and_id(
    table: Table, options: ReadOptions, text: str | None, record: list[str]
) -> tuple[str | None, str | None]:
    """The columns of the dreamer and of the dream's id. Stops rather than pool people."""
    ident = options.id_column and named(table, options.id_column, "--id-column")
    reports = table.texts(text) if text else [""] * len(table.rows)
    free = [name for name in table.header if name not in (text, ident, *record)]
    for name in [name for name in table.header if options.series_column == f"start of {name}"]:
        table.add_column(f"start of {name}", names.name_starts(table.texts(name)))
    corpus = is_released_corpus(table) and not (ident and words(ident) == "id")
    if wanted := options.series_column or (corpus and "id"):
        series = None if wanted == "none" else named(table, wanted, "--series-column")
    elif not (series := _named_dreamer(table, free)) and not options.dreamer_column:
        series = _unnamed_dreamer(table, free, reports)
    owners = table.texts(series) if series else [""] * len(reports)
    for name in () if ident else by_role(table, [name for name in free if name != series], "id"):
        # The less sure the name, the more is asked of the values.
        cells, doubt = table.texts(name), 0 if corpus else rank(name, "id")
        rows = {row for row in zip(cells, owners, reports, strict=True) if row[0]}
        is_key = len({row[: 2 if doubt < 4 else 1] for row in rows}) == len(rows)
        tells_apart = is_key and not any(map(_MEASURE.fullmatch, cells))
        if "%" not in cells[0] and (doubt < 2 or tells_apart):
            return series, name
    return series, ident


def _named_dreamer(table: Table, free: list[str]) -> str | None:
    # A "Subject" that is another phrase in every row says what the dream is about.
    topic = names.find_name(free, "subject")
    if topic and len({c for c in table.texts(topic) if re.search(r" \D", c)}) == len(table.rows):
        free = [name for name in free if name != topic]
    best = names.with_role(found := by_role(table, free, "series"), "series") or found
    best += [f"{name}_2" for name in best if name in table.repeated]
    cells = list(map(table.texts, best))
    if any(len(set(own)) != len(set(zip(*cells, strict=True))) for own in cells):
        problem = f"the series could be in {listing(best)}"
        raise DreamcoderError(f"{table.name}: {problem}. Choose with --series-column.")
    return best[0] if best else None


def _unnamed_dreamer(table: Table, free: list[str], reports: list[str]) -> str | None:
    """An id that most reports share with others is the dreamer's. Any other sign is a doubt."""
    marks = [n for n in free if re.search(names.COUNTER, words(n)) or has_role(n, "age", "sex")]
    beside, doubts, worded = {name: table.texts(name) for name in marks}, [], any(reports)
    each = reports if worded else range(len(reports))  # A report that is there twice counts once.
    for name in free:
        said, spelt = words(table.labels.get(name, name)), dict[str, str]()
        cells = [spelt.setdefault(cell.casefold(), cell) for cell in table.texts(name)]
        if table.header_row and (starts := _people_within(cells)):
            doubts.append((True, f"start of {name}", listing(starts, 3)))
        if re.search(names.NO_PERSON, said) or has_role(name, *_OTHER_ROLES):
            continue
        sizes = Counter(cell for cell, _ in set(zip(cells, each, strict=True)) if cell)
        shared = sum(size for size in sizes.values() if size > 1)
        if len(sizes) < 2 or not shared or any(map(_MEASURE.fullmatch, sizes)):
            continue
        mostly = 2 * shared > sizes.total()
        in_runs = len(list(groupby(filter(None, cells)))) == len(sizes) and "0" not in sizes
        is_rating = all(map(str.isdecimal, sizes)) and (not mostly or min(map(len, sizes)) < 3)
        signs = (in_runs or not is_rating) and any(_goes_with(cells, *o) for o in beside.items())
        plain = re.fullmatch("(?:record |unique |study )?id", said)
        if plain and (signs or (worded and mostly)):
            return name
        hinted = re.search(names.A_PERSON, said) or all(map(_CODE.fullmatch, sizes))
        unexplained = mostly and re.fullmatch(names.OPEN, said) and all(map(_NAME.match, sizes))
        if signs or unexplained or (hinted and (worded or not plain)):
            doubts.append((not hinted, name, listing(sorted(sizes), 3)))
    for _, name, examples in sorted(doubts)[:1]:
        raise DreamcoderError(
            f"{table.name}: {listing(repr(d[1]) for d in sorted(doubts))} could name the dreamer "
            f"({examples}). If so, add --series-column {shlex.quote(name)}. If the reports are all "
            "one person's, or each by another person, add --series-column none."
        )
    return None


def _people_within(cells: list[str]) -> list[str]:
    """The starts that the names of files share, or codes whose ends recur too: `S1_N2`, `S2_N2`."""
    own = sorted({*cells} - {""})
    if 2 * len(own) <= len(cells) or not all(map(_COMPOUND.fullmatch, own)):
        return []
    starts = Counter(each := names.name_starts(own))
    recur = len(set(map(str.removeprefix, own, each))) < len(own) or _FILE.fullmatch(own[0])
    return list(starts) if recur and "" not in starts and 1 < len(starts) < len(own) else []


def _goes_with(cells: list[str], name: str, beside: list[str]) -> bool:
    """Whether each value has one age or sex of its own, or a count that starts again."""
    pairs = sorted(((c, b) for c, b in zip(cells, beside, strict=True) if b), key=lambda p: p[0])
    steps = [(a[1], b[1]) for a, b in pairwise(pairs) if a[0] == b[0]]
    if has_role(name, "age", "sex"):
        several = len(set(cells)) > 1 + has_role(name, "sex") and len({b for _, b in pairs}) > 1
        return bool(steps) and several and all(a == b for a, b in steps)
    counts = all(a.isdecimal() and a.zfill(9) < b.zfill(9) for a, b in steps)
    return bool(steps) and counts and len({b for _, b in pairs}) < len(pairs)


def series_names(table: Table, column: str, reports: list[str], options: ReadOptions) -> list[str]:
    """Each row's series, in its first spelling. A name typed once holds for the rows below it."""
    typed, first, spelt = table.texts(column), dict[str, str](), dict[str, str]()
    for name in dict.fromkeys(typed):
        key = "".join(unicodedata.normalize("NFKC", name).casefold().split()).strip(".,;:'")
        spelt[name] = first.setdefault(key.lstrip("0") or key[:1], name)
    if respelt := [f"{a} as {b}" for a, b in spelt.items() if a != b]:
        table.notes.append(f"the same dreamer, spelt another way: {listing(respelt, 5)}.")
    series, given = [spelt[name] for name in typed], [name for name in typed if name]
    unnamed = [row[0] for row, n, r in zip(table.rows, typed, reports, strict=True) if r and not n]
    if unnamed and typed[0] and len(set(given)) == len(given) <= 2 * len(unnamed):
        table.notes.append(f"a name in '{column}' holds for the rows below it.")
        series = list(accumulate(series, lambda above, name: name or above, initial=""))[1:]
    elif unnamed and not options.series_column and not is_coded_table(table):
        raise DreamcoderError(
            f"{table.name}: '{column}' names no dreamer in row {listing(unnamed, 5)}. Fill it in, "
            f"or add --series-column {shlex.quote(column)} to count those as one more series."
        )
    return series
