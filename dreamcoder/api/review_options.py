"""The options of `review`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from dreamcoder.files.options import OF_JOURNALS, ReadOptions
from dreamcoder.options import Group, Option

_CAST = "The cast list that settled names go into (the table's own, or cast.csv beside it)."


@dataclass(frozen=True)
class ReviewOptions:
    port: Annotated[int | None, Option("The page's port (any free one).", min=0, max=65535)] = None
    no_browser: Annotated[bool, Option("Only print the page's address.")] = False
    cast: Annotated[Path | None, Option(_CAST)] = None
    reading: Annotated[ReadOptions, Group("Reading the table", OF_JOURNALS)] = ReadOptions()
