"""Setting a group against the norms or another group: like with like, or not at all."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from dreamcoder.files.layout.names import with_role
from dreamcoder.messages import listing, log
from dreamcoder.statistics import length
from dreamcoder.statistics.comparison import (
    Basis,
    Comparison,
    Estimate,
    Floats,
    Indices,
    Verdict,
    as_family,
    compare,
)
from dreamcoder.statistics.estimation import figures
from dreamcoder.statistics.measures import CLASS_SHARES, FURTHER, INDICATORS, PLACE, Measure
from dreamcoder.statistics.model_error import Known
from dreamcoder.statistics.norms import LONGEST, SHORTEST, norm_lengths, norms, weighted_norm
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.summary import Summariser, Summary

AGAINST, SEXES = "against", ("male", "female")
_SEX_WORDS = {
    **dict.fromkeys(("m", "male", "man", "men", "boy"), "male"),
    **dict.fromkeys(("f", "female", "woman", "women", "girl", "w"), "female"),
}
#: Each family's tests are corrected for their number.
FAMILIES = INDICATORS, FURTHER, CLASS_SHARES
_NOTHING = Estimate(0, 0)


class _Pair(NamedTuple):
    """The two figures to compare, if there are such, and whether the groups were taken apart."""

    basis: Basis
    ours: Estimate | None = None
    theirs: Estimate | None = None
    apart: bool = False


class _Results(Mapping[str, Comparison]):
    """Worked out when first asked for, since a screen shows few of a thousand groups."""

    def __init__(self, work: Callable[[], dict[str, Comparison]]) -> None:
        self._found = cache(work)

    def __getitem__(self, key: str) -> Comparison:
        return self._found()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._found())

    def __len__(self) -> int:
        return len(self._found())


def against_norms(summaries: list[Summary], corpus: Corpus, known: Known) -> None:
    """Each group gets the norms of its dreamers' sex, or both."""

    def results(side: Summary, sex: str) -> _Results:
        return _Results(lambda: _tested([side], norms(sex), _with_norms(side, sex), known))

    sexes = _sexes(corpus)
    for summary in summaries:
        found = {sexes[index] for index in summary.group.members or summary.group.pool}
        for sex in [sex for sex in SEXES if found == {sex}] or SEXES:
            summary.comparisons[sex] = results(summary, sex)


def against_group(
    summary: Summary,
    reference: Summary,
    summariser: Summariser,
    families: Sequence[Sequence[Measure]],
) -> None:
    """A group is not compared with itself."""
    if (ours := set(summary.group.members)) and ours == set(reference.group.members):
        return
    measures = [measure for family in families for measure in family]
    both, places, known = _apart(summary, reference, summariser, measures), None, summariser.known
    if len(shared := {*both[0].dreamers} & {*both[1].dreamers}) > 1:
        summary.paired = len(shared)
        places = np.unique([*both[0].dreamers, *both[1].dreamers], return_inverse=True)[1]

    def work() -> dict[str, Comparison]:
        pairs = _with_group(both, measures)
        if both[0] is not summary or both[1] is not reference:
            pairs = {key: pair._replace(apart=bool(pair.ours)) for key, pair in pairs.items()}
        return _tested(both, reference.values, pairs, known, families, places)

    summary.reference, summary.comparisons[AGAINST] = reference, _Results(work)


def _sexes(corpus: Corpus) -> list[str]:
    """The norms that suit each row: "male", "female", or "both"."""
    choice = corpus.choice
    named = choice.sex_column and corpus.find(choice.sex_column, "--sex-column")
    column = named or next(iter(with_role(corpus.columns, "sex")), None)
    if choice.norms or not column:
        return [choice.norms or "both"] * len(corpus.rows)
    cells = corpus.values(column)
    log.info(f"The norms are chosen by the dreamer's sex in '{column}' (--norms overrides it).")
    if unread := [c for c in dict.fromkeys(cells) if c and c.lower() not in _SEX_WORDS]:
        log.info(f"'{column}' is not male or female in {listing(unread, 5)}: those get both norms.")
    return [_SEX_WORDS.get(cell.lower(), "both") for cell in cells]


def _with_norms(side: Summary, sex: str) -> dict[str, _Pair]:
    pairs = {key: _Pair(Basis.PLAIN, side.values.get(key), own) for key, own in norms(sex).items()}
    words, bands = side.dreams.words, norm_lengths(sex)
    for measures, (coded,) in _per_dream([side], INDICATORS):
        counted = coded * (words >= SHORTEST) * (words <= LONGEST)
        if not _has_lengths(words, coded):
            pairs |= {m.key: pairs[m.key]._replace(basis=Basis.NO_LENGTH) for m in measures}
        elif weights := length.like_length([words, bands["words"]], [counted, bands["dreams"]]):
            for key, ours in _weighted(side, measures, weights[0]).items():
                pairs[key] = _Pair(Basis.LIKE_LENGTH, ours, weighted_norm(sex, key, weights[1]))
        else:
            pairs |= {measure.key: _Pair(Basis.UNLIKE) for measure in measures}
    return pairs | {key: _Pair(why) for key in pairs if (why := side.withheld(key))}


