"""The options that several commands share, declared once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from typer import Option


def _column(holding: str) -> Any:
    return Option(help=f"The column of {holding}.", metavar="NAME")


READING = "Reading the tables"

Force = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Seed = Annotated[int, Option(help="The seed of every random draw.", min=0, max=2**32 - 1)]
Backend = Annotated[
    Literal["ctranslate2", "transformers"],
    Option(help="ctranslate2 is fast, mostly int8; transformers is fp32, in torch."),
]
Device = Annotated[str, Option(help="auto (a GPU if there is one), cpu, cuda or cuda:1.")]
Model = Annotated[
    Path | None,
    Option(help="A folder from `train`, in place of the shipped model.", metavar="FOLDER"),
]


@dataclass(frozen=True)
class Source:
    """How any table is read."""

    text_column: Annotated[str | None, _column("reports; or several, a,b")] = None
    series_column: Annotated[str | None, _column("series or dreamers; or none")] = None
    id_column: Annotated[str | None, _column("dream ids")] = None
    sheet: Annotated[str | None, Option(help="The workbook's sheet.")] = None
    encoding: Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")] = None


@dataclass(frozen=True)
class Journal:
    """How plain text is parted into reports."""

    split_blank_lines: Annotated[
        bool, Option("--split-blank-lines", help="In text, a blank line starts a report.")
    ] = False
    entry_start: Annotated[
        str | None,
        Option(help="In text, the words or regex that start a report; or none.", metavar="PATTERN"),
    ] = None


@dataclass(frozen=True)
class Ages:
    """What the model is told of the dreamer."""

    dreamer_age: Annotated[
        str | None,
        Option(help="adult (the default), teenager or child; or a column of ages."),
    ] = None
    age_column: Annotated[str | None, _column("the dreamer's age, in years or as a group")] = None


@dataclass(frozen=True)
class Codes:
    """How the codes of a table are read."""

    characters_column: Annotated[list[str] | None, _column("character codes; or several, a,b")] = (
        None
    )
    emotions_column: Annotated[list[str] | None, _column("emotion codes; or several, a,b")] = None
    input_scheme: Annotated[
        Literal["full", "merged"] | None,
        Option(help="The scheme of a table with no scheme column."),
    ] = None
    empty_rows: Annotated[
        Literal["none", "uncoded"] | None,
        Option(help="With no status column: is a row without codes empty, or not coded?"),
    ] = None


def read_options(*groups: Source | Journal | Ages | Codes, **more: Any) -> Any:
    from dreamcoder.files.options import ReadOptions

    given = {name: value for group in groups for name, value in vars(group).items()} | more
    given |= {name: ",".join(value) for name, value in given.items() if isinstance(value, list)}
    return ReadOptions(**given)


def _groups(command: Callable[..., Any]) -> dict[str, tuple[Any, str]]:
    """The arguments that are dataclasses, each with the title that it is `Annotated` with."""
    hints = {name: p.annotation for name, p in inspect.signature(command).parameters.items()}
    parts = {n: get_args(h) if get_origin(h) is Annotated else (h, "") for n, h in hints.items()}
    return {name: (kind, title) for name, (kind, title, *_) in parts.items() if is_dataclass(kind)}


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer each field of a dataclass argument as an option of the command."""
    signature = inspect.signature(command)
    groups = {name: group for name, (group, _) in _groups(command).items()}
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        p.replace(kind=keyword) for n, p in signature.parameters.items() if n not in groups
    ]
    parameters += [
        inspect.Parameter(field.name, keyword, default=field.default, annotation=field.type)
        for group in groups.values()
        for field in fields(group)
    ]

    @functools.wraps(command)
    def flat(**given: Any) -> None:
        gathered = {
            name: group(**{field.name: given.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        command(**given, **gathered)

    flat.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat
