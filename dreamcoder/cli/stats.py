"""`dreamcoder stats`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from dreamcoder.api.stats_options import StatsOptions
from dreamcoder.cli.command import command, paths
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.output import STDOUT
from dreamcoder.messages import log

Files = Annotated[list[Path] | None, paths("FILE", "Coded tables or DreamBank XML (coded.xlsx).")]
Format = Annotated[
    Literal["table", "csv", "json"],
    typer.Option("--format", metavar="table|csv|json", help="What to print."),
]


@command
def stats(files: Files = None, *, options: StatsOptions, form: Format = "table") -> None:
    """Count coded dreams, and compare them with the norms."""
    from dreamcoder.api.stats import run_stats
    from dreamcoder.reports.study_files import save_rows
    from dreamcoder.reports.study_screen import show_study

    usual = Path("coded.xlsx")
    if usual in (files := files or [usual]) and not usual.exists():
        raise DreamcoderError(
            "There is no coded.xlsx here. Name a coded file, or make one: "
            "dreamcoder annotate dreams.csv -o coded.xlsx"
        )
    if options.output == STDOUT:
        options, form = replace(options, output=None), "csv" if form == "table" else form
    result = run_stats(files, options)
    if form == "table" and not result.listing:
        show_study(result.study)
    elif not (result.listing and options.output):
        save_rows(STDOUT, result.study, result.listing, as_json=form == "json")
    for line in result.cautions:
        log.warning(line)
    if written := [str(path) for path in (options.output, *options.figures) if path]:
        log.info(f"Wrote {', '.join(written)}.")
