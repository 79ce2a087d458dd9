"""The blind, hand-coded random sample: which reports it holds, and whether it can be trusted."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from scipy.special import bdtrc

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.choosing import drawn_by, sample_groups
from dreamcoder.messages import listing, plural
from dreamcoder.records import CHECKED, REVIEW, SKIPPED, CodedDream, Coding
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.statistics.measures import INDICATORS
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.grouping import Group
from dreamcoder.text.letters import fingerprint

_DRAW = "Draw one with: dreamcoder annotate FILE --blank --sample 100 -o blind.xlsx"
#: A draw is taken not to be random where chance would give its like less often than this.
_TOO_UNLIKELY = 0.0005
#: Where the model has this many codes of a category and the person none, they didn't code it.
HARD_TO_MISS = 5


@dataclass(frozen=True)
class Audit:
    """`codings` has the person's codes, and `weights` how many reports each stands for.

    Both are keyed by the report's index in the Corpus. One that isn't random corrects nothing.
    """

    codings: dict[int, Coding]
    weights: dict[int, float]
    drawn_by: list[str]
    cautions: list[str]
    is_random: bool


def match_sample(
    corpus: Corpus, groups: Sequence[Group], chosen: set[int], sample: Sequence[CodedDream]
) -> Audit:
    """`groups` are all that are counted. The cautions name no row but the `chosen` ones."""
    if begun := sum(row.began_with_a_model for row in sample if row.coding):
        raise DreamcoderError(
            f"The audit has {plural(begun, 'row')} that a model coded first. Rows that someone "
            f"checked are not a blind random sample, so they can't measure its error. {_DRAW}"
        )
    if not any(row.coding for row in sample):
        raise DreamcoderError("No row of the audit is coded yet. Code it by hand, and save it.")
    counted = {index for group in groups for index in group.members}
    codings, cautions = _match(corpus, sample, chosen)
    columns = drawn_by([row.dream for row in sample])
    strata = sample_groups([row.dream for row in corpus.rows], columns, "the audit's draw")
    reports, drawn = Counter(strata), Counter(strata[index] for index in codings)
    if counted.isdisjoint(codings):
        problem = "No report of the audit is among those that are counted."
        raise DreamcoderError(" ".join([problem, *cautions, _DRAW]))
    if signs := _signs_of_picking(corpus, groups, strata, set(codings)):
        cautions.append(
            f"The audit corrects nothing, as it isn't random: it has too many {listing(signs)}. "
            "Code every row of a draw, and type 'checked' as the status of a report that has no "
            f"codes. {_DRAW}"
        )
    codings = _without_unfilled(corpus.rows, codings)
    codings = {index: coding for index, coding in codings.items() if index in counted}
    weights = {index: reports[strata[index]] / drawn[strata[index]] for index in codings}
    return Audit(codings, weights, columns, cautions, not signs)


def _without_unfilled(rows: Sequence[CodedDream], codings: dict[int, Coding]) -> dict[int, Coding]:
    """The person's codings without the categories whose column they seem to have passed over."""
    used = {name for coding in codings.values() for name, found in coding.codes.items() if found}
    models = (coding for index in codings if (coding := rows[index].coding))
    found = Counter(name for coding in models for name, own in coding.codes.items() for _ in own)
    unfilled = {name for name, count in found.items() if count >= HARD_TO_MISS} - used
    unfilled |= CATEGORIES.keys() - {name for coding in codings.values() for name in coding.codes}
    # Corrected failure beside uncorrected striving could be the larger of the two.
    unfilled.update(*[m.needs for m in INDICATORS if m.is_per_dream and unfilled & {*m.needs}])
    return {
        index: replace(coding, codes={n: c for n, c in coding.codes.items() if n not in unfilled})
        for index, coding in codings.items()
    }


