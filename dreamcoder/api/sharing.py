"""`stats --share`: the files that can be handed on, and the key that can't."""

from collections.abc import Sequence
from pathlib import Path

from dreamcoder.coders.store.model_folder import shipped_manifests
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.choosing import DRAWN_BY, named_columns
from dreamcoder.files.formats.excel_writer import Sheet, write_workbook
from dreamcoder.files.formats.spss import write_sav
from dreamcoder.files.layout.tables import RECORD_SHEET
from dreamcoder.files.output import check_output
from dreamcoder.files.writing import is_sav, is_workbook, save_table
from dreamcoder.messages import log, plural
from dreamcoder.reports.sharing.key import Key
from dreamcoder.reports.sharing.shared_table import POSITION, SharedTable, shared_table
from dreamcoder.study.study import Study

_DICTIONARY = ("variable", "meaning", "values")


def check_share(path: Path, inputs: Sequence[Path], *, force: bool) -> None:
    """Before any work is done. `inputs` are the files that the run reads, or writes otherwise."""
    check_output(path, (".xlsx", ".csv", ".sav"), force=force, inputs=inputs)
    if not is_workbook(path):
        check_output(_dictionary(path), (".csv",), force=force, inputs=inputs)
    key = _key(path)
    check_output(key, (".csv",), force=key.exists(), inputs=inputs)
    if {own.resolve() for own in (path, key, _dictionary(path))} & {p.resolve() for p in inputs}:
        raise DreamcoderError("--share needs a name that no other file of this run has.")
    Key(key)


def share(path: Path, study: Study, keep: Sequence[str]) -> None:
    """Writes the study's dreams to `path`, with a data dictionary. `keep` is --keep-columns."""
    carried = {*study.corpus.carried}
    wanted = [
        name.strip() for own in keep for name in ([own] if own in carried else own.split(","))
    ]
    ours = {POSITION}.intersection(wanted) - carried
    asked = named_columns(study.corpus.rows, [n for n in wanted if n not in ours]) - {DRAWN_BY}
    if asked - carried:
        raise DreamcoderError("--share never keeps the series, the id or the text of a report.")
    key = Key(_key(path))
    table = shared_table(study, key, asked | ours, {model.coder for model in shipped_manifests()})
    key.save()  # First, so that no pseudonym is ever without its key.
    written = _write(path, table)
    log.info(f"Wrote {written}: {plural(len(table.rows), 'dream')}, with no report or name.")
    state = "kept its pseudonyms, and has any new ones" if key.existed else "has the pseudonyms"
    log.info(f"Don't send {key.path}: it {state}.")


def _write(path: Path, table: SharedTable) -> str:
    header = [variable.name for variable in table.variables]
    if is_sav(path):
        header = write_sav(path, table.variables, table.rows)
    entries = [
        [name, own.label, "; ".join(f"{value} = {word}" for value, word in own.values.items())]
        for name, own in zip(header, table.variables, strict=True)
    ]
    if is_workbook(path):
        dreams = Sheet(RECORD_SHEET, header, table.rows, frozen_columns=3)
        write_workbook(path, [dreams, Sheet("Dictionary", _DICTIONARY, entries)])
        return str(path)
    if not is_sav(path):
        save_table(path, header, table.rows)
    save_table(_dictionary(path), _DICTIONARY, entries)
    return f"{path} and {_dictionary(path)}"


def _dictionary(path: Path) -> Path:
    return path.with_name(f"{path.stem}-dictionary.csv")


def _key(path: Path) -> Path:
    """Its name begins otherwise, so that `shared*` doesn't take it along."""
    return path.with_name(f"PRIVATE-key-to-{path.stem}.csv")
