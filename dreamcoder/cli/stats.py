"""`dreamcoder stats`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from dreamcoder.api.stats_options import StatsOptions
from dreamcoder.cli.command import command, paths
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.output import STDOUT
from dreamcoder.messages import log, plural

Files = Annotated[list[Path] | None, paths("FILE", "Coded tables or DreamBank XML (coded.xlsx).")]
Format = Annotated[
    Literal["table", "csv", "json"],
    typer.Option("--format", metavar="table|csv|json", help="What to print."),
]
Details = Annotated[
    bool, typer.Option("--details", metavar="", help="Print every count, test and caution.")
]
_MOST_CAUTIONS = 3


@command
def stats(
    files: Files = None, *, options: StatsOptions, form: Format = "table", details: Details = False
) -> None:
    """Count coded dreams, and compare them with the norms."""
    from dreamcoder.api.stats import run_stats
    from dreamcoder.reports.details_screen import show_details
    from dreamcoder.reports.first_screen import show_first
    from dreamcoder.reports.groups_screen import show_groups
    from dreamcoder.reports.study_files import save_rows

    usual = Path("coded.xlsx")
    if usual in (files := files or [usual]) and not usual.exists():
        raise DreamcoderError(
            "There is no coded.xlsx here. Name a coded file, or make one: "
            "dreamcoder annotate dreams.csv -o coded.xlsx"
        )
    if options.output == STDOUT:
        options, form = replace(options, output=None), "csv" if form == "table" else form
    result = run_stats(files, options)
    study, cautions = result.study, result.cautions
    if form != "table" or result.listing:
        if not (result.listing and options.output):
            save_rows(STDOUT, study, result.listing, as_json=form == "json")
    elif details:
        show_details(study)
    else:
        (show_first if len(study.subjects) == 1 else show_groups)(study)
        cautions = cautions[:_MOST_CAUTIONS]
    for line in cautions:
        log.warning(line)
    if more := len(result.cautions) - len(cautions):
        log.info(f"--details has {plural(more, 'lesser caution')}.")
    if written := [str(path) for path in (options.output, *options.figures) if path]:
        log.info(f"Wrote {', '.join(written)}.")
