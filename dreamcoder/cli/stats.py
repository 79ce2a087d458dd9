"""`dreamcoder stats`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.messages import log


@dataclass(frozen=True)
class Choosing:
    series: Annotated[list[str] | None, Option(help="Only this series; repeatable.")] = None
    where: Annotated[
        list[str] | None,
        Option(help="Only rows such as sex=F or 'year>=1960'; repeatable.", metavar="COLUMN=VALUE"),
    ] = None
    min_words: Annotated[int | None, Option(help="Leave out shorter reports.", min=0)] = None
    max_words: Annotated[int | None, Option(help="Leave out longer reports.", min=1)] = None
    by: Annotated[
        list[str] | None,
        Option(
            help="Group by a column, or by year or month; repeatable.",
            metavar="COLUMN",
        ),
    ] = None
    blocks: Annotated[
        int | None,
        Option(help="Part each group into runs of this many dreams.", min=1),
    ] = None
    date_column: Annotated[str | None, Option(help="The dates for --by year or month.")] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read 01/02/2024.")
    ] = None
    first_year: Annotated[
        int | None,
        Option(help="The earliest year that two digits can stand for.", min=1000, max=2100),
    ] = None
    dreamer_column: Annotated[
        str | None, Option(help="The dreamers, if they are not the series.")
    ] = None
    resample: Annotated[
        Literal["dreamers", "dreams"] | None,
        Option(help="By default dreamers, where a group has several."),
    ] = None

    @property
    def leaves_rows_out(self) -> bool:
        return bool(self.series or self.where or self.min_words or self.max_words)


@options.with_groups
def stats(
    source: options.Source,
    codes: options.Codes,
    choosing: Choosing,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Coded tables or DreamBank XML (coded.xlsx)."),
    ] = None,
    audit: Annotated[
        list[Path] | None,
        Option(help="Correct the figures by this blind hand-coded sample.", metavar="FILE"),
    ] = None,
    margin: Annotated[
        float | None,
        Option(
            help="For --audit: the interval wanted, in points either way (5).", min=0.5, max=100
        ),
    ] = None,
    cast: Annotated[
        Path | None,
        Option(help="Apply this list of series, name and code; -o NEW.xlsx keeps the result."),
    ] = None,
    norms: Annotated[
        Literal["male", "female", "both", "none"] | None,
        Option(help="By default, by a column of the dreamer's sex, else both."),
    ] = None,
    sex_column: Annotated[str | None, Option(help="The dreamer's sex.")] = None,
    against: Annotated[
        str | None, Option(help="Compare with a group, a series or COLUMN=VALUE.")
    ] = None,
    model: Annotated[
        list[Path] | None,
        Option(
            help="Your own model that coded these, for its errors; repeatable.", metavar="FOLDER"
        ),
    ] = None,
    seed: Annotated[int, Option(hidden=True)] = 0,  # Nothing is drawn, but scripts pass it.
    form: Annotated[
        Literal["table", "csv", "json"], Option("--format", help="What to print.")
    ] = "table",
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", help="Write a document (.docx), a workbook (.xlsx), .csv or .json."
        ),
    ] = None,
    only_chosen: Annotated[
        bool | None,
        Option(
            "--only-chosen/--all-rows",
            help="The rows that a workbook gets. By default, only those that you chose.",
            show_default=False,
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        Option(help="Draw the h-profile (.png, .svg, .pdf) and NAME-distributions."),
    ] = None,
    plot_limit: Annotated[
        float | None,
        Option(help="The h-profile's axis runs from minus this h to plus it.", min=0.05, max=3.2),
    ] = None,
    per: Annotated[
        Literal["dream", "dreamer"] | None,
        Option(help="Give the counts as a tidy table."),
    ] = None,
    keep_columns: Annotated[
        list[str] | None,
        Option(help="For --per: keep these hidden or private columns (a,b).", metavar="NAMES"),
    ] = None,
    names: Annotated[
        bool, Option("--names", help="Give the frequent names, as a start for --cast.")
    ] = False,
    force: options.Force = False,
) -> None:
    """Count coded dreams, and compare them with the norms."""
    from dreamcoder.cast.applying import apply_cast
    from dreamcoder.cast.cast_list import read_cast
    from dreamcoder.coders.store.model_folder import ModelFolder, shipped_manifests
    from dreamcoder.files.output import STDOUT
    from dreamcoder.files.reading import check_options
    from dreamcoder.reports import study_files
    from dreamcoder.reports.study_screen import show_study
    from dreamcoder.study.cautions import cautions
    from dreamcoder.study.corpus import Choice
    from dreamcoder.study.summary import Against, analyse

    files, audit, listing = files or [Path("coded.xlsx")], audit or [], bool(per or names)
    if per and names:
        raise DreamcoderError("Give --per or --names, not both.")
    if audit and listing:
        raise DreamcoderError("--audit corrects groups, not single rows: leave out --per, --names.")
    if output == STDOUT:
        output, form = None, "csv" if form == "table" else form
    if not per:
        refuse_unused("--per", keep_columns=keep_columns)
    if not audit:
        refuse_unused("--audit", margin=margin)
    if not plot:
        refuse_unused("--plot", plot_limit=plot_limit)
    if only_chosen is None:
        only_chosen = choosing.leaves_rows_out
    reading = options.read_options(source, codes, dreamer_column=choosing.dreamer_column)
    check_options(files, reading)
    outputs = study_files.Outputs(output, plot, plot_limit, only_chosen, listing)
    original = outputs.check(files, [*audit, cast] if cast else audit, reading, force=force)

    rows = study_files.read_records(files, reading)
    given = {name: value for name, value in vars(choosing).items() if value is not None}
    counts_only = listing and not plot
    study = analyse(
        apply_cast(rows, read_cast(cast)) if cast else rows,
        Choice(**given),
        Against("none") if counts_only else Against(norms, sex_column, against),
        models=[*shipped_manifests(), *(ModelFolder.open(path).manifest for path in model or ())],
        sample=study_files.read_audit(audit, files, rows, reading) if audit else None,
        margin=(margin or 5) / 100,
    )
    warnings = [] if names else list(cautions(study))

    if plot:
        study_files.save_figures(outputs, study)
    if per:
        keep = keep_columns or ()
        study_files.save_counts(output or STDOUT, study, per, keep, as_json=form == "json")
    elif names:
        study_files.save_names(output or STDOUT, study, as_json=form == "json")
    else:
        given |= {"norms": norms, "sex_column": sex_column, "against": against}
        given |= {"audit": [path.name for path in audit] or None, "cast": cast and cast.name}
        study_files.save_study(outputs, study, warnings, files, given, original)
        if form == "table":
            show_study(study)
        else:
            study_files.save_statistics(STDOUT, study, warnings, as_json=form == "json")
    for line in warnings:
        log.warning(line)
    if written := [str(path) for path in (output, *outputs.figures) if path]:
        log.info(f"Wrote {', '.join(written)}.")
