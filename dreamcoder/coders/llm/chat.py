"""What is put to a language model, wherever it runs, and what comes back."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

Messages = list[dict[str, str]]

#: Some chat templates put the opening tag in the prompt, so that only the closing one comes back.
_THOUGHTS = re.compile(r"\A(?!\s*\{).*?</think>|\A\s*<think>.*", re.DOTALL)


@dataclass(frozen=True)
class Task:
    """What all the requests for one kind of prompt share.

    `probe` is the prompt for a short, invented report. `max_tokens` is the default limit of a
    reply, and `as_text` lays a prompt out for a model that has no chat template.
    """

    probe: Messages
    max_tokens: int
    as_text: Callable[[Messages], str]
    stops: Sequence[str] = ()
    schema: Mapping[str, object] | None = None


@dataclass(frozen=True)
class Reply:
    """`whole` is false where the model was stopped at the `limit` of tokens."""

    text: str
    whole: bool
    seconds: float = 0
    limit: int = 0

    @property
    def answer(self) -> str:
        """The text that follows a reasoning model's thoughts."""
        return _THOUGHTS.sub("", self.text).strip()


class RequestFailed(Exception):
    """No answer was had for one prompt. That is not an empty answer."""


class Chat(Protocol):
    #: Differs whenever the same prompt could get another reply.
    identity: str
    #: Where the model runs, and a sentence on whether the dreams leave this machine.
    place: str
    privacy: str

    def ask(self, messages: Messages) -> Reply:
        """May be called from several threads at once."""
