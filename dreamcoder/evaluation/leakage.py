"""Keeping the reports that a model was trained on out of its test."""

from collections.abc import Mapping, Sequence

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.errors import DreamcoderError, Note, listing, plural
from dreamcoder.records import CodedDream
from dreamcoder.text import fingerprint


def seen_by(model: ModelFolder, rows: Sequence[CodedDream]) -> list[bool]:
    known = set(model.manifest.fingerprints)
    return [bool(row.dream.text.strip()) and fingerprint(row.dream.text) in known for row in rows]


def seen_in_table(
    model: ModelFolder,
    gold: Sequence[CodedDream],
    found: Mapping[int, CodedDream],
    named: bool,
    note: Note,
) -> dict[int, bool]:
    """For a finished table: which rows `model` coded (all, if the user `named` it) and had seen."""
    ours = {place: named or row.coder == model.manifest.coder for place, row in found.items()}
    if strangers := {row.coder for p, row in found.items() if row.is_model_guess and not ours[p]}:
        note(
            f"Can't tell whether {listing(sorted(strangers), 3) or 'the model'} was trained on "
            "these reports. Name its folder with --model to check."
        )
    seen = seen_by(model, [gold[p] if gold[p].dream.text else row for p, row in found.items()])
    return {place: known and ours[place] for place, known in zip(found, seen, strict=True)}


def leave_out_seen(rows: Mapping[int, bool], include: bool, note: Note) -> list[int]:
    """The places to score, of those in `rows`, which says whether each was trained on."""
    seen = rows.values()
    reports = plural(sum(seen), "report")
    if any(seen) and include:
        note(f"The model was trained on {reports} of these, so the scores are too high.")
    elif all(seen):
        raise DreamcoderError(
            f"The model was trained on all {reports}, so none is left to score. Use dreams or a "
            "--model that haven't met, a --protocol, or --include-trained."
        )
    elif any(seen):
        note(f"Left out {reports} that the model was trained on (--include-trained lets them in).")
    return [place for place, known in rows.items() if include or not known]


def refuse_seen(model: ModelFolder, rows: Sequence[CodedDream], fix: str) -> None:
    if seen := sum(seen_by(model, rows)):
        raise DreamcoderError(
            f"The model {model.manifest.coder} was trained on {seen:,} of the test reports. {fix}"
        )
