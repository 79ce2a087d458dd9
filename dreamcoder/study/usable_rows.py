"""Which rows of a coded file can stand as human codes, for training and for scoring."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import SKIPPED, CodedDream
from dreamcoder.scheme.categories import EVENTS

#: The paper keeps dreams with fewer characters than this.
PAPER_CHARACTERS = 8


def why_not_coded(row: CodedDream) -> str:
    if row.stale:
        return "not coded for the report that is there now"
    return str(row.status) if row.state == SKIPPED else "not coded yet"


def with_models(rows: Sequence[CodedDream], coders: Collection[str]) -> list[CodedDream]:
    """The rows, with those of these models known as a model's though they have no confidence."""
    return [
        replace(row, coded_by=replace(row.coded_by, is_model=True)) if row.coder in coders else row
        for row in rows
    ]


def tell_left_out(reasons: Counter[str]) -> None:
    if reasons:
        why = "; ".join(f"{count:,} {reason}" for reason, count in reasons.most_common(12))
        log.info(f"Left out {plural(reasons.total(), 'row')}: {why}.")


def check_series(rows: Sequence[CodedDream], names: Sequence[str]) -> set[str]:
    """The series that the user means by `names`, whatever their letter case."""
    known = list(dict.fromkeys(row.dream.series for row in rows))
    found = set()
    for name in names:
        same = [name] if name in known else [k for k in known if k.casefold() == name.casefold()]
        if not same:
            raise DreamcoderError(f"There is no series '{name}'. There are: {listing(known, 40)}.")
        found.update(same)
    return found


def _objection(row: CodedDream, need_text: bool, paper: bool, models: bool) -> str | None:
    if row.coding is None:
        return why_not_coded(row)
    if row.is_model_guess and not models:
        return "coded by a model and not marked 'checked'"
    if row.flaw:
        return f"with {row.flaw}"
    if need_text and not row.dream.text.strip():
        return "with no text"
    if paper and len(row.coding.characters) >= PAPER_CHARACTERS:
        return "with eight characters or more"
    return None


def human_coded(
    rows: Sequence[CodedDream],
    *,
    need_text: bool = True,
    paper: bool = False,
    model_labels: bool = False,
) -> list[CodedDream]:
    """`paper` applies the paper's limit on characters. `model_labels` lets a model's rows in."""
    objections = [_objection(row, need_text, paper, model_labels) for row in rows]
    tell_left_out(Counter(filter(None, objections)))
    kept = [row for row, objection in zip(rows, objections, strict=True) if not objection]
    if not kept:
        raise DreamcoderError(
            "No row has usable human codes. In a table from `annotate`, type 'checked' as the "
            "status of each row that you have verified. (`train --model-labels` takes the others.)"
        )
    whole_events = list(map(_without_partial_events, kept))
    if whole_events != kept:
        log.info("Series ed has only the events of him and his wife, so they count as not coded.")
    return whole_events


def _without_partial_events(row: CodedDream) -> CodedDream:
    if row.coding is None or (row.dream.series, row.coder) != ("ed", "DreamBank"):
        return row
    codes = {name: found for name, found in row.coding.codes.items() if name not in EVENTS}
    return replace(row, coding=replace(row.coding, codes=codes))
