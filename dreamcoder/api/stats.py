"""Counting coded dreams, and comparing them with the norms or with each other."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dreamcoder.api.sharing import check_share, share
from dreamcoder.api.stats_options import StatsOptions
from dreamcoder.cast.applying import apply_cast
from dreamcoder.cast.cast_list import read_cast
from dreamcoder.cast.proposal import NAME_COLUMNS
from dreamcoder.coders.store.model_folder import ModelFolder, shipped_manifests
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.about import About
from dreamcoder.files.blinding import unblinded
from dreamcoder.files.coded.coded_table import checksum
from dreamcoder.files.formats.excel_writer import Sheet
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import check_output
from dreamcoder.files.private_columns import LISTED, hidden_columns
from dreamcoder.files.reading import Sources, check_options, distinct, files_among, read_coded
from dreamcoder.files.updating import Original, check_coded_output
from dreamcoder.files.writing import is_workbook
from dreamcoder.messages import listing, log
from dreamcoder.records import CodedDream
from dreamcoder.reports import study_files, tables, workbook
from dreamcoder.reports.publication import MOST_GROUPS, table_sheet
from dreamcoder.scheme.codes import FULL, MERGED
from dreamcoder.study.choice import Condition
from dreamcoder.study.study import Study, analyse

if TYPE_CHECKING:
    import pandas as pd

    from dreamcoder.api.keywords import Input
    from dreamcoder.evaluation.agreement import Agreement


@dataclass(frozen=True)
class Result:
    """`listing` is the table of `per` or `names`, which takes the place of the statistics."""

    study: Study
    listing: Sheet | None
    cautions: list[str]


def stats(table: "Input | Sequence[Input]", **keywords: Any) -> "pd.DataFrame":
    """Count the dreams of a coded `table`, a path or a DataFrame, or of a list of them.

    The keywords are the options of `dreamcoder stats`, such as `by="condition"` or
    `output="results.docx"`. `audit` and `cast` may be DataFrames too.

    The result has the rows of `--format csv`, or those of `per` or `names`. Its `attrs` have the
    `cautions`, which are logged too. Raises DreamcoderError for bad input.
    """
    import pandas as pd

    from dreamcoder.api.keywords import as_table, from_keywords

    several: Sequence[Any] = table if isinstance(table, list | tuple) else [table]
    sources = [as_table(own, "the table") for own in several]
    result = run_stats(sources, from_keywords(StatsOptions, keywords))
    for line in result.cautions:
        log.warning(line)
    own = result.listing
    header, rows = (own.header, own.rows) if own else tables.statistics(result.study)
    cells = [[math.nan if cell in (None, "") else cell for cell in row] for row in rows]
    frame = pd.DataFrame(cells, columns=list(header))
    frame.attrs["cautions"] = result.cautions
    return frame


def run_stats(sources: Sources, options: StatsOptions) -> Result:
    """Works out the study, and writes the files that `options` name."""
    choice, further = options.choice, options.further
    reading = replace(options.reading, dreamer_column=choice.dreamer_column)
    original = _check_files(sources, options, reading)
    rows = _read_once(sources, reading)
    if options.lists and not options.plot:
        choice = replace(choice, norms="none", sex_column=None, against=None)
    unmarked = not (options.cast or any(LISTED in row.dream.columns for row in rows))
    if choice.stated and unmarked and (earlier := About.carried(files_among(sources)).cast_list):
        # The table doesn't say which names that list set, so the reports must not override any.
        log.info(
            f"Names count as {earlier} coded them. Give it to --cast to add what the reports state."
        )
        choice = replace(choice, stated=False)
    cast = read_cast(options.cast) if options.cast else {}
    study = analyse(
        apply_cast(rows, cast) if options.cast else rows,
        choice,
        [*shipped_manifests(), *(ModelFolder.open(path).manifest for path in further.model)],
        unblinded(_read_audit(options.audit, reading), rows) if options.audit else None,
        (further.margin or 5) / 100,
        cast,
    )
    if not options.share:
        study.corpus.refuse_unused()
    if options.plot:
        from dreamcoder.reports.question_plots import save_figures

        save_figures(options.figures, study, further.plot_limit)
    table = None
    if further.per:
        header, counts = tables.tidy(study, further.per, further.keep_columns)
        table = Sheet("Table", header, counts, hidden=hidden_columns(study.corpus.rows))
    elif further.names:
        table = Sheet("Table", NAME_COLUMNS, tables.chosen_names(study, workbook.NAMES_PER_SERIES))
    if path := options.output:
        if table or path.suffix.lower() in (".csv", ".json", ".sav"):
            study_files.save_rows(path, study, table, as_json=path.suffix.lower() == ".json")
        else:
            _save_write_up(path, study, sources, options, original)
    if options.share:
        share(options.share, study, further.keep_columns)
    return Result(study, table, [] if further.names else study.cautions)


def _check_files(sources: Sources, options: StatsOptions, reading: ReadOptions) -> Original | None:
    """Before any work is done. Gives the user's workbook that is to be written into, if any."""
    files, others = files_among(sources), files_among([*options.audit, options.cast])
    check_options(distinct(sources), reading)
    all_files = len(files) == len(sources)
    if {path.resolve() for path in files_among(options.audit)} & {path.resolve() for path in files}:
        raise DreamcoderError(
            "The audit can't be the coded table itself: rows that someone checked are not a blind "
            "random sample. Draw one with: dreamcoder annotate FILE --blank --sample 100"
        )
    if options.share:
        written = files_among([options.output, *options.figures])
        check_share(options.share, [*files, *others, *written], force=options.force)
    for figure in options.figures:
        check_output(figure, (".png", ".svg", ".pdf"), force=options.force)
    if (path := options.output) and is_workbook(path):
        whole = reading if all_files and not (options.lists or options.only_chosen) else None
        return check_coded_output(path, files, others, whole, force=options.force)
    if path:
        suffixes = ".xlsx", ".csv", ".json", ".sav", *[".docx"] * (not options.lists)
        check_output(path, suffixes, force=options.force, inputs=[*files, *others])
    return None


