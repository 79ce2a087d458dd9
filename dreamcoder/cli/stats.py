"""`dreamcoder stats`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from dreamcoder.cli import options
from dreamcoder.cli.terminal import note
from dreamcoder.errors import DreamcoderError

_FIGURES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Choosing:
    series: Annotated[list[str] | None, Option(help="Only this series; repeatable.")] = None
    where: Annotated[
        list[str] | None,
        Option(help="Only rows with this value; repeatable.", metavar="COLUMN=VALUE"),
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
    dreamer_column: Annotated[
        str | None, Option(help="Resample whole dreamers, named in this column.")
    ] = None


@options.with_groups
def stats(
    source: options.Source,
    codes: options.Codes,
    choosing: Choosing,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Coded tables or DreamBank XML (coded.xlsx)."),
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
    seed: options.Seed = 0,
    form: Annotated[
        Literal["table", "csv", "json"], Option("--format", help="What to print.")
    ] = "table",
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write a workbook (.xlsx), .csv or .json."),
    ] = None,
    plot: Annotated[
        Path | None,
        Option(help="Draw the h-profile (.png, .svg, .pdf) and NAME-distributions."),
    ] = None,
    per: Annotated[
        Literal["dream", "dreamer"] | None,
        Option(help="Give the counts as a tidy table."),
    ] = None,
    names: Annotated[
        bool, Option("--names", help="Give the frequent names, as a start for --cast.")
    ] = False,
    force: options.Force = False,
) -> None:
    """Count coded dreams, and compare them with the norms."""
    from dreamcoder.analysis.cautions import cautions
    from dreamcoder.analysis.grouping import Choice
    from dreamcoder.analysis.summary import Against, analyse
    from dreamcoder.cli.stats_view import show_study
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.files.output import STDOUT, check_output
    from dreamcoder.files.writing import is_workbook
    from dreamcoder.reports import saving, study_files

    files = files or [Path("coded.xlsx")]
    if per and names:
        raise DreamcoderError("Give --per or --names, not both.")
    if output == STDOUT:
        output, form = None, "csv" if form == "table" else form
    if output and is_workbook(output):
        saving.check_coded_output(output, files, [], force=force, in_place=not (per or names))
    elif output:
        check_output(output, (".xlsx", ".csv", ".json"), force=force, inputs=files)
    figures = [plot, plot.with_name(f"{plot.stem}-distributions{plot.suffix}")] if plot else []
    for path in figures:
        check_output(path, _FIGURES, force=force)

    rows = study_files.read_records(files, options.read_options(source, codes), note)
    given = {name: value for name, value in vars(choosing).items() if value is not None}
    counts_only = (per or names) and not plot
    manifests = (ModelFolder.open(path).manifest for path in (None, *(model or ())))
    errors = {manifest.coder: manifest.error_ranges() for manifest in manifests}
    comparing = Against(norms, sex_column, against, seed, errors)
    study = analyse(rows, Choice(**given), Against("none") if counts_only else comparing, note)
    warnings = [] if names else list(cautions(study))
    if plot:
        from dreamcoder.analysis import plots

        plots.check_plottable(study)
        plots.plot_profile(study, figures[0])
        plots.plot_distributions(study, figures[1])

    if per or names:
        study_files.save_listing(output or STDOUT, study, per, as_json=form == "json")
    else:
        if output:
            settings = given | {
                "norms": norms,
                "sex_column": sex_column,
                "against": against,
                "seed": seed,
            }
            study_files.save_study(output, study, warnings, files, settings)
        if form == "table":
            show_study(study)
        else:
            study_files.save_statistics(STDOUT, study, warnings, as_json=form == "json")
    for warning in warnings:
        note(f"Warning: {warning}")
    if written := [str(path) for path in (output, *figures) if path]:
        note(f"Wrote {', '.join(written)}.")
