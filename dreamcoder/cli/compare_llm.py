"""`dreamcoder compare-llm`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from dreamcoder.api.keywords import filled
from dreamcoder.cli import options
from dreamcoder.errors import refuse_unused
from dreamcoder.messages import plural
from dreamcoder.reports.terminal import figure, progress, say, show_table


@dataclass(frozen=True)
class Trying:
    t5: Annotated[
        Path | None, Option("--t5", help="The trained model to set beside it (the shipped one).")
    ] = None
    shots: Annotated[
        list[int] | None, Option(help="Examples in the prompt; repeatable (1, 3 and 5).", min=0)
    ] = None
    series: Annotated[list[str] | None, Option(help="Test on this series; repeatable.")] = None
    sample: Annotated[int | None, Option(help="Test on this many reports.", min=1)] = None
    max_tokens: Annotated[int | None, Option(help="The longest reply (1024).", min=1)] = None
    cache: Annotated[
        Path | None, Option(help="The folder of saved replies (in the user's cache).")
    ] = None
    seed: options.Seed = 0


@dataclass(frozen=True)
class Serving:
    base_url: Annotated[
        str | None, Option(help="An OpenAI-compatible server. The dreams are sent to it.")
    ] = None
    api_key_env: Annotated[
        str | None, Option(help="The variable that holds the key (OPENAI_API_KEY).", metavar="NAME")
    ] = None
    timeout: Annotated[float | None, Option(help="Seconds to wait (120).", min=0.01)] = None
    retries: Annotated[int | None, Option(help="Further tries of a request (4).", min=0)] = None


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
    serving: Annotated[Serving, "A model on a server"],
    trying: Trying,
    form: Annotated[Literal["table", "json"], Option("--format", help="What to print.")] = "table",
    device: options.Device = "auto",
) -> None:
    """Compare a few-shot language model with a trained one."""
    import msgspec

    from dreamcoder.api import compare_llm as workflow
    from dreamcoder.api.runner import Runner
    from dreamcoder.evaluation.few_shot import METRICS

    if serving.base_url is None:
        refuse_unused("--base-url", **vars(serving))
    server = None if serving.base_url is None else filled(workflow.Server, vars(serving))
    reading, runner = options.read_options(source, ages, codes), Runner(progress, device)
    result = workflow.compare_llm(
        gold, reading, llm, server, filled(workflow.Trial, vars(trying)), runner
    )
    if form == "json":
        print(json.dumps(msgspec.to_builtins(result), indent=1))
        return
    dreams = plural(result.dreams, "dream")
    say(f"dreamcoder {result.version} | {result.scheme} scheme | {dreams} | seed {result.seed}")
    show_table(
        "F1, pooled (and for whole characters, per dream too)",
        ["model", "examples", "scored", "failed", *METRICS, "per dream", "unusable", "s/dream"],
        (
            [
                *(row.model, figure(row.shots, "d"), row.dreams, row.failed),
                *(figure(row.scores[metric].f1) for metric in METRICS),
                figure(row.per_dream["character"].f1),
                figure(row.unusable, ".0%"),
                figure(row.seconds_per_dream, ".2f"),
            ]
            for row in result.results
        ),
    )