def _read_once(sources: Sources, reading: ReadOptions) -> list[CodedDream]:
    """The rows of the tables, no dream of which may be in two of them."""
    rows: list[CodedDream] = []
    series, shared = set[str](), set[str]()
    for source in sources:
        found = read_coded([source], reading)
        shared |= series & (own := {row.dream.series for row in found})
        if series & own and (twice := _named(rows) & _named(found)):
            raise DreamcoderError(
                f"{source if isinstance(source, Path) else 'A table'} has dreams that an earlier "
                "file has too, so they would count twice: "
                f"{listing(sorted(f'{name} {id_}' for name, id_, _ in twice), 5)}. Give each once."
            )
        series |= own
        rows += found
        about = isinstance(source, Path) and reading == ReadOptions() and About.read(source)
        if about and about.checksum and about.checksum != checksum(found):
            log.info(
                f"{source}: the Dreams sheet was corrected, and the other sheets no longer agree "
                "with it. These figures follow the corrections; -o NEW.xlsx rebuilds the sheets."
            )
    if shared:
        names = listing(sorted(shared))
        log.info(f"Found in several files, and counted as one series each: {names}.")
    return rows


def _named(rows: Sequence[CodedDream]) -> set[tuple[str, str, str]]:
    dreams = (row.dream for row in rows if row.coding)
    return {(d.series, d.id, d.text) for d in dreams if d.text or not d.numbered}


def _read_audit(sources: Sources, reading: ReadOptions) -> list[CodedDream]:
    """Its columns are as `annotate --blank` wrote them, whatever the table's are."""
    own = ReadOptions(
        encoding=reading.encoding, input_scheme=reading.input_scheme, empty_rows=reading.empty_rows
    )
    return read_coded(sources, own)


def _save_write_up(
    path: Path, study: Study, sources: Sources, options: StatsOptions, original: Original | None
) -> None:
    """A document or a workbook, which both say how the codes were made."""
    whole, cast = not options.only_chosen, options.cast.name if options.cast else None
    about = About.carried(files_among(sources), whole=whole)
    about = replace(about, cast_list=cast or about.cast_list, warnings=study.cautions)
    if not is_workbook(path):
        from dreamcoder.reports.document import write_document

        limit = options.further.plot_limit
        write_document(path, study, _agreement(study), cast=bool(about.cast_list), limit=limit)
        return
    rows = study.corpus.all_rows if whole else study.chosen
    coders = listing(dict.fromkeys(str(row.coded_by) for row in rows if row.coder))
    names = ", ".join(source.name for source in sources) if whole else None
    about = replace(about, statistics_of=names, coders=coders, options=_settings(options, cast))
    paper = [table_sheet(study)] if len(study.summaries) <= MOST_GROUPS else []
    workbook.write_coded_workbook(path, rows, study, about, original, paper)


def _agreement(study: Study) -> dict[str, "Agreement"]:
    """Of the blind sample with the table, for each category that both coded."""
    from dreamcoder.evaluation.agreement import agreement
    from dreamcoder.evaluation.matching import Pair
    from dreamcoder.evaluation.scores import MAIN

    corpus, hand = (
        study.corpus,
        study.audit.codings if study.audit and study.audit.is_random else {},
    )
    pairs = [Pair(corpus.rows[i].dream, own, corpus.codings[i]) for i, own in hand.items()]
    merged = any(MERGED in (pair.gold.scheme, pair.predicted.scheme) for pair in pairs)
    found = agreement(pairs, MERGED if merged else FULL, seed=0)
    return {name: found[metric] for name, metric in MAIN.items() if metric in found}


def _settings(options: StatsOptions, cast: str | None) -> str:
    given = {k: list(v) if isinstance(v, tuple) else v for k, v in vars(options.choice).items()}
    given["stated"] = None if options.choice.stated else "no"
    given |= {"audit": [source.name for source in options.audit], "cast": cast}
    if options.only_chosen:
        # Files are named after dreamers, and a condition can name those whom it leaves out.
        conditions = (Condition.read(text, "--where") for text in options.choice.where)
        where = [f"{c.column}{c.sign}{'...' if c.sign == '!=' else c.value}" for c in conditions]
        given |= {"where": where, "audit": "yes" if options.audit else None}
    return "; ".join(f"{name} = {cell_text(value)}" for name, value in given.items() if value)
