"""The predictions to score, from a model or a table, without the reports that it was trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.errors import DreamcoderError, Note, listing, plural
from dreamcoder.evaluation.matching import Pair, make_pair, partners
from dreamcoder.records import CodedDream, Dream
from dreamcoder.text import fingerprint

Rows = Sequence[CodedDream]
RunModel = Callable[[ModelFolder, list[Dream]], list[CodedDream]]


@dataclass(frozen=True)
class Predictions:
    """`rows` are under the index of their gold row, and `trained_on` of them are no fair test."""

    rows: Mapping[int, CodedDream]
    trained_on: int = 0
    unmatched: Mapping[str, list[str]] = field(default_factory=dict)

    def pairs(self, gold: Rows) -> dict[int, Pair]:
        return {index: make_pair(gold[index], row) for index, row in self.rows.items()}


def from_model(
    gold: Rows, model: ModelFolder, run: RunModel, include_trained: bool, note: Note
) -> Predictions:
    seen = dict(enumerate(_seen_by(model, gold)))
    kept = _leave_out_seen(seen, include_trained, note)
    rows = dict(zip(kept, run(model, [gold[index].dream for index in kept]), strict=True))
    return Predictions(rows, sum(seen[index] for index in kept))


def from_table(
    everything: Rows,
    gold: Rows,
    table: Rows,
    model: ModelFolder | None,
    include_trained: bool,
    note: Note,
) -> Predictions:
    """Where the user names a `model`, the whole table is taken to be its work."""
    found, unmatched = partners(everything, gold, table, note)
    author = model or ModelFolder.open()
    ours = {i: bool(model) or row.coder == author.manifest.coder for i, row in found.items()}
    if strangers := {row.coder for i, row in found.items() if row.is_model_guess and not ours[i]}:
        note(
            f"Can't tell whether {listing(sorted(strangers), 3) or 'the model'} was trained on "
            "these reports. Name its folder with --model to check."
        )
    known = _seen_by(author, [gold[i] if gold[i].dream.text else row for i, row in found.items()])
    seen = {index: met and ours[index] for index, met in zip(found, known, strict=True)}
    kept = _leave_out_seen(seen, include_trained, note)
    return Predictions({i: found[i] for i in kept}, sum(seen[i] for i in kept), unmatched)


def _seen_by(model: ModelFolder, rows: Rows) -> list[bool]:
    known = set(model.manifest.fingerprints)
    return [bool(row.dream.text.strip()) and fingerprint(row.dream.text) in known for row in rows]


def _leave_out_seen(rows: Mapping[int, bool], include: bool, note: Note) -> list[int]:
    """The indices to score, of those in `rows`, which says whether each was trained on."""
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
    return [index for index, known in rows.items() if include or not known]


def refuse_seen(model: ModelFolder, rows: Rows, fix: str) -> None:
    if seen := sum(_seen_by(model, rows)):
        raise DreamcoderError(
            f"The model {model.manifest.coder} was trained on {seen:,} of the test reports. {fix}"
        )
