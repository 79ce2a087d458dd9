"""The commands, as one program."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from dreamcoder import __version__
from dreamcoder.cli import annotate, compare_llm, evaluate, review, stats, train


class _PlainHelp:
    """Keeps typer from showing --help as taking a <bool>."""

    def get_help_option(self, ctx: Any) -> Any:
        if option := super().get_help_option(ctx):  # type: ignore[misc]
            option.metavar = ""
        return option


class _Command(_PlainHelp, TyperCommand): ...


class _Program(_PlainHelp, TyperGroup): ...


app = typer.Typer(
    cls=_Program,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode="rich",
    pretty_exceptions_enable=False,  # Its tracebacks can show the reports.
    context_settings={"help_option_names": ["-h", "--help"]},
)
_EXAMPLES: dict[Callable[..., None], list[str]] = {
    annotate.annotate: [
        "annotate dreams.csv -o coded.xlsx",
        "annotate coded.xlsx --blank --sample 100 -o by_hand.xlsx",
    ],
    review.review: ["review coded.xlsx", "review by_hand.xlsx"],
    stats.stats: ["stats coded.xlsx --by condition -o results.docx"],
    evaluate.evaluate: ["evaluate by_hand.xlsx", "evaluate anna.xlsx --predictions ben.xlsx"],
    train.train: ["train by_hand.xlsx -o our-model"],
    compare_llm.compare_llm: ["compare-llm by_hand.xlsx --llm stabilityai/StableBeluga-7B"],
}
for function, examples in _EXAMPLES.items():
    epilog = "\n\n".join(f"Example: dreamcoder {line}" for line in examples)
    app.command(cls=_Command, epilog=epilog)(function)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"dreamcoder {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", metavar="", callback=_show_version, help="Show the version.")


@app.callback()
def _program(version: Annotated[bool, _VERSION] = False) -> None:
    """Code dream reports in the Hall/Van de Castle system.

    Start with: dreamcoder annotate dreams.csv -o coded.xlsx
    """
