"""The commands, as one program."""

from typing import Annotated

import typer

from dreamcoder import __version__
from dreamcoder.cli import annotate, compare_llm, evaluate, stats, train
from dreamcoder.cli.options import Sectioned

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Help drawn by rich takes much longer to appear.
    pretty_exceptions_enable=False,  # Its tracebacks can show the reports.
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(annotate.annotate)
app.command()(stats.stats)
app.command(cls=Sectioned)(evaluate.evaluate)
app.command()(train.train)
app.command(cls=Sectioned)(compare_llm.compare_llm)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"dreamcoder {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Code dream reports in the Hall/Van de Castle system.

    Start with: dreamcoder annotate dreams.csv -o coded.xlsx
    """
