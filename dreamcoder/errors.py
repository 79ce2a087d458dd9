"""The errors that a user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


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
