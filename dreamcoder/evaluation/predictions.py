"""The predictions to score, from a model or tables, without the reports that it was trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from pathlib import Path

from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.store.model_folder import ModelFolder, shipped_manifests
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.matching import Pair, make_pairs, match, partners, read_other
from dreamcoder.files.coded.coded_rows import table_coded
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout.columns import is_coded_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.messages import about, listing, log, plural
from dreamcoder.records import CodedDream, Dream
from dreamcoder.scheme.categories import CATEGORIES
from dreamcoder.text.letters import fingerprint

Rows = Sequence[CodedDream]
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
        return (
            listing(dict.fromkeys(str(r.coded_by) for r in self.rows.values() if r.coder), 6)
            or self.source
        )

    @property
    def weak(self) -> dict[str, float]:
        found = (item for model in self.models for item in model.weak_categories.items())
        return {name: score for name, score in found if name in CATEGORIES}


def from_model(gold: Rows, model: ModelFolder, run: RunModel, include_trained: bool) -> Predictions:
    own = [row.coder == model.manifest.coder for row in gold]
    seen = dict(enumerate(map(max, _seen_by(model.manifest, gold), own)))
    kept = _leave_out_seen(seen, include_trained)
    rows = dict(zip(kept, run(model, [gold[index].dream for index in kept]), strict=True))
    return Predictions(gold, rows, [model.manifest], sum(seen[index] for index in kept))


def read_coders(
    everything: Rows, paths: Sequence[Path | Table], sheets: Sequence[str], options: ReadOptions
) -> dict[str, Rows]:
    """Each coder's rows, under the names of their tables. `everything` is all of GOLD.

    Tables that share no dream are one coder's, as a protocol's folds are. Else each is a coder.
    """
    if len(sheets) > 1 and len(paths) not in (1, len(sheets)):
        raise DreamcoderError("Give one --predictions-sheet, or one for each --predictions.")
    count = max(len(paths), len(sheets))
    wanted = [
        (paths[i % len(paths)], sheets[i % len(sheets)] if sheets else None) for i in range(count)
    ]
    if (
        len({(p.resolve() if isinstance(p, Path) else p.name, sheet) for p, sheet in wanted})
        < count
    ):
        raise DreamcoderError("A table of predictions is named twice. Name each once.")
    tables: dict[str, Rows] = {}
    for path, sheet in wanted:
        if isinstance(path, Table):
            own = ReadOptions() if is_coded_table(path) else options
            tables[path.name] = table_coded(path, path.name, own, need_text=False)
            continue
        name = str(path) if count > 1 else path.name
        tables[f"{name} ({sheet})" if sheet else name] = read_other(path, sheet, options)
    if count == 1:
        return tables
    coded = {
        name: [i for i, j in match(everything, table).items() if table[j].coding]
        for name, table in tables.items()
    }
    if strays := [name for name, indices in coded.items() if not indices]:
        raise DreamcoderError(f"No coded row of {listing(strays)} matches a row of GOLD.")
    if sum(map(len, coded.values())) > len(set[int]().union(*coded.values())):
        return tables
    log.info(
        f"The {count} tables code different dreams, so they are taken together, as one coder's."
    )
    return {listing(tables, 6): [row for table in tables.values() for row in table]}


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
        name = source if len(coders) > 1 else ""
        with about(name):
            found, unmatched = partners(everything, gold, table)
            authors = _authors(list(found.values()), None if result else model, folds)
        seen = {
            i: gold[i].began_with_a_model and gold[i].coder == row.coder != ""
            for i, row in found.items()
        }
        for coder, author in authors.items():
            own = [index for index, row in found.items() if row.coder == coder]
            reports = [gold[index] if gold[index].dream.text else found[index] for index in own]
            seen |= dict.fromkeys(compress(own, _seen_by(author, reports)), True)
        with about(name):
            rows = {index: found[index] for index in _leave_out_seen(seen, include_trained)}
        trained_on = sum(seen[index] for index in rows)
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
            "Their errors hold only if not." if folds else "Name its folder with --model to check."
        )
        named = listing(filter(None, strangers), 3) or "the model"
        log.info(f"Can't tell whether {named} was trained on these reports. {fix}")
    return authors


def _seen_by(model: Manifest, rows: Rows) -> list[bool]:
    known = set(model.fingerprints)
    return [bool(row.dream.text.strip()) and fingerprint(row.dream.text) in known for row in rows]


def _leave_out_seen(rows: Mapping[int, bool], include: bool) -> list[int]:
    """The indices to score, of those in `rows`, which says whether each would flatter the model.

    One does if the model was trained on it, or if its human codes are the model's own, checked.
    """
    seen = rows.values()
    reports = f"{plural(sum(seen), 'report')} that the model was trained on or coded first"
    if all(seen) and not include:
        raise DreamcoderError(
            f"GOLD has only {reports}, so none is left to score fairly. Code other dreams blind "
            "(annotate --blank --sample N), or use a --protocol, or add --include-trained."
        )
    if any(seen) and not include:
        log.warning(f"Left out {reports} (--include-trained lets them in).")
    return [index for index, known in rows.items() if include or not known]


def refuse_seen(model: ModelFolder, rows: Rows, fix: str) -> None:
    if seen := sum(_seen_by(model.manifest, rows)):
        raise DreamcoderError(
            f"The model {model.manifest.coder} was trained on {seen:,} of the test reports. {fix}"
        )
