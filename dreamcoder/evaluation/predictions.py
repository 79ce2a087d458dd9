"""The predictions to score, from a model or tables, without the reports that it was trained on."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dreamcoder.coders.coder import Coder
from dreamcoder.coders.pipeline import NO_ANSWER
from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.store.model_folder import ModelFolder, shipped_manifests
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.matching import Pair, Rows, make_pairs, partners
from dreamcoder.messages import about, listing, log, plural
from dreamcoder.records import CodedDream, Dream
from dreamcoder.text.letters import fingerprint

RunModel = Callable[[ModelFolder, list[Dream]], list[CodedDream]]


@dataclass(frozen=True)
class Predictions:
    """One coder's `rows`, each under the index of its row in `gold`.

    `trained_on` of them are no fair test. `models` are those known to have made them, and `source`
    is the coder's name where the rows give none.
    """

    gold: Rows
    rows: Mapping[int, CodedDream]
    models: Sequence[Manifest] = ()
    trained_on: int = 0
    unmatched: Mapping[str, list[str]] = field(default_factory=dict)
    source: str = ""

    @cached_property
    def pairs(self) -> dict[int, Pair]:
        pairs = make_pairs([self.gold[index] for index in self.rows], list(self.rows.values()))
        return dict(zip(self.rows, pairs, strict=True))

    @property
    def name(self) -> str:
        names = dict.fromkeys(str(row.coded_by) for row in self.rows.values() if row.coder)
        return listing(names, 6) or self.source


def from_model(
    gold: Rows,
    coder: Coder,
    run: Callable[[Coder, list[Dream]], list[CodedDream]],
    include_trained: bool,
) -> Predictions:
    own = coder.profile
    seen = {index for model in own.manifests for index in _seen_by(model, dict(enumerate(gold)))}
    seen |= {index for index, row in enumerate(gold) if row.coder == own.name}
    kept = _fair(range(len(gold)), seen, include_trained)
    rows = _answered(dict(zip(kept, run(coder, [gold[i].dream for i in kept]), strict=True)))
    return Predictions(gold, rows, own.manifests, len(seen & {*rows}))


def _answered(rows: Mapping[int, CodedDream]) -> dict[int, CodedDream]:
    kept = {index: row for index, row in rows.items() if row.status != NO_ANSWER}
    if failed := len(rows) - len(kept):
        log.warning(f"Not scored: {plural(failed, 'report')} with {NO_ANSWER.reason}.")
    return kept


def from_tables(
    everything: Rows,
    gold: Rows,
    coders: Mapping[str, Rows],
    model: ModelFolder | None,
    *,
    include_trained: bool = False,
    folds: bool = False,
) -> list[Predictions]:
    """One for each of `coders`. A named `model` is taken to have made the first one's rows.

    With `folds`, rows that name another coder are by models that stand for it, and are let in.
    """
    if len(coders) > 1:
        log.info(
            f"The tables share dreams, so with GOLD they are {len(coders) + 1} coders. "
            f"'Agreement among all coders' is of them all; the rest is of {next(iter(coders))}."
        )
    result: list[Predictions] = []
    for source, table in coders.items():
        with about(source if len(coders) > 1 else ""):
            found, unmatched = partners(everything, gold, table)
            authors = _authors(list(found.values()), None if result else model, folds)
            began = {i: gold[i].coder for i in found if gold[i].began_with_a_model}
            seen = {i for i, coder in began.items() if coder and coder == found[i].coder}
            for coder, author in authors.items():
                own = [i for i, row in found.items() if row.coder == coder]
                reports = {i: gold[i] if gold[i].dream.text else found[i] for i in own}
                seen |= _seen_by(author, reports)
            rows = _answered({i: found[i] for i in _fair(found, seen, include_trained)})
        trained_on = len(seen & {*rows})
        result.append(Predictions(gold, rows, [*authors.values()], trained_on, unmatched, source))
    return result


def _authors(rows: Rows, model: ModelFolder | None, folds: bool) -> dict[str, Manifest]:
    """The model behind each name in the `coder` column, where it is known."""
    names = {row.coder for row in rows}
    models = [*shipped_manifests(), *([model.manifest] if model else [])]
    authors = {known.coder: known for known in models if known.coder in names}
    if model:
        authors |= {name: model.manifest for name in names if not (folds and name)}
    if strangers := sorted({row.coder for row in rows if row.is_model_guess} - set(authors)):
        fix = (
            "Their errors hold only if not."
            if folds
            else "If it has a folder, name that with --model to check."
        )
        named = listing(filter(None, strangers), 3) or "the model"
        log.info(f"Can't tell whether {named} was trained on these reports. {fix}")
    return authors


def _seen_by(model: Manifest, rows: Mapping[int, CodedDream]) -> set[int]:
    known, texts = set(model.fingerprints), {i: row.dream.text for i, row in rows.items()}
    return {i for i, text in texts.items() if text.strip() and fingerprint(text) in known}


def _fair(indices: Collection[int], seen: set[int], include: bool) -> list[int]:
    """The `indices` to score. The `seen` ones would flatter the model.

    One does if the model was trained on it, or if its human codes are the model's own, checked.
    """
    kept = [index for index in indices if include or index not in seen]
    reports = f"{plural(len(seen), 'report')} that the model was trained on or coded first"
    if not kept:
        raise DreamcoderError(
            f"GOLD has only {reports}, so none is left to score fairly. Code other dreams blind "
            "(annotate --blank --sample N), or use a --protocol, or add --include-trained."
        )
    if seen and not include:
        log.warning(f"Left out {reports} (--include-trained lets them in).")
    return kept


def refuse_seen(model: ModelFolder, rows: Rows, fix: str) -> None:
    if seen := len(_seen_by(model.manifest, dict(enumerate(rows)))):
        raise DreamcoderError(
            f"The model {model.manifest.coder} was trained on {seen:,} of the test reports. {fix}"
        )
