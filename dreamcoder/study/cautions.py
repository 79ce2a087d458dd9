"""What a reader of the statistics should be warned of. It names no one who wasn't chosen."""

from collections.abc import Iterator
from dataclasses import replace

from dreamcoder.messages import listing, plural
from dreamcoder.records import REVIEW
from dreamcoder.statistics.measures import INDICATORS, ONE_CHARACTER
from dreamcoder.statistics.model_error import Known
from dreamcoder.study.audit import Audit
from dreamcoder.study.corpus import Corpus
from dreamcoder.study.summary import Summary

FEWEST_FOR_ONE, FEWEST_FOR_GROUP = 75, 100
_FEW_DREAMERS = 5


def cautions(
    summaries: list[Summary], corpus: Corpus, audit: Audit | None, known: Known
) -> Iterator[str]:
    """Those that most change what may be concluded come first."""
    if audit:
        yield from audit.cautions
    if weak := {w for s in summaries for own in s.weak.values() for w in own}:
        named = sorted(f"{weakness.what} ({weakness.score})" for weakness in weak)
        yield (
            f"The model codes these badly: {listing(named, 20)}. What rests on them is not "
            "compared, or put in a paper's table, until a hand-coded sample corrects it (--audit)."
        )
    if doubts := [summary.doubt for summary in summaries if summary.doubt]:
        names = dict.fromkeys(name for doubt in doubts for name in doubt.names)
        yield replace(doubts[0], names=list(names)).caution
    judged = any(s.comparisons or s.trends for s in summaries)
    coders = {c for s in summaries if judged for key in s.guessed for c in s.shares(key)}
    if not all(map(known.ranges.get, coders)):
        yield (
            "Codes are compared whose model has no measured error, so no difference is shown to "
            "be real. Correct them by a hand-coded sample (--audit). For a model that you trained, "
            "run `dreamcoder evaluate --model FOLDER --record-errors`, and give `stats` "
            "that --model."
        )
    if small := [s for s in summaries if len(s.group.members) < _fewest(corpus, s)]:
        sizes = (f"{s.group.title} ({len(s.group.members)})" for s in small)
        yield (
            f"Small samples: {listing(sizes, 6)}. It is customary to have {FEWEST_FOR_ONE}-100 "
            f"dreams for one dreamer and {FEWEST_FOR_GROUP}-125 for a group."
        )
    if few := [s.group.title for s in summaries if _has_few_dreamers(s)]:
        yield (
            f"The dreams are mostly those of fewer than {_FEW_DREAMERS} dreamers, who say little "
            f"about people in general, so the intervals are wide in: {listing(few)}."
        )
    if audit and audit.is_random:
        yield from _uncorrected(summaries)
    if coders and not audit:
        yield (
            "A difference that the model's error could explain is marked so. To settle it, code a "
            "blind sample by hand (annotate --blank --sample 100) and name it with --audit."
        )
    # An audit covers the rows that are marked for review like any others.
    rows = {index for s in summaries if not s.corrected for index in s.group.members}
    if review := sum(corpus.rows[index].state == REVIEW for index in rows):
        yield (
            f"Still marked for review, and counted: {plural(review, 'row')}. "
            "Correct them and type 'checked' as their status."
        )


def _has_few_dreamers(summary: Summary) -> bool:
    freedom = max((value.freedom for value in summary.values.values()), default=0)
    return bool(summary.dreamers) and freedom < _FEW_DREAMERS - 1.5


def _uncorrected(summaries: list[Summary]) -> Iterator[str]:
    missed: dict[tuple[str, str], list[str]] = {}
    for summary in summaries:
        labels: dict[str, list[str]] = {}
        for measure in {m.key: m for m in (*INDICATORS, *ONE_CHARACTER)}.values():
            if why := summary.uncorrected.get(measure.key):
                labels.setdefault(why, []).append(measure.label)
        for why, own in labels.items():
            what = listing(own, len(own)) if summary.corrected else "every indicator"
            missed.setdefault((why, what), []).append(summary.group.title)
    for (why, what), groups in missed.items():
        yield f"Not corrected in {listing(groups)}, as {why}: {what}."


def _fewest(corpus: Corpus, summary: Summary) -> int:
    several = summary.dreamers or len({corpus.dreamers[i] for i in summary.group.members}) > 1
    return FEWEST_FOR_GROUP if several else FEWEST_FOR_ONE
