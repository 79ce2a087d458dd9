"""Setting a language model, shown a few examples, beside a trained model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.api.runner import Runner
from dreamcoder.coders.llm.prompt import Chat
from dreamcoder.coders.llm.server import ServerChat
from dreamcoder.coders.store.cache import cache_folder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation import few_shot
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.reading import check_options, read_coded
from dreamcoder.messages import log, plural
from dreamcoder.scheme.codes import MERGED


@dataclass(frozen=True)
class Trial:
    """The default `max_tokens` is room for about 50 characters."""

    t5: Path | None = None
    shots: Sequence[int] = (1, 3, 5)
    series: Sequence[str] = ()
    sample: int | None = None
    max_tokens: int = 1024
    cache: Path | None = None
    seed: int = 0


@dataclass(frozen=True)
class Server:
    base_url: str
    api_key_env: str | None = None
    timeout: float = 120
    retries: int = 4


@dataclass
class Comparison:
    seed: int
    dreams: int
    results: list[few_shot.Result]
    version: str = __version__
    scheme: str = MERGED


def compare_llm(
    gold: Path, reading: ReadOptions, llm: str, server: Server | None, trial: Trial, runner: Runner
) -> Comparison:
    """With no `server`, `llm` runs on this machine."""
    seed = trial.seed
    check_options([gold], reading)
    rows = read_coded([gold], reading, need_text=True)
    pool, tests = few_shot.choose_tests(rows, trial.series, trial.sample, seed)
    examples = few_shot.draw_examples(tests, pool, max(trial.shots), seed)
    model = few_shot.unseen_model(trial.t5, tests)
    chat = _chat(llm, server, trial.max_tokens, len(tests), runner)
    results, cache = [], trial.cache or cache_folder() / "replies"
    for count in sorted(set(trial.shots)):
        with runner.progress(f"{llm}, {plural(count, 'example')}") as update:
            shown = [drawn[:count] for drawn in examples]
            results.append(few_shot.chat_row(llm, chat, tests, shown, cache, seed, update))
    if not any(row.dreams for row in results):
        raise DreamcoderError("Every request failed, for the reasons above. Nothing was scored.")
    if model:
        results.append(few_shot.model_row(model, tests, runner.device, seed))
    return Comparison(seed, len(tests), results)


def _chat(llm: str, server: Server | None, max_tokens: int, reports: int, runner: Runner) -> Chat:
    if server is None:
        from dreamcoder.coders.llm.local import LocalChat

        return LocalChat(llm, runner.device, max_tokens)
    key = os.environ.get(server.api_key_env or "OPENAI_API_KEY", "").strip()
    if server.api_key_env and not key:
        raise DreamcoderError(
            "The variable that --api-key-env names is not set. Put the key in it."
        )
    chat = ServerChat(llm, server.base_url, key, max_tokens, server.timeout, server.retries)
    where = "It is on this machine." if chat.is_local else "These dreams leave this machine."
    log.info(
        f"Sending {plural(reports, 'report')}, and others as examples, to {chat.host}. {where}"
    )
    return chat
