"""The options of `stats`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from dreamcoder.errors import DreamcoderError, refuse_unused
from dreamcoder.files.formats.table import Table
from dreamcoder.files.options import OF_AGES, OF_JOURNALS, ReadOptions
from dreamcoder.options import Force, Group, Option
from dreamcoder.study.choice import Choice


@dataclass(frozen=True)
class Further:
    per: Annotated[Literal["dream", "dreamer"] | None, Option("The counts as a tidy table.")] = None
    keep_columns: Annotated[Sequence[str], Option("For --per, --share: keep a,b.")] = ()
    names: Annotated[bool, Option("The frequent names, as a start for --cast.")] = False
    only_chosen: Annotated[
        bool | None,
        Option("A workbook's rows. By default, those you chose.", flags="--only-chosen/--all-rows"),
    ] = None
    plot_limit: Annotated[float | None, Option("The plot's largest h.", min=0.05, max=3.2)] = None
    margin: Annotated[
        float | None,
        Option("For --audit: the interval wanted, in points either way (5).", min=0.5, max=100),
    ] = None
    model: Annotated[
        Sequence[Path], Option("Your own model that coded these, for its errors.", "FOLDER")
    ] = ()
    seed: Annotated[int, Option("Nothing is drawn, but scripts pass it.", hidden=True)] = 0


@dataclass(frozen=True)
class StatsOptions:
    output: Annotated[
        Path | None, Option("Write a .docx, .xlsx, .csv, .sav or .json.", flags="--output -o")
    ] = None
    plot: Annotated[Path | None, Option("Draw the figures: .png, .svg or .pdf.")] = None
    share: Annotated[
        Path | None, Option("Write codes and counts with no report or name: .xlsx, .csv, .sav.")
    ] = None
    audit: Annotated[Sequence[Path | Table], Option("Correct by a blind hand-coded sample.")] = ()
    cast: Annotated[Path | Table | None, Option("Apply a list of series, name and code.")] = None
    force: Force = False
    choice: Annotated[Choice, Group("Which dreams, in which groups, against what")] = Choice()
    further: Annotated[Further, Group("Other tables, and finer points")] = Further()
    reading: Annotated[ReadOptions, Group("Reading tables", OF_JOURNALS + OF_AGES)] = ReadOptions()

    def __post_init__(self) -> None:
        if self.further.per and self.further.names:
            raise DreamcoderError("Give --per or --names, not both.")
        if self.audit and self.lists:
            raise DreamcoderError(
                "--audit corrects groups, not single rows: leave out --per, --names."
            )
        if self.lists:
            refuse_unused("the statistics, not --per or --names", trend=self.choice.trend)
        if not (self.further.per or self.share):
            refuse_unused("--per or --share", keep_columns=self.further.keep_columns)
        if not self.audit:
            refuse_unused("--audit", margin=self.further.margin)
        if not self.plot:
            refuse_unused("--plot", plot_limit=self.further.plot_limit)

    @property
    def lists(self) -> bool:
        """Whether another table takes the place of the statistics."""
        return bool(self.further.per or self.further.names)

    @property
    def only_chosen(self) -> bool:
        given = self.further.only_chosen
        return self.choice.leaves_rows_out if given is None else given

    @property
    def figures(self) -> list[Path]:
        """A trend or a character has one figure, and any other study two."""
        if not (plot := self.plot) or self.choice.trend or self.choice.character:
            return [plot] if plot else []
        return [plot, plot.with_stem(f"{plot.stem}-distributions")]