def _with_group(both: list[Summary], tested: Sequence[Measure]) -> dict[str, _Pair]:
    one, other = (side.values for side in both)
    pairs = {m.key: _Pair(Basis.PLAIN, one.get(m.key), other.get(m.key)) for m in tested}
    words = [side.dreams.words for side in both]
    for measures, coded in _per_dream(both, tested):
        counted = [own * (n > 0) for own, n in zip(coded, words, strict=True)]
        if not all(map(_has_lengths, words, coded)):
            pairs |= {m.key: pairs[m.key]._replace(basis=Basis.NO_LENGTH) for m in measures}
        elif weights := length.like_length(words, counted):
            ours, theirs = (_weighted(s, measures, w) for s, w in zip(both, weights, strict=True))
            pairs |= {key: _Pair(Basis.LIKE_LENGTH, ours[key], theirs[key]) for key in ours}
        else:
            pairs |= {measure.key: _Pair(Basis.UNLIKE) for measure in measures}
    pairs |= {key: _Pair(why) for side in both for key in pairs if (why := side.withheld(key))}
    return pairs | {m.key: _Pair(Basis.ONE_SIDED) for m in tested if _one_sided(m.key, both)}


def _apart(
    side: Summary, reference: Summary, summariser: Summariser, measures: Sequence[Measure]
) -> list[Summary]:
    """One dreamer against all women is that dreamer against the other women."""
    smaller, larger = sorted((side, reference), key=lambda s: len(s.group.members))
    taken = set(smaller.group.members)
    if taken.isdisjoint(larger.group.members):
        return [side, reference]
    rest = replace(larger.group, members=[i for i in larger.group.members if i not in taken])
    return [summariser.of(rest, measures) if own is larger else own for own in (side, reference)]


def _one_sided(key: str, both: list[Summary]) -> bool:
    """A corrected figure can stand against a plain one only as a model's against a person's."""
    found = [(side.values.get(key, _NOTHING), key in side.guessed) for side in both]
    pairs = [(bool(e.correction), guessed) for e, guessed in found if e.denominator]
    return len({corrected for corrected, _ in pairs}) > 1 and any(c != g for c, g in pairs)


def _per_dream(
    both: list[Summary], measures: Sequence[Measure]
) -> Iterable[tuple[list[Measure], list[Floats]]]:
    """The measures that grow with length, in sets that are coded in the same rows; those rows."""
    found: dict[bytes, tuple[list[Measure], list[Floats]]] = {}
    for measure in measures:
        if measure.is_per_dream and all(measure.key in side.values for side in both):
            coded = [s.dreams.counts.coded[:, PLACE[measure.key]].astype(np.float64) for s in both]
            found.setdefault(np.concatenate(coded).tobytes(), ([], coded))[0].append(measure)
    return found.values()


def _has_lengths(words: Floats, coded: Floats) -> bool:
    return bool(2 * coded @ (words > 0) > coded.sum())


def _weighted(side: Summary, measures: list[Measure], weights: Floats) -> dict[str, Estimate]:
    found = figures(length.weighted(side.dreams.of(measures), weights), measures)
    # The weights can leave an audit nothing to go by.
    lost = (k for k, e in found.items() if bool(e.correction) != bool(side.values[k].correction))
    return found | dict.fromkeys(lost, _NOTHING)


def _tested(
    sides: list[Summary],
    reference: Mapping[str, Estimate],
    pairs: dict[str, _Pair],
    known: Known,
    families: Sequence[Sequence[Measure]] = FAMILIES,
    places: Indices | None = None,
) -> dict[str, Comparison]:
    """The tests, their verdicts, and the corrections by family. The norms are no `side`."""
    results: dict[str, Comparison] = {}
    for family in families:
        found = {}
        for measure in family:
            if (value := reference.get(key := measure.key, _NOTHING).value) is None:
                continue
            basis, ours, theirs, apart = pairs[key]
            result = compare(ours or _NOTHING, theirs or _NOTHING, measure.is_rate, places)
            if (value, basis, apart) != (result.value, Basis.PLAIN, False):
                verdict = Verdict.INCONCLUSIVE if basis is Basis.WEAK else None
                result = replace(result, value=value, basis=basis, apart=apart, verdict=verdict)
            found[key] = known.judged(measure, result, [side.shares(key) for side in sides])
        results |= as_family(found)
    return results
