"""The files that `stats` reads and writes."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.cast.proposal import NAME_COLUMNS, frequent_names
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.about import About
from dreamcoder.files.blinding import unblinded
from dreamcoder.files.choosing import named_columns
from dreamcoder.files.coded.coded_table import checksum
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import check_output
from dreamcoder.files.private_columns import EMAIL, hidden_columns, private_columns
from dreamcoder.files.reading import distinct, read_coded
from dreamcoder.files.updating import Original, check_coded_output
from dreamcoder.files.writing import is_workbook, save_table, text_output
from dreamcoder.messages import listing, log
from dreamcoder.records import CodedDream
from dreamcoder.reports import tables, workbook
from dreamcoder.reports.publication import MOST_GROUPS, table_sheet
from dreamcoder.study.corpus import Condition
from dreamcoder.study.study import Study

_DOCUMENT = ".docx"
_FIGURES = (".png", ".svg", ".pdf")


def read_records(files: Sequence[Path], options: ReadOptions) -> list[CodedDream]:
    """The rows of the files, with a note for each workbook that was corrected since it was made."""
    rows: list[CodedDream] = []
    series, shared = set[str](), set[str]()
    for path in distinct(files):
        if path == Path("coded.xlsx") and not path.exists():
            raise DreamcoderError(
                "There is no coded.xlsx here. Name a coded file, or make one: "
                "dreamcoder annotate dreams.csv -o coded.xlsx"
            )
        found = read_coded([path], options)
        shared |= series & (own := {row.dream.series for row in found})
        if series & own and (twice := _named(rows) & _named(found)):
            raise DreamcoderError(
                f"{path} has dreams that an earlier file has too, so they would count twice: "
                f"{listing(sorted(f'{name} {id_}' for name, id_, _ in twice), 5)}. Give each once."
            )
        series |= own
        rows += found
        earlier = About.read(path).checksum if options == ReadOptions() else None
        if earlier and earlier != checksum(found):
            log.info(
                f"{path}: the Dreams sheet was corrected, and the other sheets no longer agree "
                "with it. These figures follow the corrections; -o NEW.xlsx rebuilds the sheets."
            )
    if shared:
        log.info(
            f"Found in several files, and counted as one series each: {listing(sorted(shared))}."
        )
    return rows


def _named(rows: Sequence[CodedDream]) -> set[tuple[str, str, str]]:
    dreams = (row.dream for row in rows if row.coding)
    return {(d.series, d.id, d.text) for d in dreams if d.text or not d.numbered}


def read_audit(
    paths: Sequence[Path], files: Sequence[Path], rows: Sequence[CodedDream], options: ReadOptions
) -> list[CodedDream]:
    """The hand-coded samples of the `rows` of the `files`. Their columns are as `--blank` wrote."""
    if {path.resolve() for path in paths} & {path.resolve() for path in files}:
        raise DreamcoderError(
            "The audit can't be the coded table itself: rows that someone checked are not a blind "
            "random sample. Draw one with: dreamcoder annotate FILE --blank --sample 100"
        )
    own = ReadOptions(
        encoding=options.encoding, input_scheme=options.input_scheme, empty_rows=options.empty_rows
    )
    return unblinded(read_coded(paths, own), rows)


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


def save_names(path: Path, study: Study, *, as_json: bool) -> None:
    _save_listing(path, NAME_COLUMNS, chosen_names(study, workbook.NAMES_PER_SERIES), as_json)


def save_counts(path: Path, study: Study, per: str, keep: Sequence[str], *, as_json: bool) -> None:
    """The counts per dream or dreamer, without the private columns that `keep` doesn't name."""
    rows = study.corpus.rows
    kept = named_columns(rows, keep)
    private = {n: why for n, why in private_columns(rows, study.dreamers).items() if n not in kept}
    if private:
        named = listing((f"{name} ({why})" for name, why in private.items()), len(private))
        log.info(f"Left out as private: {named}. --keep-columns brings any back.")
    corpus = copy(study.corpus)
    corpus.carried = [name for name in corpus.carried if name not in private]
    header, lines = tables.tidy(replace(study, corpus=corpus), per)
    table = list(lines)
    # The rows still need names, so private ones give way to numbers.
    secret = [set(corpus.values(name)) for name in private]
    for place, name in enumerate(header[: header.index("dreams")]):
        cells = dict.fromkeys(cell_text(line[place]) for line in table)
        from_private = name == "dreamer" and set(study.dreamers) in secret
        if name not in kept and (from_private or any(map(EMAIL.search, cells))):
            log.info(f"The private values of '{name}' are replaced by numbers.")
            numbers = {cell: number for number, cell in enumerate(cells, 1)}
            for line in table:
                line[place] = numbers[cell_text(line[place])]
    _save_listing(path, header, table, as_json, hidden_columns(rows))


