"""What a reader of the statistics should be warned of. It names no one who wasn't chosen."""

from collections.abc import Iterator

from dreamcoder.messages import listing, plural
from dreamcoder.records import REVIEW
from dreamcoder.statistics.measures import INDICATORS
from dreamcoder.statistics.model_error import Known
from dreamcoder.study.audit import Audit
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.summary import Summary

FEWEST_FOR_ONE, FEWEST_FOR_GROUP = 75, 100
_FEW_DREAMERS = 5


def cautions(
    summaries: list[Summary], corpus: Corpus, audit: Audit | None, known: Known
) -> Iterator[str]:
    if small := [s for s in summaries if len(s.group.members) < _fewest(corpus, s)]:
        yield (
            f"Small samples: {listing(f'{s.group.name} ({len(s.group.members)})' for s in small)}. "
            f"It is customary to have {FEWEST_FOR_ONE}-100 dreams for one dreamer and "
            f"{FEWEST_FOR_GROUP}-125 for a group."
        )
    # An audit covers the rows that are marked for review like any others.
    rows = {index for s in summaries if not s.corrected for index in s.group.members}
    if review := sum(corpus.rows[index].state == REVIEW for index in rows):
        yield (
            f"Still marked for review, and counted: {plural(review, 'row')}. "
            "Correct them and type 'checked' as their status."
        )
    if weak := {w for s in summaries for own in s.weak.values() for w in own}:
        named = sorted(f"{weakness.what} ({weakness.score})" for weakness in weak)
        yield (
            f"The model codes these badly: {listing(named, 20)}. What rests on them is not "
            "compared, and is left out of the paper's table, until a hand-coded sample corrects it "
            "(--audit)."
        )
    if few := [s.group.name for s in summaries if _has_few_dreamers(s)]:
        yield (
            f"The dreams are mostly those of fewer than {_FEW_DREAMERS} dreamers, who say little "
            f"about people in general, so the intervals are wide in: {listing(few)}."
        )
    if audit:
        yield from audit.cautions
        yield from _uncorrected(summaries) if audit.is_random else ()
    if not any(result.verdict for summary in summaries for result in summary.results):
        return
    if not all(known.ranges.get(c) for s in summaries for key in s.guessed for c in s.shares(key)):
        yield (
            "Codes are compared whose model has no measured error, so no difference is shown to "
            "be real. Measure it with `dreamcoder evaluate --model FOLDER --record-errors`, "
            "then give `stats` that --model."
        )
    if not audit:
        yield (
            "A difference that the model's error could explain is marked inconclusive. To settle "
            "it, code a blind sample by hand (annotate --blank --sample 100) and name it with "
            "--audit."
        )


def _has_few_dreamers(summary: Summary) -> bool:
    freedom = max((value.freedom for value in summary.values.values()), default=0)
    return bool(summary.dreamers) and freedom < _FEW_DREAMERS - 1.5


def _uncorrected(summaries: list[Summary]) -> Iterator[str]:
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


def _fewest(corpus: Corpus, summary: Summary) -> int:
    several = summary.dreamers or len({corpus.dreamers[i] for i in summary.group.members}) > 1
    return FEWEST_FOR_GROUP if several else FEWEST_FOR_ONE
