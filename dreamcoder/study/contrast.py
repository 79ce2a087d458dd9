"""Setting a group against the norms or another group: like with like, or not at all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dreamcoder.statistics import length
from dreamcoder.statistics.comparison import Comparison, Estimate, Floats, compare, norms, with_holm
from dreamcoder.statistics.estimation import Observed
from dreamcoder.statistics.measures import FURTHER, INDICATORS, MEASURES, PLACE, Measure
from dreamcoder.statistics.model_error import INCONCLUSIVE, Known, Verdict, verdict
from dreamcoder.study.side import Figures, Side, Sides, figures
from dreamcoder.study.study import AGAINST, Summary

LIKE_LENGTH = "compared at like length"
NO_LENGTH = "compared as they are, since there are no reports to give their length"
WITHOUT_COMMON = "the dreams in both groups count in the smaller one only"
WEAK = "not compared, as the model codes it badly"
_UNLIKE = "not compared, as too few reports are of like length"
_ONE_SIDED = "not compared, as the audit corrects one side only"
_TESTED = [*INDICATORS, *FURTHER]


@dataclass(frozen=True)
class _Pair:
    """The two figures to compare, if there are such, and what to say of that."""

    note: str
    ours: tuple[Estimate, Floats] | None = None
    theirs: tuple[Estimate, Floats] | None = None


def adjustment(result: Comparison) -> str:
    """In a word, how the compared values differ from the plain ones, if they do."""
    ways = {"at like length": LIKE_LENGTH, "apart": WITHOUT_COMMON}
    found = [word for word, note in ways.items() if note in result.note]
    return "" if result.compared is None else ", ".join(found)


def against_norms(side: Side, sex: str, known: Known) -> None:
    values, bands, none = norms(sex), length.norm_lengths(sex), np.zeros(0)
    pairs = {key: _Pair("", side.figures.get(key), (norm, none)) for key, norm in values.items()}
    words = side.dreams.words
    for measures, (coded,) in _per_dream([side], INDICATORS):
        if not _has_lengths(side.dreams, coded):
            pairs |= {m.key: replace(pairs[m.key], note=NO_LENGTH) for m in measures}
            continue
        counted = coded * (words >= length.SHORTEST) * (words <= length.LONGEST)
        if weights := length.like_length([words, bands["words"]], [counted, bands["dreams"]]):
            for key, ours in _weighted(side, measures, weights[0]).items():
                theirs = length.weighted_norm(sex, key, weights[1])
                pairs[key] = _Pair(LIKE_LENGTH, ours, (theirs, none))
        else:
            pairs |= {measure.key: _Pair(_UNLIKE) for measure in measures}
    pairs |= {key: _Pair(WEAK) for key in side.summary.weak}
    results = {key: _compare(key, pairs[key], norm) for key, norm in values.items()}
    _record(side.summary, sex, results, [side.summary], known)


def against_group(side: Side, reference: Side, sides: Sides) -> None:
    both = _apart(side, reference, sides)
    pairs = {m.key: _Pair("", *(s.figures.get(m.key) for s in both)) for m in _TESTED}
    for measures, coded in _per_dream(both, _TESTED):
        words = [s.dreams.words for s in both]
        if not all(map(_has_lengths, (s.dreams for s in both), coded)):
            pairs |= {m.key: replace(pairs[m.key], note=NO_LENGTH) for m in measures}
        elif weights := length.like_length(
            words, [own * (n > 0) for own, n in zip(coded, words, strict=True)]
        ):
            ours, theirs = (_weighted(s, measures, w) for s, w in zip(both, weights, strict=True))
            pairs |= {key: _Pair(LIKE_LENGTH, ours[key], theirs[key]) for key in ours}
        else:
            pairs |= {measure.key: _Pair(_UNLIKE) for measure in measures}
    pairs |= {key: _Pair(WEAK) for s in both for key in s.summary.weak}
    pairs |= {m.key: _Pair(_ONE_SIDED) for m in _TESTED if _one_sided(m.key, both)}

    names = [s.summary.dreamers for s in both]
    places = None
    if len(shared := set(names[0]) & set(names[1])) > 1:
        side.summary.paired = len(shared)
        places = np.unique([*names[0], *names[1]], return_inverse=True)[1]
    common = [WITHOUT_COMMON] * (both[0] is not side or both[1] is not reference)
    results = {}
    for key, pair in pairs.items():
        said = "; ".join(filter(None, [pair.note, *common * bool(pair.ours)]))
        results[key] = _compare(
            key, replace(pair, note=said), reference.summary.values[key], places
        )
    _record(side.summary, AGAINST, results, [s.summary for s in both], sides.study.known)


def _apart(side: Side, reference: Side, sides: Sides) -> list[Side]:
    """One dreamer against all women is that dreamer against the other women."""
    smaller, larger = sorted((side, reference), key=lambda s: len(s.summary.group.members))
    group, taken = larger.summary.group, set(smaller.summary.group.members)
    rest = [index for index in group.members if index not in taken]
    if len(rest) == len(group.members):
        return [side, reference]
    without = sides.of(replace(group, members=rest))
    return [without if own is larger else own for own in (side, reference)]


def _one_sided(key: str, both: Sequence[Side]) -> bool:
    """A corrected figure can stand against a plain one only as a model's against a person's."""
    found = [(s.figures[key][0], key in s.guessed) for s in both if key in s.figures]
    pairs = [(bool(e.correction), guessed) for e, guessed in found if e.denominator]
    return len({corrected for corrected, _ in pairs}) > 1 and any(c != g for c, g in pairs)


def _per_dream(
    both: Sequence[Side], measures: Sequence[Measure]
) -> Iterator[tuple[list[Measure], list[Floats]]]:
    """The measures that grow with length, in sets that are coded in the same rows; those rows."""
    found: dict[bytes, tuple[list[Measure], list[Floats]]] = {}
    for measure in measures:
        if measure.is_per_dream and all(measure.key in side.figures for side in both):
            coded = [s.dreams.counts.coded[:, PLACE[measure.key]].astype(np.float64) for s in both]
            found.setdefault(np.concatenate(coded).tobytes(), ([], coded))[0].append(measure)
    return iter(found.values())


def _has_lengths(dreams: Observed, coded: Floats) -> bool:
    return bool(2 * coded @ (dreams.words > 0) > coded.sum())


def _weighted(side: Side, measures: list[Measure], weights: Floats) -> Figures:
    dreams = side.dreams.mapped(lambda counts, _: counts.of(measures))
    found = figures(length.weighted(dreams, weights), measures)
    # The weights can leave an audit nothing to go by.
    return {
        key: own
        if bool(own[0].correction) == bool(side.figures[key][0].correction)
        else (Estimate(0, 0), own[1])
        for key, own in found.items()
    }


def _compare(
    key: str, pair: _Pair, reference: Estimate | None, places: np.ndarray | None = None
) -> Comparison | None:
    """For a paired test, `places` numbers the dreamers of our side and then those of theirs."""
    if reference is None or reference.value is None:
        return None
    result = None
    if pair.ours and pair.theirs:
        (ours, our_pulls), (theirs, their_pulls), pulls = pair.ours, pair.theirs, None
        if places is not None:
            pulls = np.zeros((places.max() + 1, 2))
            pulls[places[: len(our_pulls)], 0] = our_pulls
            pulls[places[len(our_pulls) :], 1] = their_pulls
        result = compare(ours, theirs, MEASURES[PLACE[key]].is_rate, pulls)
    return replace(result or Comparison(0), value=reference.value, note=pair.note)


def _record(
    summary: Summary,
    name: str,
    results: Mapping[str, Comparison | None],
    sides: Sequence[Summary],
    known: Known,
) -> None:
    """Holm's correction within each family, and the verdicts. The norms are not among `sides`."""
    summary.comparisons[name] = {}
    for family in INDICATORS, FURTHER:
        found = {m.key: result for m in family if (result := results.get(m.key))}
        summary.comparisons[name] |= with_holm(found)
        for key, result in found.items():
            shares = [side.shares[key] for side in sides]
            said = verdict(MEASURES[PLACE[key]], result, shares, known.ranges)
            if said := Verdict(INCONCLUSIVE) if result.note == WEAK else said:
                summary.verdicts.setdefault(name, {})[key] = said
