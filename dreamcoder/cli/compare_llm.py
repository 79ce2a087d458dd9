"""`dreamcoder compare-llm`."""

import json
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from dreamcoder import __version__
from dreamcoder.cli import options
from dreamcoder.cli.terminal import figure, note, progress, say, show_table
from dreamcoder.errors import DreamcoderError, plural
from dreamcoder.records import CodedDream

if TYPE_CHECKING:
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.coders.llm.prompt import Chat

_METRICS = ("status", "gender", "identity", "age", "character")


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
    source: options.Source,
    ages: options.Ages,
    codes: options.Codes,
    server: Server,
    t5: Annotated[
        Path | None,
        Option("--t5", help="The T5 model folder to set beside it (the shipped one)."),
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
    """Compare a few-shot language model with T5."""
    from dreamcoder.cache import cache_folder
    from dreamcoder.evaluation import few_shot
    from dreamcoder.files.choosing import draw
    from dreamcoder.files.reading import read_coded
    from dreamcoder.selection import check_series, human_coded

    rows = read_coded([gold], options.read_options(source, ages, codes), note, need_text=True)
    pool = [
        row for row in human_coded(rows, note) if row.coding and "characters" in row.coding.codes
    ]
    if not pool:
        raise DreamcoderError(f"{gold} has no character codes, which are what is compared.")
    wanted = check_series(pool, series or ())
    tests = [row for row in pool if not wanted or row.dream.series in wanted]
    tests = draw(tests, sample or len(tests), seed)
    shots = sorted(set(shots or (1, 3, 5)))
    examples = few_shot.draw_examples(tests, pool, max(shots), seed, note)
    rival = _unseen_t5(t5, tests)
    chat = _chat(llm, server, device, max_tokens, len(tests))

    results, cache = [], cache or cache_folder() / "replies"
    for count in shots:
        name = f"{llm}, {plural(count, 'example')}"
        with progress(name) as update:
            shown = [drawn[:count] for drawn in examples]
            pairs, seconds, failures = few_shot.run_few_shot(chat, tests, shown, cache, update)
        for reason, times in failures.items():
            note(f"{name}: {plural(times, 'request')} failed and not scored: {reason}.")
        row = few_shot.result_row(llm, pairs, seconds, seed)
        results.append(row | {"shots": count, "failed": failures.total()})
    if not any(row["dreams"] for row in results):
        raise DreamcoderError("Every request failed, for the reasons above. Nothing was scored.")
    if rival:
        results.append(_t5_row(rival, tests, device, seed))
    if form == "json":
        heading = {"version": __version__, "scheme": "merged", "seed": seed, "dreams": len(tests)}
        print(json.dumps(heading | {"results": results}, indent=1))
    else:
        _show(results, len(tests), seed)


def _unseen_t5(path: Path | None, tests: list[CodedDream]) -> "ModelFolder | None":
    from dreamcoder.coders.folder import ModelFolder
    from dreamcoder.evaluation.leakage import refuse_seen

    model = ModelFolder.open(path)
    try:
        refuse_seen(model, tests, "Name one that wasn't with --t5, such as models/stage-one.")
    except DreamcoderError as error:
        if path:
            raise
        note(f"The table will have no T5 row. {error}")
        return None
    return model


def _chat(llm: str, server: Server, device: str, max_tokens: int, reports: int) -> "Chat":
    if server.base_url is None:
        from dreamcoder.coders.llm.local import LocalChat

        return LocalChat(llm, device, max_tokens)
    from dreamcoder.coders.llm.server import ServerChat

    key = os.environ.get(server.api_key_env, "").strip()
    chat = ServerChat(llm, server.base_url, key, max_tokens, server.timeout, server.retries)
    where = "It is on this machine." if chat.is_local else "These dreams leave this machine."
    note(f"Sending {plural(reports, 'report')}, and others as examples, to {chat.host}. {where}")
    return chat


def _t5_row(
    model: "ModelFolder", tests: list[CodedDream], device: str, seed: int
) -> dict[str, Any]:
    from dreamcoder.coders.coder import load_coder
    from dreamcoder.coders.devices import nearest_device
    from dreamcoder.coders.pipeline import code_dreams
    from dreamcoder.evaluation.few_shot import result_row
    from dreamcoder.evaluation.matching import make_pair

    coder = load_coder(model, note, device=nearest_device(device))
    dreams = [row.dream for row in tests]
    code_dreams(coder, dreams[:1])  # So that converting the model isn't timed.
    started = time.perf_counter()
    pairs = list(map(make_pair, tests, code_dreams(coder, dreams)))
    row = result_row(model.manifest.coder, pairs, time.perf_counter() - started, seed)
    return row | {"shots": None, "failed": 0}


def _show(results: list[dict[str, Any]], dreams: int, seed: int) -> None:
    say(f"dreamcoder {__version__} | merged scheme | {plural(dreams, 'dream')} | seed {seed}")
    show_table(
        "F1, pooled (and for whole characters, per dream too)",
        ["model", "examples", "scored", "failed", *_METRICS, "per dream", "unusable", "s/dream"],
        (
            [
                *(row["model"], figure(row["shots"], "d"), row["dreams"], row["failed"]),
                *(figure(row["scores"][metric]["f1"]) for metric in _METRICS),
                figure(row["per_dream"]["character"]["f1"]),
                figure(row["unusable"], ".0%"),
                figure(row["seconds_per_dream"], ".2f"),
            ]
            for row in results
        ),
    )
