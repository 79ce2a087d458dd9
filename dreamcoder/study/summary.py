"""Each group's counts, and its comparisons with the norms or with another group."""

from collections.abc import Sequence
from dataclasses import dataclass

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.layout.names import with_role
from dreamcoder.messages import listing, log, plural, quietly
from dreamcoder.records import CodedDream, Coding
from dreamcoder.statistics.counts import count
from dreamcoder.statistics.model_error import Known, Model
from dreamcoder.study.audit import Audit, match_sample
from dreamcoder.study.contrast import against_group, against_norms
from dreamcoder.study.corpus import Choice, Corpus
from dreamcoder.study.grouping import Group, make_groups, reference_group
from dreamcoder.study.side import Sides
from dreamcoder.study.study import SEXES, Study
from dreamcoder.study.usable_rows import with_models

_SEX_WORDS = {
    **dict.fromkeys(("m", "male", "man", "men", "boy"), "male"),
    **dict.fromkeys(("f", "female", "woman", "women", "girl", "w"), "female"),
}


@dataclass(frozen=True)
class Against:
    """What groups are compared with: `norms` (male, female, both, none), or another group."""

    norms: str | None = None
    sex_column: str | None = None
    group: str | None = None


def analyse(
    rows: Sequence[CodedDream],
    choice: Choice,
    against: Against,
    *,
    models: Sequence[Model] = (),
    sample: Sequence[CodedDream] | None = None,
    margin: float = 0.05,
) -> Study:
    """`sample` is a blind hand-coded draw that corrects the rows."""
    if against.group and (against.norms or against.sex_column):
        raise DreamcoderError("Compare with the norms or --against a group, not both at once.")
    coders = {model.coder for model in models}
    corpus = Corpus(with_models(rows, coders), choice)
    chosen = make_groups(corpus, choice)
    other = reference_group(corpus, choice, chosen.groups, against.group) if against.group else None
    corpus.refuse_unused()
    if other and all({*group.members} == {*other.members} for group in chosen.groups):
        raise DreamcoderError(f"'{other.name}' has the very dreams that were chosen. Name others.")
    if other:
        series = dict.fromkeys(corpus.rows[index].dream.series for index in other.members)
        log.info(
            f"Comparing with {plural(len(other.members), 'dream')} of series {listing(series)}."
        )
    groups = [*chosen.groups, other] if other else chosen.groups
    _count_once(corpus, groups)
    own = {index for group in chosen.groups for index in group.members}
    sample = sample and with_models(sample, coders)
    audit = None if sample is None else match_sample(corpus, groups, own, sample)
    counts = count(codings := _in_one_scheme(corpus, groups, audit), corpus.words)
    study = Study(corpus, choice, chosen, counts, corpus.dreamers(), Known(models), audit, margin)
    sides = Sides(study, codings)
    reference = sides.of(other) if other else None
    study.reference = reference.summary if reference else None
    theirs = set(other.members if other else ())
    sexes = [] if other else _sexes(corpus, against)
    for group in chosen.groups:
        side = sides.of(group)
        study.summaries.append(side.summary)
        if reference and {*group.members} != theirs:
            against_group(side, reference, sides)
        elif sexes:
            found = {sexes[index] for index in group.members}
            for sex in [sex for sex in SEXES if found == {sex}] or SEXES:
                against_norms(side, sex, study.known)
    if not (choice.dreamer_column or choice.resample) and any(s.dreamers for s in study.sides):
        log.info(
            "Where a group has several dreamers, the result speaks of people like them. If you "
            "mean only these dreamers, or the series aren't people, add --resample dreams."
        )
    return study


def _count_once(corpus: Corpus, groups: list[Group]) -> None:
    """Takes out of each group the rows that repeat another's series, id and report."""
    repeats = set[int]()
    for group in groups:
        first: dict[tuple[str, str, str], int] = {}
        again = set()
        for index in group.members:
            row = corpus.rows[index]
            name = row.dream.series, row.dream.id, row.dream.text
            if not corpus.words[index] or (earlier := first.setdefault(name, index)) == index:
                continue
            if _written(row) != _written(corpus.rows[earlier]):
                raise DreamcoderError(
                    f"Report {row.dream.id} of {row.dream.series} is there twice, with different "
                    "codes. Delete one, or choose with --where, as in --where coder=NAME."
                )
            again.add(index)
        group.members = [index for index in group.members if index not in again]
        repeats |= again
    if repeats:
        log.info(f"Left out {plural(len(repeats), 'row')} with the series, id and text of another.")


def _written(row: CodedDream) -> dict[str, list[str]]:
    codes = row.coding.codes if row.coding else {}
    return {name: sorted(code.written for code in own) for name, own in codes.items()}


def _in_one_scheme(corpus: Corpus, groups: list[Group], audit: Audit | None) -> list[Coding]:
    """Each row's codes. A group with any merged codes, its audit's too, is merged whole."""
    codings = [row.coding for row in corpus.rows if row.coding]
    by_hand, mixed = audit.codings if audit else {}, []
    for group in groups:
        schemes = {codings[index].scheme for index in group.members}
        if len(schemes | {by_hand[i].scheme for i in group.members if i in by_hand}) > 1:
            mixed.append(group.name)
            for index in group.members:
                codings[index] = codings[index].merged()
    if mixed:
        log.info(f"Full and merged codes are mixed, so all count as merged, in: {listing(mixed)}.")
    return codings


def _sexes(corpus: Corpus, against: Against) -> list[str]:
    """The norms that suit each row: "male", "female", or "both". Empty for no comparison."""
    if against.norms:
        return [] if against.norms == "none" else [against.norms] * len(corpus.rows)
    column = against.sex_column and corpus.find(against.sex_column, "--sex-column")
    if not (column := column or next(iter(with_role(corpus.columns, "sex")), None)):
        return ["both"] * len(corpus.rows)
    cells = corpus.values(column)
    log.info(f"The norms are chosen by the dreamer's sex in '{column}' (--norms overrides it).")
    if unread := [c for c in dict.fromkeys(cells) if c and c.lower() not in _SEX_WORDS]:
        log.info(f"'{column}' is not male or female in {listing(unread, 5)}: those get both norms.")
    return [_SEX_WORDS.get(cell.lower(), "both") for cell in cells]


def overview(rows: Sequence[CodedDream], models: Sequence[Model] = ()) -> Study | None:
    """Each series' indicators with no comparison, as a coded workbook shows them."""
    if not any(row.coding for row in rows):
        return None
    with quietly():
        return analyse(rows, Choice(), Against("none"), models=models)
