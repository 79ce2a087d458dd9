"""Setting a language model, shown a few examples, beside a trained model."""

import os
from dataclasses import dataclass
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.api.compare_llm_options import CompareOptions
from dreamcoder.api.runner import Progress, no_progress
from dreamcoder.coders.llm.prompt import Chat
from dreamcoder.coders.llm.server import ServerChat
from dreamcoder.coders.store.cache import cache_folder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation import few_shot
from dreamcoder.files.reading import check_options, read_coded
from dreamcoder.messages import log, plural
from dreamcoder.scheme.codes import MERGED


@dataclass
class Comparison:
    seed: int
    dreams: int
    results: list[few_shot.Result]
    version: str = __version__
    scheme: str = MERGED


def compare_llm(
    gold: Path, options: CompareOptions, progress: Progress = no_progress
) -> Comparison:
    llm, seed = options.llm, options.seed
    check_options([gold], options.reading)
    rows = read_coded([gold], options.reading, need_text=True)
    pool, tests = few_shot.choose_tests(rows, options.series, options.sample, seed)
    examples = few_shot.draw_examples(tests, pool, max(options.shots), seed)
    model = few_shot.unseen_model(options.t5, tests)
    chat = _chat(options, len(tests))
    results, cache = [], options.cache or cache_folder() / "replies"
    for count in sorted(set(options.shots)):
        with progress(f"{llm}, {plural(count, 'example')}") as update:
            shown = [drawn[:count] for drawn in examples]
            results.append(few_shot.chat_row(llm, chat, tests, shown, cache, seed, update))
    if not any(row.dreams for row in results):
        raise DreamcoderError("Every request failed, for the reasons above. Nothing was scored.")
    if model:
        results.append(few_shot.model_row(model, tests, options.device, seed))
    return Comparison(seed, len(tests), results)


def _chat(options: CompareOptions, reports: int) -> Chat:
    llm, server, max_tokens = options.llm, options.server, options.max_tokens
    if server.base_url is None:
        from dreamcoder.coders.llm.local import LocalChat

        return LocalChat(llm, options.device, max_tokens)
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
