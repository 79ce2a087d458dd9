"""`dreamcoder annotate`."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

from dreamcoder.api.annotate_options import AnnotateOptions
from dreamcoder.cli.command import command, paths
from dreamcoder.files.output import STDOUT
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import REVIEW, SKIPPED, CodedDream
from dreamcoder.reports.terminal import progress
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.scheme.plain_words import in_words

_SKIPPED_SHOWN = 5
_INPUTS = (
    "Text files or a folder of them, CSV, TSV, Excel, Word, SPSS, JSON Lines, DreamBank XML, "
    "or - for standard input."
)


@command
def annotate(
    inputs: Annotated[list[Path], paths("INPUT", _INPUTS)], options: AnnotateOptions
) -> None:
    """Code dream reports in the Hall/Van de Castle system."""
    from dreamcoder.api.annotate import run_annotation

    result = run_annotation(inputs, options, progress)
    saved = options.output != STDOUT
    name = shlex.quote(str(options.output)) if saved else "FILE"
    if options.sampling.blank:
        log.info(
            f"Wrote {plural(len(result.rows), 'report')} to code by hand, with: dreamcoder review "
            f"{name} (or in Excel, with 'checked' as the status of any that has no codes). "
            f"Then: dreamcoder evaluate {name}"
            + (f", or dreamcoder stats CODED --audit {name}" if options.sampling.sample else "")
        )
        return
    _show_first(result.new)
    _show_skipped(result.new, name)
    tally = _tally(result.new, len(result.rows) - len(result.new))
    log.info(f"{tally}{f' Wrote {options.output}.' if saved else ''}")
    log.info(f"Next: dreamcoder stats {name}, or check the codes with: dreamcoder review {name}")


def _show_first(rows: list[CodedDream]) -> None:
    """One report's codes in plain words, so that a user sees at once what was understood."""
    row = next((row for row in rows if row.coding and row.coding.items), None)
    if not row or not (coding := row.coding):
        return
    log.info(f"Report {listing([row.dream.id])} of {listing([row.dream.series])}:")
    for name, codes in coding.codes.items():
        for code in codes:
            words = f' ("{" ".join(code.evidence.split())}")' if code.evidence else ""
            said = in_words(name, code, coding)
            log.info(f"  {CATEGORIES[name].noun:<13}{code.written:<15} {said}{words}")


def _show_skipped(rows: list[CodedDream], output: str) -> None:
    from dreamcoder.coders.pipeline import NO_ANSWER, UNUSABLE

    again = f"dreamcoder annotate {output} --only-uncoded -o {output} --force"
    if failed := sum(row.status == NO_ANSWER for row in rows):
        log.warning(
            f"{plural(failed, 'report')} got no answer, and no statistic counts them. To try "
            f"again, add the same model's options to: {again}"
        )
    failures = NO_ANSWER.reason, UNUSABLE
    screened = [r.dream for r in rows if r.state == SKIPPED and r.status.reason not in failures]
    worded = [dream for dream in screened if any(map(str.isalpha, dream.text))]
    if not worded:
        return
    log.info("Skipped, and so in no statistic (the longest first):")
    for dream in sorted(worded, key=lambda dream: -len(dream.text))[:_SKIPPED_SHOWN]:
        place, words = f"{dream.series} {dream.id}", " ".join(dream.text.split())
        log.info(f'  {listing([place])}: "{listing([words])}"')
    log.info(
        f"If one is a dream, clear its status and run: {again} "
        "(--no-screening would have coded them all)."
    )


def _tally(rows: list[CodedDream], kept: int) -> str:
    skipped = Counter(row.status.reason for row in rows if row.state == SKIPPED)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
    return (
        f"{len(rows) - skipped.total():,} coded "
        f"({sum(row.state == REVIEW for row in rows):,} for review), "
        f"{skipped.total():,} skipped{f' ({reasons})' if reasons else ''}"
        f"{f', {kept:,} left as they were' if kept else ''}."
    )
