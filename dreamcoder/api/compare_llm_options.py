"""The options of `compare-llm`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from dreamcoder.api.train_options import GoldReading
from dreamcoder.files.options import ReadOptions
from dreamcoder.options import Device, Group, Option, Seed, refuse_group


@dataclass(frozen=True)
class Server:
    """With no `base_url`, the language model runs on this machine."""

    base_url: Annotated[
        str | None, Option("An OpenAI-compatible server. The dreams are sent to it.", "URL")
    ] = None
    api_key_env: Annotated[str | None, Option("The variable with the key (OPENAI_API_KEY).")] = None
    timeout: Annotated[float, Option("How long to wait.", "SECONDS", min=0.01)] = 120
    retries: Annotated[int, Option("Further tries of a request.", min=0)] = 4

    def __post_init__(self) -> None:
        if self.base_url is None:
            refuse_group("--base-url", self)


@dataclass(frozen=True)
class CompareOptions:
    """The default `max_tokens` is room for about 50 characters."""

    llm: Annotated[
        str,
        Option(
            "A hub id or folder (the paper's is stabilityai/StableBeluga-7B), or the server's "
            "name for its model."
        ),
    ]
    t5: Annotated[Path | None, Option("The model beside it (the shipped one).", "FOLDER")] = None
    shots: Annotated[Sequence[int], Option("Examples in the prompt; repeatable.", min=0)] = 1, 3, 5
    series: Annotated[Sequence[str], Option("Test on this series; repeatable.")] = ()
    sample: Annotated[int | None, Option("Test on this many reports.", min=1)] = None
    max_tokens: Annotated[int, Option("The longest reply.", min=1)] = 1024
    cache: Annotated[Path | None, Option("Where replies are saved (your cache).", "FOLDER")] = None
    seed: Seed = 0
    device: Device = "auto"
    server: Annotated[Server, Group("A model on a server")] = Server()
    reading: GoldReading = ReadOptions()
