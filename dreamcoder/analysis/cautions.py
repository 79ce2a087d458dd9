"""What a reader of the statistics should be warned of."""

from collections import Counter
from collections.abc import Iterator

from dreamcoder.analysis.estimation import ENOUGH_ROWS
from dreamcoder.analysis.measures import INDICATORS
from dreamcoder.analysis.study import DREAMS, Study, Summary
from dreamcoder.errors import listing, plural
from dreamcoder.files.layout.names import has_role
from dreamcoder.records import REVIEW
from dreamcoder.scheme.categories import CATEGORIES

SHORTEST, LONGEST = 50, 300
FEWEST_FOR_ONE, FEWEST_FOR_GROUP = 75, 100
#: The mean length in words of 831 reports of the norms.
NORM_WORDS = 126
_LENGTH_RATIO = 1.5
_FEW_DREAMERS = 5


def cautions(study: Study) -> Iterator[str]:
    summaries, places = study.sides, study.counted
    rows = study.rows(places)

    if small := [s for s in summaries if len(s.group.members) < _fewest(study, s)]:
        yield (
            f"Small samples: {listing(f'{s.group.name} ({len(s.group.members)})' for s in small)}. "
            f"It is customary to have {FEWEST_FOR_ONE}-100 dreams for one dreamer and "
            f"{FEWEST_FOR_GROUP}-125 for a group."
        )
    lengths = [words for place in places if (words := study.corpus.words[place])]
    short, long = sum(n < SHORTEST for n in lengths), sum(n > LONGEST for n in lengths)
    if short or long:
        yield (
            f"{short:,} of {plural(len(lengths), 'report')} are under {SHORTEST} words and "
            f"{long:,} over {LONGEST}, the customary range. They are counted; "
            "--min-words and --max-words leave them out."
        )
    yield from _uneven_lengths(study, summaries)
    # An audit covers the rows that are marked for review like any others.
    if not study.audit and (review := sum(row.state == REVIEW for row in rows)):
        yield (
            f"Still marked for review, and counted: {plural(review, 'row')}. "
            "Correct them and type 'checked' as their status."
        )
    seen = Counter((r.dream.series, r.dream.id, r.dream.text) for r in rows)
    if twice := seen.total() - len(seen):
        yield f"Counted again: {plural(twice, 'row')} with the series, id and text of another."
    if weak := {name: score for summary in summaries for name, score in summary.weak.items()}:
        named = (
            f"{c.label} (F1 {weak[name]:.0f})" for name, c in CATEGORIES.items() if name in weak
        )
        yield (
            f"The model codes these badly: {listing(named)}. Don't report what rests on them "
            "unless a hand-coded sample has corrected it (--audit)."
        )
    if few := [s.group.name for s in summaries if 0 < len(s.pulls) < _FEW_DREAMERS]:
        yield (
            f"Fewer than {_FEW_DREAMERS} dreamers say little about people in general, so the "
            f"intervals are wide in: {listing(few)}."
        )
    if study.audit:
        yield from study.audit.cautions
        yield from _audit_cautions(summaries)
    if any(summary.comparisons for summary in summaries):
        yield from _comparison_cautions(study, summaries)


def _audit_cautions(summaries: list[Summary]) -> Iterator[str]:
    few = [
        f"{s.group.name} ({s.sampled})"
        for s in summaries
        if s.corrected and s.sampled < min(ENOUGH_ROWS, len(s.group.members))
    ]
    if few:
        yield (
            f"Too few hand-coded rows to trust the correction, or its intervals: {listing(few)}. "
            f"Code at least {ENOUGH_ROWS} in each group."
        )
    missed: dict[tuple[str, str], list[str]] = {}
    for summary in summaries:
        labels: dict[str, list[str]] = {}
        for measure in INDICATORS:
            if why := summary.uncorrected.get(measure.key):
                labels.setdefault(why, []).append(measure.label)
        for why, own in labels.items():
            what = listing(own, len(own)) if summary.corrected else "every indicator"
            missed.setdefault((why, what), []).append(summary.group.name)
    for (why, what), groups in missed.items():
        yield f"Not corrected in {listing(groups)}, as {why}: {what}."


def _fewest(study: Study, summary: Summary) -> int:
    several = len({study.dreamers[place] for place in summary.group.members}) > 1
    return FEWEST_FOR_GROUP if several else FEWEST_FOR_ONE


def _uneven_lengths(study: Study, summaries: list[Summary]) -> Iterator[str]:
    means = {s.group.name: s.words.value for s in summaries if s.words.value}
    if means and study.references and not study.reference:
        means["the norms"] = NORM_WORDS
    if means and max(means.values()) > _LENGTH_RATIO * min(means.values()):
        low, high = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        yield (
            f"Report lengths differ much: {means[low]:.0f} words on average in {low}, "
            f"{means[high]:.0f} in {high}. Figures per dream rise with length."
        )


def _comparison_cautions(study: Study, summaries: list[Summary]) -> Iterator[str]:
    corpus = study.corpus
    if not (study.choice.dreamer_column or study.choice.resample):
        for column in (name for name in corpus.columns if has_role(name, "series") or name == "id"):
            cells = corpus.values(column)
            pooled = [
                s.group.name
                for s in summaries
                if s.unit == DREAMS
                and 1 < len({cells[place] for place in s.group.members}) < len(s.group.members)
            ]
            if pooled:
                yield (
                    f"'{column}' has several values, which repeat, in: {listing(pooled)}. If they "
                    f"are dreamers, the intervals are too narrow: add --dreamer-column {column}."
                )
                break
    if study.reference:
        theirs = set(study.reference.group.members)
        if shared := [s for s in summaries if s.comparisons and theirs & set(s.group.members)]:
            yield (
                f"{listing(s.group.name for s in shared)} and {study.reference.group.name} have "
                "dreams in common, but the tests assume separate samples."
            )
    verdicts = [v for s in summaries for found in s.verdicts.values() for v in found.values()]
    coders = {coder for s in summaries for shares in s.shares.values() for coder in shares}
    unmeasured = [c for c in coders if c not in study.models or not study.models[c].error_ranges()]
    if verdicts and unmeasured:
        yield (
            "Codes are compared whose model has no measured error, so any difference may be the "
            "model's own. Measure it with `dreamcoder evaluate --model FOLDER --record-errors`, "
            "then give `stats` that --model."
        )
    if verdicts and not study.audit:
        yield (
            "A model's codes are compared, and its error needn't be the same on both sides. A "
            "difference that it could explain is marked inconclusive. To correct for it, code a "
            "blind sample by hand (annotate --blank --sample 100) and name it with --audit."
        )
