"""What a reader of the statistics should be warned of."""

from collections import Counter
from collections.abc import Iterator

from dreamcoder.analysis.model_error import UNMEASURED
from dreamcoder.analysis.summary import Study, Summary
from dreamcoder.errors import listing, plural
from dreamcoder.files.layout.names import has_role
from dreamcoder.records import REVIEW

SHORTEST, LONGEST = 50, 300
FEWEST_FOR_ONE, FEWEST_FOR_GROUP = 75, 100
#: The mean length in words of 831 reports of the norms.
NORM_WORDS = 126
_LENGTH_RATIO = 1.5


def cautions(study: Study) -> Iterator[str]:
    summaries = list(study.summaries)
    if study.reference and all(study.reference.group != s.group for s in summaries):
        summaries.append(study.reference)
    places = sorted({place for summary in summaries for place in summary.group.members})
    rows = [study.corpus.rows[place] for place in places]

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
    if review := sum(row.state == REVIEW for row in rows):
        yield (
            f"Still marked for review, and counted: {plural(review, 'row')}. "
            "Correct them and type 'checked' as their status."
        )
    seen = Counter((r.dream.series, r.dream.id, r.dream.text) for r in rows)
    if twice := seen.total() - len(seen):
        yield f"Counted again: {plural(twice, 'row')} with the series, id and text of another."
    if any(summary.comparisons for summary in summaries):
        yield from _comparison_cautions(study, summaries)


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
    if not study.choice.dreamer_column:
        for column in (name for name in corpus.columns if has_role(name, "series") or name == "id"):
            cells = corpus.values(column)
            pooled = [
                s.group.name
                for s in summaries
                if s.unit == "dreams"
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
    yield from _model_cautions(study, summaries)


def _model_cautions(study: Study, summaries: list[Summary]) -> Iterator[str]:
    verdicts = {v for s in summaries for found in s.verdicts.values() for v in found.values()}
    if UNMEASURED in verdicts:
        yield (
            "Codes are compared whose model has no measured error, so any difference may be the "
            "model's own. Measure it with `dreamcoder evaluate --model FOLDER --record-errors`, "
            "then give `stats` that --model."
        )
    if verdicts - {UNMEASURED}:
        yield (
            "Model codes are compared with human ones or another model's. A difference that the "
            "model's own error could explain is marked inconclusive."
        )
    rows = (study.corpus.rows[place] for s in summaries for place in s.group.members)
    if not verdicts and any(row.is_model_guess for row in rows):
        yield (
            "One model coded both sides. Its error cancels only as far as it is the same in both, "
            "and it differs between dreamers, above all for family and friends."
        )
