"""Each group's counts, and its comparisons with the norms or with another group."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dreamcoder.analysis import comparison, model_error
from dreamcoder.analysis.comparison import Comparison, Estimate
from dreamcoder.analysis.counts import Counts, count
from dreamcoder.analysis.grouping import Choice, Corpus, Group, make_groups, reference_group
from dreamcoder.analysis.measures import CORE, FULL_CODES, INDICATORS, MEASURES, PLACE, Measure
from dreamcoder.errors import DreamcoderError, Note, listing, plural
from dreamcoder.files.layout.names import with_role
from dreamcoder.records import CodedDream
from dreamcoder.scheme.codes import FULL, MERGED

AGAINST = "against"
SEXES = ("male", "female")
NOT_CODED = "not coded"
NEEDS_FULL_CODES = "not available: the merged scheme doesn't keep these apart"
NOTHING_TO_DIVIDE = "nothing to divide by"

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
    seed: int = 0
    model_errors: model_error.ErrorRanges = field(default_factory=dict)


@dataclass
class Summary:
    """`comparisons` has an entry for each reference: "male", "female" or "against".

    So has `verdicts`, where a model coded more of one side than of the other.
    """

    group: Group
    scheme: str
    unit: str
    words: Estimate
    values: dict[str, Estimate | None]
    comparisons: dict[str, dict[str, Comparison]] = field(default_factory=dict)
    verdicts: dict[str, dict[str, str]] = field(default_factory=dict)

    def doubted(self, reference: str, key: str) -> bool:
        """Whether a difference may be a model's error."""
        return self.verdicts.get(reference, {}).get(key) not in (None, model_error.BEYOND)

    def reason(self, measure: Measure) -> str:
        """Why a measure has no value, if it hasn't."""
        if (estimate := self.values[measure.key]) is not None:
            return "" if estimate.denominator else NOTHING_TO_DIVIDE
        merged = self.scheme == MERGED and FULL_CODES in measure.needs
        return NEEDS_FULL_CODES if merged and self.values["animal"] else NOT_CODED


@dataclass
class Study:
    """All that `stats` worked out. `reference` is the group that the others are compared with."""

    corpus: Corpus
    choice: Choice
    counts: Counts
    dreamers: list[str]
    summaries: list[Summary] = field(default_factory=list)
    reference: Summary | None = None

    @property
    def indicators(self) -> list[Measure]:
        """The eight from characters and emotions, or all 29 where other categories were coded."""
        others = (s.values[m.key] for s in self.summaries for m in INDICATORS[len(CORE) :])
        return INDICATORS if any(others) else CORE

    @property
    def references(self) -> list[str]:
        used = {name for summary in self.summaries for name in summary.comparisons}
        return [name for name in (*SEXES, AGAINST) if name in used]

    def reference_label(self, name: str) -> str:
        return self.reference.group.name if self.reference else f"{name} norms"


def analyse(rows: Sequence[CodedDream], choice: Choice, against: Against, note: Note) -> Study:
    if against.group and (against.norms or against.sex_column):
        raise DreamcoderError("Compare with the norms or --against a group, not both at once.")
    corpus = Corpus(rows)
    groups = make_groups(corpus, choice, note)
    other = reference_group(corpus, choice, groups, against.group) if against.group else None
    if other and all(group.members == other.members for group in groups):
        raise DreamcoderError(f"'{other.name}' has the very dreams that were chosen. Name others.")
    if other:
        series = dict.fromkeys(corpus.rows[place].dream.series for place in other.members)
        note(f"Comparing with {plural(len(other.members), 'dream')} of series {listing(series)}.")
    counts, schemes = _count(corpus, [*groups, other] if other else groups, note)
    study = Study(corpus, choice, counts, corpus.dreamers(choice.dreamer_column))
    seed = None if against.norms == "none" else against.seed
    study.summaries = [_summarise(study, group, schemes, seed) for group in groups]
    if other:
        study.reference = _summarise(study, other, schemes, seed)
    sexes = [] if other else _sexes(corpus, against, note)
    for summary in study.summaries:
        references: dict[str, dict[str, Estimate | None] | dict[str, Estimate]] = {}
        if study.reference and summary.group.members != study.reference.group.members:
            references[AGAINST] = study.reference.values
        elif sexes:
            found = {sexes[place] for place in summary.group.members}
            chosen = [sex for sex in SEXES if found == {sex}] or SEXES
            references = {sex: comparison.norms(sex) for sex in chosen}
        for name, values in references.items():
            results = {
                m.key: comparison.compare(
                    summary.values[m.key] or Estimate(0, 0), theirs, m.is_rate
                )
                for m in INDICATORS
                if (theirs := values[m.key])
            }
            summary.comparisons[name] = comparison.with_holm(
                {k: c for k, c in results.items() if c}
            )
        _judge(study, summary, against.model_errors)
    return study


