"""Each group's counts, and its comparisons with the norms or with another group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dreamcoder.analysis import comparison, model_error
from dreamcoder.analysis.audit import Audit, match_sample
from dreamcoder.analysis.comparison import Estimate
from dreamcoder.analysis.corpus import Choice, Corpus
from dreamcoder.analysis.counts import count
from dreamcoder.analysis.estimation import Sampled, estimate_group, why_uncorrected
from dreamcoder.analysis.grouping import Group, make_groups, reference_group
from dreamcoder.analysis.measures import FURTHER, INDICATORS, MEASURES, PLACE, WORDS
from dreamcoder.analysis.model_error import ErrorRanges, Model
from dreamcoder.analysis.study import AGAINST, DREAMERS, DREAMS, SEXES, Study, Summary
from dreamcoder.errors import DreamcoderError, Note, listing, plural
from dreamcoder.files.layout.names import with_role
from dreamcoder.records import CodedDream, Coding
from dreamcoder.scheme.codes import FULL, MERGED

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
    note: Note,
    *,
    seed: int | None = 0,
    models: Sequence[Model] = (),
    sample: Sequence[CodedDream] | None = None,
    margin: float = 0.05,
) -> Study:
    """`sample` is a blind hand-coded draw that corrects the rows. No seed, no intervals."""
    if against.group and (against.norms or against.sex_column):
        raise DreamcoderError("Compare with the norms or --against a group, not both at once.")
    corpus = Corpus(rows, choice, note)
    chosen = make_groups(corpus, choice, note)
    other = reference_group(corpus, choice, chosen.groups, against.group) if against.group else None
    if other and all(group.members == other.members for group in chosen.groups):
        raise DreamcoderError(f"'{other.name}' has the very dreams that were chosen. Name others.")
    if other:
        series = dict.fromkeys(corpus.rows[index].dream.series for index in other.members)
        note(f"Comparing with {plural(len(other.members), 'dream')} of series {listing(series)}.")
    groups = [*chosen.groups, other] if other else chosen.groups
    audit = None if sample is None else match_sample(corpus, groups, sample)
    codings = _in_one_scheme(corpus, groups, audit, note)
    counts, known = count(codings, corpus.words), {model.coder: model for model in models}
    study = Study(corpus, choice, chosen, counts, corpus.dreamers(), known, audit, margin, seed)
    named = bool(choice.dreamer_column or choice.resample or corpus.participant_column())
    study.summaries = [_summarise(study, group, codings, named) for group in chosen.groups]
    if other:
        study.reference = _summarise(study, other, codings, named)
    if not (choice.dreamer_column or choice.resample) and any(s.pulls for s in study.sides):
        note(
            "Where a group has several dreamers, whole dreamers are resampled. If you mean only "
            "these dreamers, or the series aren't people, add --resample dreams."
        )
    sexes = [] if other else _sexes(corpus, against, note)
    errors = {coder: model.error_ranges() for coder, model in known.items()}
    for summary in study.summaries:
        if study.reference and summary.group.members != study.reference.group.members:
            _compare(summary, AGAINST, study.reference.values, errors, study.reference)
        elif sexes:
            found = {sexes[index] for index in summary.group.members}
            for sex in [sex for sex in SEXES if found == {sex}] or SEXES:
                _compare(summary, sex, comparison.norms(sex), errors)
    return study


def _compare(
    summary: Summary,
    name: str,
    values: Mapping[str, Estimate | None],
    errors: ErrorRanges,
    other: Summary | None = None,
) -> None:
    """`values` are the norms', or those of the `other` group."""
    pulls = None
    if other and len(shared := summary.pulls.keys() & other.pulls.keys()) > 1:
        summary.paired, absent = len(shared), np.zeros(len(MEASURES))
        dreamers = sorted(summary.pulls | other.pulls)
        pulls = np.array([[s.pulls.get(d, absent) for s in (summary, other)] for d in dreamers])
    results = summary.comparisons[name] = {}
    for family in INDICATORS, FURTHER:
        found = {}
        for measure in family:
            ours, theirs = summary.values[measure.key] or Estimate(0, 0), values.get(measure.key)
            own = None if pulls is None else pulls[..., PLACE[measure.key]]
            if not theirs or not (result := comparison.compare(ours, theirs, measure.is_rate, own)):
                continue
            found[measure.key] = result
            sides = summary.shares[measure.key], other.shares[measure.key] if other else {}
            if verdict := model_error.verdict(measure, result, sides, errors):
                summary.verdicts.setdefault(name, {})[measure.key] = verdict
        results |= comparison.with_holm(found)