def _match(
    corpus: Corpus, sample: Sequence[CodedDream], chosen: set[int]
) -> tuple[dict[int, Coding], list[str]]:
    """A row is found by its series, id and text, or by its text alone if no other has that."""
    by_name: dict[tuple[str, str], list[int]] = {}
    by_text: dict[str, list[int]] = {}
    for index, row in enumerate(corpus.rows):
        by_name.setdefault((row.dream.series, row.dream.id), []).append(index)
        if row.dream.text.strip():
            by_text.setdefault(fingerprint(row.dream.text), []).append(index)
    codings: dict[int, Coding] = {}
    problems: dict[str, list[str]] = {}
    for row in sorted(sample, key=lambda row: not row.coding):
        dream = row.dream
        found = named = by_name.get((dream.series, dream.id), [])
        if dream.text.strip():
            same = by_text.get(fingerprint(dream.text), [])
            found = [i for i in named if i in same or not corpus.words[i]] or same
        if len(found) > 1:
            problem = "they match several rows"
        elif not found and named:
            problem = "their text differs from that of the row with their series and id"
        elif not found:
            problem = "the table has no such coded report"
        elif found[0] in codings:
            problem = "an earlier row codes the same report" if row.coding else ""
        elif row.coding:
            codings[found[0]], problem = row.coding, ""
        elif row.state == SKIPPED:
            problem = "they were skipped by hand, though the table counts them"
        elif row.held and not row.stale:
            problem = "they are unfinished. Accept them in `dreamcoder review`"
        else:
            problem = "they are not coded. Where a report has no codes, type 'checked' as status"
        # A row that matches no report may be anyone's, so it is named only where all are chosen.
        places = found or named
        if problem and not (places and chosen.isdisjoint(places)):
            may_name = chosen.issuperset(places) if places else len(chosen) == len(corpus.rows)
            problems.setdefault(problem, []).append(f"{dream.series} {dream.id}" * may_name)
    cautions = []
    for why, names in problems.items():
        which = f" ({listing(filter(None, names), 5)})" if any(names) else ""
        cautions.append(f"Left out of the audit: {plural(len(names), 'row')}{which}, as {why}.")
    return codings, cautions


def _signs_of_picking(
    corpus: Corpus, groups: Sequence[Group], strata: Sequence[object], drawn: set[int]
) -> list[str]:
    """Within a group and a stratum of the draw, a random sample looks like the rest."""
    cells: dict[tuple[str, object], list[int]] = {}
    for group in groups:
        for index in group.members:
            cells.setdefault((group.name, strata[index]), []).append(index)
    late = {index for members in cells.values() for index in members[len(members) // 2 :]}
    middles = ((m, median(corpus.words[i] for i in m)) for m in cells.values())
    long = {i for members, middle in middles for i in members if corpus.words[i] > middle}
    has_codes = [bool(row.coding and any(row.coding.codes.values())) for row in corpus.rows]

    def too_common(kind: Callable[[int], object]) -> list[object]:
        seen: Counter[object] = Counter()
        expected: dict[object, float] = {}
        for members in cells.values():
            own = [kind(index) for index in members if index in drawn]
            seen.update(own)
            for name, count in Counter(map(kind, members)).items():
                expected[name] = expected.get(name, 0) + count * len(own) / len(members)
        size, limit = seen.total(), _TOO_UNLIKELY / len(expected)
        chances = {k: bdtrc(n - 1, size, min(expected[k] / size, 1)) for k, n in seen.items()}
        return [name for name, chance in chances.items() if chance < limit]

    states = too_common(lambda index: corpus.rows[index].state)
    if CHECKED in states:
        raise DreamcoderError(
            "Far more of the audit's reports are marked 'checked' in the table than chance would "
            "give, so they don't show the error of the other rows. If you corrected them from the "
            f"audit, give the table as it was before. Picked rows are no sample. {_DRAW}"
        )
    kinds: dict[str, Callable[[int], object]] = {
        "of one series": lambda index: corpus.rows[index].dream.series,
        "of the earlier or the later rows": late.__contains__,
        "of the shorter or the longer reports": long.__contains__,
        "reports with codes, or without": lambda index: has_codes[index],
    }
    signs = ["rows marked for review"] * (REVIEW in states)
    return signs + [sign for sign, kind in kinds.items() if too_common(kind)]