def _judge(study: Study, summary: Summary, known: model_error.ErrorRanges) -> None:
    sides = summary.group.members, study.reference.group.members if study.reference else []
    sample, reference = ([study.corpus.rows[place] for place in side] for side in sides)
    if shares := model_error.model_shares(sample, reference):
        for name, results in summary.comparisons.items():
            summary.verdicts[name] = {
                m.key: model_error.verdict(m.key, result, shares, known)
                for m in CORE
                if (result := results.get(m.key)) and result.h is not None
            }


def _count(corpus: Corpus, groups: list[Group], note: Note) -> tuple[Counts, list[str]]:
    """The counts and the scheme of each row. A group with any merged codes is merged whole."""
    codings = [row.coding for row in corpus.rows if row.coding]
    mixed = []
    for group in groups:
        if len({codings[place].scheme for place in group.members}) > 1:
            mixed.append(group.name)
            for place in group.members:
                codings[place] = codings[place].merged()
    if mixed:
        note(f"Full and merged codes are mixed, so all count as merged, in: {listing(mixed)}.")
    return count(codings), [coding.scheme for coding in codings]


def _summarise(study: Study, group: Group, schemes: list[str], seed: int | None) -> Summary:
    counts = study.counts.take(group.members)
    tops, bottoms = counts.numerators.sum(axis=0).tolist(), counts.denominators.sum(axis=0).tolist()
    values: dict[str, Estimate | None] = {
        measure.key: Estimate(top, bottom) if coded else None
        for measure, top, bottom, coded in zip(
            MEASURES, tops, bottoms, counts.anywhere(), strict=True
        )
    }
    rows = [study.corpus.rows[place] for place in group.members]
    names, owners = np.unique([study.dreamers[p] for p in group.members], return_inverse=True)
    known = study.choice.dreamer_column or all(row.dream.dreamer for row in rows)
    unit = "dreamers" if known and len(names) > 1 else "dreams"
    keys = [measure.key for measure in INDICATORS if values[measure.key]]
    if seed is not None and keys:
        places = [PLACE[key] for key in keys]
        sums = np.hstack([counts.numerators[:, places], counts.denominators[:, places]])
        if unit == "dreamers":
            sums, each_dream = np.zeros((len(names), sums.shape[1]), sums.dtype), sums
            np.add.at(sums, owners, each_dream)
        top, bottom = np.hsplit(sums, 2)
        values.update(zip(keys, comparison.estimates(top, bottom, seed), strict=True))
    lengths = [words for place in group.members if (words := study.corpus.words[place])]
    scheme = FULL if all(schemes[place] == FULL for place in group.members) else MERGED
    return Summary(group, scheme, unit, Estimate(sum(lengths), len(lengths)), values)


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


def overview(rows: Sequence[CodedDream]) -> Study | None:
    """Each series' indicators with no comparison, as a coded workbook shows them."""
    counted = any(row.coding for row in rows)
    return analyse(rows, Choice(), Against("none"), lambda _: None) if counted else None