def _save_listing(
    path: Path,
    header: Sequence[str],
    rows: Iterable[list[object]],
    as_json: bool,
    hidden: Collection[str] = (),
) -> None:
    if _is_json(path, as_json):
        _save_json(path, [dict(zip(header, row, strict=True)) for row in rows])
    else:
        save_table(path, header, rows, hidden)


@dataclass(frozen=True)
class Outputs:
    """What `stats` was asked to write. `listing` is true for --per and --names."""

    path: Path | None
    plot: Path | None = None
    plot_limit: float | None = None
    only_chosen: bool = False
    listing: bool = False

    @property
    def figures(self) -> list[Path]:
        plot = self.plot
        return [plot, plot.with_name(f"{plot.stem}-distributions{plot.suffix}")] if plot else []

    def check(
        self, files: Sequence[Path], others: Sequence[Path], options: ReadOptions, *, force: bool
    ) -> Original | None:
        """`files` are the coded tables, `others` any further inputs. As `check_coded_output`."""
        for path in self.figures:
            check_output(path, _FIGURES, force=force)
        if self.path and is_workbook(self.path):
            whole = None if self.listing or self.only_chosen else options
            return check_coded_output(self.path, files, others, whole, force=force)
        if self.path:
            suffixes = ".xlsx", ".csv", ".json", *[_DOCUMENT] * (not self.listing)
            check_output(self.path, suffixes, force=force, inputs=[*files, *others])
        return None


def save_figures(outputs: Outputs, study: Study) -> None:
    from dreamcoder.reports import plots

    plots.check_plottable(study)
    plots.save(plots.profile(study, study.summaries, outputs.plot_limit), outputs.figures[0])
    plots.save(plots.distributions(study), outputs.figures[1])


def save_study(
    outputs: Outputs,
    study: Study,
    warnings: list[str],
    files: Sequence[Path],
    settings: Mapping[str, object],
    original: Original | None,
) -> None:
    """`settings` are the command's options, for the record."""
    if not (path := outputs.path):
        return
    about = About.carried(files, whole=not outputs.only_chosen)
    if settings.get("cast"):
        about = replace(about, cast_list=str(settings["cast"]))
    if path.suffix.lower() == _DOCUMENT:
        from dreamcoder.reports.document import write_document

        cast = bool(about.cast_list)
        write_document(path, study, warnings, cast=cast, limit=outputs.plot_limit)
        return
    if not is_workbook(path):
        save_statistics(path, study, warnings)
        return
    rows = study.chosen.rows if outputs.only_chosen else study.corpus.all_rows
    if outputs.only_chosen:
        # Files are named after dreamers, and a condition can name those whom it leaves out.
        conditions = (Condition.read(text, "--where") for text in study.choice.where)
        where = [f"{c.column}{c.sign}{'...' if c.sign == '!=' else c.value}" for c in conditions]
        settings = {**settings, "where": where or None, "audit": "yes" if study.audit else None}
    else:
        about = replace(about, statistics_of=", ".join(file.name for file in files))
    about = replace(
        about,
        coders=listing(dict.fromkeys(str(row.coded_by) for row in rows if row.coder)),
        options="; ".join(f"{k} = {cell_text(v)}" for k, v in settings.items() if v is not None),
        warnings=warnings,
    )
    table = [table_sheet(study)] if len(study.summaries) <= MOST_GROUPS else []
    workbook.write_coded_workbook(path, rows, study, about, original, table)
