"""The options that name a language model and say how to reach it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from dreamcoder.options import Group, Option, refuse_group


@dataclass(frozen=True)
class Server:
    """With no `base_url`, the language model runs on this machine."""

    base_url: Annotated[
        str | None, Option("An OpenAI-compatible server. The dreams are sent to it.", "URL")
    ] = None
    api_key_env: Annotated[str | None, Option("The variable with the key (OPENAI_API_KEY).")] = None
    workers: Annotated[
        int | None, Option("Requests at once (4; the paper's prompt, 1).", min=1, max=256)
    ] = None
    timeout: Annotated[float, Option("How long to wait.", "SECONDS", min=0.01)] = 300
    retries: Annotated[int, Option("Further tries of a request.", min=0)] = 4

    def __post_init__(self) -> None:
        if self.base_url is None:
            refuse_group("--base-url", self)


@dataclass(frozen=True)
class LanguageModel:
    llm: Annotated[
        str | None, Option("The server's name for its model; with no server, a hub id or folder.")
    ] = None
    examples: Annotated[Path | None, Option("Your hand-coded reports, to show it.")] = None
    max_tokens: Annotated[
        int | None, Option("The longest reply (8,192; to the paper's prompt, 1,024).", min=1)
    ] = None
    cache: Annotated[Path | None, Option("Where replies are saved (your cache).", "FOLDER")] = None
    server: Annotated[Server, Group("")] = Server()

    def __post_init__(self) -> None:
        if not self.llm:
            refuse_group("--llm NAME", self, but=["llm"] * (self.llm is None))
