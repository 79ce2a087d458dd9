"""`dreamcoder compare-llm`."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from dreamcoder import __version__
from dreamcoder.cli import options
from dreamcoder.cli.terminal import figure, note, progress, say, show_table
from dreamcoder.errors import DreamcoderError, plural

if TYPE_CHECKING:
    from dreamcoder.coders.llm.prompt import Chat


@dataclass(frozen=True)
class Server:
    base_url: Annotated[
        str | None,
        Option(help="An OpenAI-compatible server. The dreams are sent to it."),
    ] = None
    api_key_env: Annotated[
        str,
        Option(help="The environment variable that holds the key.", metavar="NAME"),
    ] = "OPENAI_API_KEY"
    timeout: Annotated[float, Option(help="Seconds to wait for a reply.", min=0.01)] = 120
    retries: Annotated[int, Option(help="Further tries of a request.", min=0)] = 4


@options.with_groups
def compare_llm(
    gold: Annotated[
        Path,
        typer.Argument(metavar="GOLD", help="Human codes: a table, JSON Lines or DreamBank XML."),
    ],
    llm: Annotated[
        str,
        Option(
            help="A hub id or folder (the paper's is stabilityai/StableBeluga-7B), or the "
            "server's name for its model.",
        ),
    ],
    source: Annotated[options.Source, options.READING],
    ages: Annotated[options.Ages, options.READING],
    codes: Annotated[options.Codes, options.READING],
    server: Annotated[Server, "A model on a server"],
    t5: Annotated[
        Path | None,
        Option("--t5", help="The trained model to set beside it (the shipped one)."),
    ] = None,
    shots: Annotated[
        list[int] | None, Option(help="Examples in the prompt; repeatable (1, 3 and 5).", min=0)
    ] = None,
    series: Annotated[list[str] | None, Option(help="Test on this series; repeatable.")] = None,
    sample: Annotated[int | None, Option(help="Test on this many reports.", min=1)] = None,
    max_tokens: Annotated[int, Option(help="The longest reply.", min=1)] = 256,
    cache: Annotated[
        Path | None, Option(help="The folder of saved replies (in the user's cache).")
    ] = None,
    form: Annotated[Literal["table", "json"], Option("--format", help="What to print.")] = "table",
    device: options.Device = "auto",
    seed: options.Seed = 0,
) -> None:
    """Compare a few-shot language model with a trained one."""
    from dreamcoder.cache import cache_folder
    from dreamcoder.evaluation import few_shot
    from dreamcoder.files.reading import read_coded

    rows = read_coded([gold], options.read_options(source, ages, codes), note, need_text=True)
    pool, tests = few_shot.choose_tests(rows, series or (), sample, seed, note)
    shots = sorted(set(shots or (1, 3, 5)))
    examples = few_shot.draw_examples(tests, pool, max(shots), seed, note)
    model = few_shot.unseen_model(t5, tests, note)
    chat = _chat(llm, server, device, max_tokens, len(tests))

    results, cache = [], cache or cache_folder() / "replies"
    for count in shots:
        with progress(f"{llm}, {plural(count, 'example')}") as update:
            shown = [drawn[:count] for drawn in examples]
            results.append(few_shot.chat_row(llm, chat, tests, shown, cache, seed, update, note))
    if not any(row["dreams"] for row in results):
        raise DreamcoderError("Every request failed, for the reasons above. Nothing was scored.")
    if model:
        results.append(few_shot.model_row(model, tests, device, seed, note))
    if form == "json":
        heading = {"version": __version__, "scheme": "merged", "seed": seed, "dreams": len(tests)}
        print(json.dumps(heading | {"results": results}, indent=1))
    else:
        _show(results, len(tests), seed)


def _chat(llm: str, server: Server, device: str, max_tokens: int, reports: int) -> "Chat":
    if server.base_url is None:
        from dreamcoder.coders.llm.local import LocalChat

        return LocalChat(llm, device, max_tokens, note)
    from dreamcoder.coders.llm.server import ServerChat

    key = os.environ.get(server.api_key_env, "").strip()
    chat = ServerChat(llm, server.base_url, key, max_tokens, server.timeout, server.retries, note)
    where = "It is on this machine." if chat.is_local else "These dreams leave this machine."
    note(f"Sending {plural(reports, 'report')}, and others as examples, to {chat.host}. {where}")
    return chat


def _show(results: list[dict[str, Any]], dreams: int, seed: int) -> None:
    from dreamcoder.evaluation.few_shot import METRICS

    say(f"dreamcoder {__version__} | merged scheme | {plural(dreams, 'dream')} | seed {seed}")
    show_table(
        "F1, pooled (and for whole characters, per dream too)",
        ["model", "examples", "scored", "failed", *METRICS, "per dream", "unusable", "s/dream"],
        (
            [
                *(row["model"], figure(row["shots"], "d"), row["dreams"], row["failed"]),
                *(figure(row["scores"][metric]["f1"]) for metric in METRICS),
                figure(row["per_dream"]["character"]["f1"]),
                figure(row["unusable"], ".0%"),
                figure(row["seconds_per_dream"], ".2f"),
            ]
            for row in results
        ),
    )
