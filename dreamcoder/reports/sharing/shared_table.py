"""A row for each dream of a study. Every cell is made here, so no word of the input slips in."""

import datetime as dt
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from dreamcoder.files.coded.coded_table import table_rows
from dreamcoder.files.formats.variable import Variable, as_numbers
from dreamcoder.files.private_columns import LISTED, private_columns
from dreamcoder.messages import listing, log
from dreamcoder.records import Code, CodedBy, CodedDream, Dream, Status
from dreamcoder.reports.dictionary import code_variable, count_variables, described
from dreamcoder.reports.sharing.columns import Treatment, cells_of, treatments
from dreamcoder.reports.sharing.key import Key
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS
from dreamcoder.statistics.counts import count
from dreamcoder.statistics.measures import PLACE
from dreamcoder.study.grouping import Group
from dreamcoder.study.study import Study

#: Shared only if asked for: in a survey, a row's place can tell whose it is.
POSITION = "position"
#: What groups can be made by without naming anyone.
_TIMES = frozenset({"year", "month", "decade", "block"})

Column = tuple[Variable, list[object]]


@dataclass(frozen=True)
class SharedTable:
    variables: list[Variable]
    rows: list[list[object]]


def shared_table(
    study: Study, key: Key, asked: Collection[str], public: Collection[str]
) -> SharedTable:
    """`asked` are the columns to keep as they are, and `public` the models that may be named."""
    date = _date_column(study, asked)
    who = list(_who(study, key, asked))
    ours = [*_dates(study, date), *_codes(study, key, public), *_counts(study)]
    taken = {variable.name.casefold() for variable, _ in (*who, *ours)}
    theirs = [
        (replace(own, name=f"input_{own.name}") if own.name.casefold() in taken else own, cells)
        for own, cells in _carried(study, key, asked, date)
    ]
    variables, cells = zip(*who, *theirs, *ours, strict=True)
    # The table's own order may be that of the alphabet, or of enrolment.
    names = [variable.name for variable in variables]
    places = [names.index(n) for n in ("series", "dreamer", "date", "id") if n in taken]
    rows = list(map(list, zip(*cells, strict=True)))
    rows.sort(key=lambda row: [str(row[place]) for place in places])
    return SharedTable(list(variables), rows)


def _who(study: Study, key: Key, asked: Collection[str]) -> Iterator[Column]:
    corpus, indices = study.corpus, study.counted
    dreams = [row.dream for row in study.rows(indices)]
    dreamers, groups = dict(enumerate(corpus.dreamers)), dict[int, Group]()
    for side in reversed(study.sides):
        groups |= dict.fromkeys(side.group.members, side.group)
        if side.dreamers:
            owners = (side.dreamers[owner] for owner in side.dreams.owners)
            dreamers |= zip(side.group.members, owners, strict=True)

    def person(name: str) -> str:
        return key.pseudonym("series or dreamer", name, prefix="P")

    def label(group: Group) -> str:
        plain = group.keys and group.keys.keys() <= {*_TIMES, *asked}
        return " / ".join(group.keys.values()) if plain else key.pseudonym("group", group.name)

    yield Variable("series", "Pseudonym of the series"), [person(dream.series) for dream in dreams]
    yield Variable("dreamer", "Pseudonym of the dreamer"), [person(dreamers[i]) for i in indices]
    ids: list[object] = [key.pseudonym("id", d.id, series=d.series, prefix="R") for d in dreams]
    yield Variable("id", "Pseudonym of the report"), ids
    if POSITION in asked and POSITION not in corpus.carried:
        places = defaultdict[str, Iterator[int]](lambda: itertools.count(1))
        variable = Variable(POSITION, "The report's place among the dreamer's, in the coded table")
        yield variable, [next(places[dreamers[index]]) for index in indices]
    if len(study.sides) > 1 and any(
        groups[index].name != dream.series for index, dream in zip(indices, dreams, strict=True)
    ):
        yield described(["group"])[0], [label(groups[index]) for index in indices]


