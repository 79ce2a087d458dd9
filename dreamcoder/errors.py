"""The errors that a user can mend, and the notes that tell them what was decided."""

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
