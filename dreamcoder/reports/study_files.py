"""The files that `stats` reads and writes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.analysis import tables
from dreamcoder.analysis.comparison import RESAMPLES
from dreamcoder.analysis.names import NAME_COLUMNS, frequent_names
from dreamcoder.analysis.summary import Study
from dreamcoder.errors import DreamcoderError, Note, listing
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.sheets import read_about
from dreamcoder.files.layout.tables import EXCEL
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import distinct, read_coded
from dreamcoder.files.writing import is_workbook, save_table, text_output
from dreamcoder.records import CodedDream
from dreamcoder.reports import workbook


def read_records(files: Sequence[Path], options: ReadOptions, note: Note) -> list[CodedDream]:
    """The rows of the files, with a note for each workbook that was corrected since it was made."""
    rows, series, shared = [], set[str](), set[str]()
    for path in distinct(files):
        if path == Path("coded.xlsx") and not path.exists():
            raise DreamcoderError(
                "There is no coded.xlsx here. Name a coded file, or make one: "
                "dreamcoder annotate dreams.csv -o coded.xlsx"
            )
        found = read_coded([path], options, note)
        shared |= series & (own := {row.dream.series for row in found})
        series |= own
        rows += found
        if (
            path.suffix.lower() in EXCEL
            and options == ReadOptions()
            and workbook.is_stale(path, found)
        ):
            note(
                f"{path}: the Dreams sheet was corrected, and the other sheets no longer agree "
                "with it. These figures follow the corrections; -o NEW.xlsx rebuilds the sheets."
            )
    if shared:
        note(f"Found in several files, and counted as one series each: {listing(sorted(shared))}.")
    return rows


def _is_json(path: Path, as_json: bool) -> bool:
    return path.suffix.lower() == ".json" or (as_json and not path.suffix)


def _save_json(path: Path, content: object) -> None:
    with text_output(path) as stream:
        json.dump(content, stream, indent=1, default=cell_text)
        stream.write("\n")


def save_statistics(
    path: Path, study: Study, warnings: list[str], *, as_json: bool = False
) -> None:
    header, records = tables.statistics(study)
    if _is_json(path, as_json):
        rows = [{name: record.get(name) for name in header} for record in records]
        _save_json(path, {"version": __version__, "warnings": warnings, "statistics": rows})
    else:
        save_table(path, header, ([record.get(name) for name in header] for record in records))


def chosen_names(study: Study, most: int) -> list[list[object]]:
    places = sorted(place for summary in study.summaries for place in summary.group.members)
    return frequent_names((study.corpus.rows[place] for place in places), most)


def save_listing(path: Path, study: Study, per: str | None, *, as_json: bool) -> None:
    """The counts per dream or dreamer; with no `per`, the frequent names."""
    if per:
        header, rows = tables.tidy(study, per)
    else:
        header, rows = list(NAME_COLUMNS), iter(chosen_names(study, workbook.NAMES_PER_SERIES))
    if _is_json(path, as_json):
        _save_json(path, [dict(zip(header, row, strict=True)) for row in rows])
    else:
        save_table(path, header, rows)


def save_study(
    path: Path,
    study: Study,
    warnings: list[str],
    files: Sequence[Path],
    settings: Mapping[str, object],
) -> None:
    if not is_workbook(path):
        save_statistics(path, study, warnings)
        return
    rows = study.corpus.all_rows
    earlier = read_about(files[0]) if len(files) == 1 and is_workbook(files[0]) else {}
    about = {name: earlier[name] for name in workbook.CODING_LINES if name in earlier} | {
        "Statistics of": ", ".join(file.name for file in files),
        "Coders": listing(dict.fromkeys(row.coders for row in rows if row.coder)),
        "Options": "; ".join(f"{k} = {cell_text(v)}" for k, v in settings.items() if v is not None),
        "Resamples": RESAMPLES,
        **{f"Warning {number}": warning for number, warning in enumerate(warnings, 1)},
    }
    workbook.write_coded_workbook(path, rows, study, about)