def _date_column(study: Study, asked: Collection[str]) -> str | None:
    """A date of birth is not the dream's."""
    corpus = study.corpus
    found = corpus.date_columns()
    if found and not corpus.choice.date_column:
        private = private_columns(corpus.rows, corpus.dreamers)
        found = [name for name in found if name not in private and "birth" not in name.lower()]
    if len(found) > 1 and not {*found} <= {*asked}:
        log.info(f"To share the dreams' dates, name them with --date-column: {listing(found)}.")
    return found[0] if len(found) == 1 else None


def _dates(study: Study, column: str | None) -> Iterator[Column]:
    if column is None:
        return
    dates = study.corpus.dates(column, study.rows(study.counted))
    cells: list[object] = [d and (d.written(3) or d.written(2) or d.written(1)) for d in dates]
    if all(all(date) for date in dates if date):
        cells = [date and dt.date(*date) for date in dates]
    yield Variable("date", "Date of the dream (ISO 8601), as exactly as it is known"), cells


def _codes(study: Study, key: Key, public: Collection[str]) -> Iterator[Column]:
    who, indices = study.corpus.who, study.counted

    def coder(row: CodedDream) -> CodedBy:
        if not row.coder or row.coder in public:
            return row.coded_by
        prefix = "model" if row.coded_by.is_model else "coder"
        return replace(row.coded_by, name=key.pseudonym("coder", row.coder, prefix=prefix))

    def wordless(code: Code) -> Code:
        return Code(code.symbol, code.parties)

    bare = [
        CodedDream(
            Dream("", "", ""), who.codings[i].mapped(wordless), Status(row.state), coder(row)
        )
        for i, row in zip(indices, study.rows(indices), strict=True)
    ]
    coded = {name for index in indices for name in who.codings[index].codes}
    variables = described(["status", "coder", "confidence", "scheme"])
    for name, category in CATEGORIES.items():
        variable = code_variable(category)
        if category is CHARACTERS and who.applied(indices):
            variable = replace(
                variable, label=f"{variable.label}. Names as the reports explain them"
            )
        variables += [variable] * (name in coded)
    cells = zip(*table_rows(bare, [variable.name for variable in variables]), strict=True)
    yield from zip(variables, map(list, cells), strict=True)


def _counts(study: Study) -> Iterator[Column]:
    """A count that was not coded is empty."""
    corpus, indices = study.corpus, study.counted
    yield described(["words"])[0], [corpus.words[index] or None for index in indices]
    counts = count([corpus.who.codings[index] for index in indices])
    for variable, measure, is_whole in count_variables():
        place = PLACE[measure.key]
        if (coded := counts.coded[:, place]).any():
            cells = (counts.denominators if is_whole else counts.numerators)[:, place].tolist()
            yield variable, [n if has else None for n, has in zip(cells, coded, strict=True)]


def _carried(study: Study, key: Key, asked: Collection[str], date: str | None) -> Iterator[Column]:
    found = {c: t for c, t in treatments(study.corpus, asked).items() if c not in (date, LISTED)}
    for name, treatment in found.items():
        every, label = cells_of(study.corpus, name), f"The study's own column '{name}'"
        cells = [every[index] for index in study.counted]
        if treatment is Treatment.PSEUDONYMS:
            hidden: list[object] = [cell and key.pseudonym(name, cell) for cell in cells]
            yield Variable(name, f"{label}, with pseudonyms for its values", nominal=True), hidden
        elif treatment is Treatment.KEPT:
            numbers = as_numbers(cells)
            yield Variable(name, label, nominal=not numbers), list(numbers or cells)
    said = {
        Treatment.KEPT: "Shared as they are: {}.",
        Treatment.PSEUDONYMS: "Shared with pseudonyms for their values: {}.",
        Treatment.LEFT_OUT: "Left out, as they could identify someone: {}.",
    }
    for treatment, line in said.items():
        if names := [name for name, own in found.items() if own is treatment]:
            log.info(line.format(listing(names, len(names))))
    if {*found.values()} - {Treatment.KEPT}:
        log.info("If a column names nobody, --keep-columns shares it as it is.")