def _in_one_scheme(
    corpus: Corpus, groups: list[Group], audit: Audit | None, note: Note
) -> list[Coding]:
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
        note(f"Full and merged codes are mixed, so all count as merged, in: {listing(mixed)}.")
    return codings


def _summarise(study: Study, group: Group, codings: list[Coding], named: bool) -> Summary:
    """`named` is true where the dreamers are known even if a series is only a file's name."""
    rows, counts = study.rows(group.members), study.counts.take(group.members)
    scheme = FULL if all(codings[index].scheme == FULL for index in group.members) else MERGED
    names, owners = np.unique([study.dreamers[i] for i in group.members], return_inverse=True)
    named = named or not any(row.dream.named_after_file and not row.dream.dreamer for row in rows)
    unit = DREAMERS if named and len(names) > 1 and study.choice.resample != DREAMS else DREAMS
    sampled = None
    if (audit := study.audit) and (
        drawn := {n: index for n, index in enumerate(group.members) if index in audit.codings}
    ):
        hand = [audit.codings[index] for index in drawn.values()]
        hand = [coding.merged() for coding in hand] if scheme == MERGED else hand
        sampled = Sampled(list(drawn), count(hand), [audit.weights[i] for i in drawn.values()])
    owners = owners if unit == DREAMERS else np.arange(len(rows))
    values, pulls = estimate_group(counts, owners, study.seed, sampled)

    shares = model_error.model_shares(rows, counts)
    for key, estimate in values.items():
        if key == WORDS.key or (estimate and estimate.correction):
            shares[key] = {}
    models = [
        study.models[c] for c in {c for own in shares.values() for c in own} & {*study.models}
    ]
    weak = dict(
        sorted((w for model in models for w in model.weak_categories.items()), reverse=True)
    )
    each = dict(zip(names.tolist(), pulls, strict=True)) if unit == DREAMERS else {}
    summary = Summary(group, scheme, unit, values, shares, weak, each)
    if audit:
        summary.sampled = len(sampled.indices) if sampled else 0
        summary.uncorrected = {
            key: why_uncorrected(sampled, PLACE[key])
            for key, estimate in values.items()
            if estimate and estimate.denominator and not estimate.correction and key != WORDS.key
            # Codes that are a person's need no audit.
            if sampled or shares[key]
        }
    return summary


def _sexes(corpus: Corpus, against: Against, note: Note) -> list[str]:
    """The norms that suit each row: "male", "female", or "both". Empty for no comparison."""
    if against.norms:
        return [] if against.norms == "none" else [against.norms] * len(corpus.rows)
    column = against.sex_column and corpus.find(against.sex_column, "--sex-column")
    if not (column := column or next(iter(with_role(corpus.columns, "sex")), None)):
        return ["both"] * len(corpus.rows)
    cells = corpus.values(column)
    note(f"The norms are chosen by the dreamer's sex in '{column}' (--norms overrides it).")
    if unread := [c for c in dict.fromkeys(cells) if c and c.lower() not in _SEX_WORDS]:
        note(f"'{column}' is not male or female in {listing(unread, 5)}: those get both norms.")
    return [_SEX_WORDS.get(cell.lower(), "both") for cell in cells]


def overview(rows: Sequence[CodedDream], models: Sequence[Model] = ()) -> Study | None:
    """Each series' indicators with no comparison, as a coded workbook shows them."""
    if not any(row.coding for row in rows):
        return None
    return analyse(rows, Choice(), Against("none"), lambda _: None, seed=None, models=models)
