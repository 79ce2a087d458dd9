"""The errors that a user can mend, and the notes that tell them what was decided."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

#: Receives one line for the user: a choice that was made, or a warning.
Note = Callable[[str], None]
WARNING = "Warning: "


class DreamcoderError(Exception):
    """A problem with the input, the options or the machine. The message names the fix."""


@contextmanager
def needs_torch() -> Iterator[None]:
    """Around work that may import torch, which has no current build for an Intel Mac."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "peft"):
            raise
        raise DreamcoderError(
            "This needs PyTorch, which isn't installed and has no current build for an Intel "
            "Mac. `annotate` with the default model, `stats` and `evaluate` work without it."
        ) from error


def refuse_unused(partner: str, **options: object) -> None:
    """For options that do nothing without their `partner`. One that wasn't given is None."""
    for name, value in options.items():
        if value is not None and value is not False and value not in ([], ()):
            raise DreamcoderError(
                f"--{name.replace('_', '-')} needs {partner}, and does nothing here. "
                "Add that, or leave it out."
            )


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names for a message: the first few, each cut to a readable length."""
    texts = [text if len(text) <= 60 else text[:57] + "..." for text in map(str, names)]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def warning(line: str) -> str:
    """A note that the result may not be what the user meant, as against one of routine."""
    return WARNING + line


def log(line: str) -> None:
    """The `Note` of a notebook."""
    level = logging.WARNING if line.startswith(WARNING) else logging.INFO
    logging.getLogger("dreamcoder").log(level, line.removeprefix(WARNING))
