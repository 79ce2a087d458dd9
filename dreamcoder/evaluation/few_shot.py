"""The paper's in-context experiment: a language model codes characters from a few examples."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from dreamcoder.coders.llm.prompt import (
    Chat,
    Messages,
    Reply,
    RequestFailed,
    build_prompt,
    read_reply,
)
from dreamcoder.errors import DreamcoderError, Note
from dreamcoder.evaluation.matching import Pair, make_pair
from dreamcoder.evaluation.scores import AVERAGINGS, score
from dreamcoder.files.output import atomically
from dreamcoder.records import CodedDream
from dreamcoder.scheme.codes import MERGED
from dreamcoder.text import fingerprint


def draw_examples(
    tests: Sequence[CodedDream], pool: Sequence[CodedDream], most: int, seed: int, note: Note
) -> list[list[CodedDream]]:
    """Seeded examples for each test report, from other series where there are any."""
    marked = [(fingerprint(row.dream.text), row) for row in pool]
    if len({row.dream.series for row in pool}) == 1:
        note("With one series only, the examples are its other dreams, which flatters a model.")
    drawn = []
    for test in tests:
        mark = fingerprint(test.dream.text)
        others = [row for other, row in marked if other != mark]
        others = [row for row in others if row.dream.series != test.dream.series] or others
        if len(others) < most:
            raise DreamcoderError(
                f"Only {len(others)} dreams can serve as examples, and {most} are needed. "
                "Lower --shots."
            )
        # A whole shuffle, so that the first examples are the same however many are asked for.
        random.Random(f"{seed} {mark}").shuffle(others)
        drawn.append(others[:most])
    return drawn


def cached_reply(chat: Chat, messages: Messages, cache: Path) -> Reply:
    """The cache holds replies and their times under a hash: no prompt and no key."""
    key = hashlib.sha256(json.dumps([chat.identity, messages]).encode()).hexdigest()
    path = cache / f"{key}.json"
    try:
        return Reply(**json.loads(path.read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    reply = chat.ask(messages)
    with atomically(path) as draft:
        draft.write_text(json.dumps(asdict(reply)), encoding="utf-8")
    return reply


def result_row(name: str, pairs: Sequence[Pair], seconds: float, seed: int) -> dict[str, Any]:
    """A line of the comparison. An unusable reply is an empty prediction, as for T5."""
    scored = score(pairs, MERGED, seed)
    return {
        "model": name,
        "dreams": len(pairs),
        **{key: {m: v for m, v in scored[key].items() if m != "emotion"} for key in AVERAGINGS},
        "unusable": sum(not pair.answered for pair in pairs) / len(pairs) if pairs else None,
        "seconds_per_dream": seconds / len(pairs) if pairs else None,
    }


def run_few_shot(
    chat: Chat,
    tests: Sequence[CodedDream],
    examples: Sequence[Sequence[CodedDream]],
    cache: Path,
    progress: Callable[[float, float], None],
) -> tuple[list[Pair], float, Counter[str]]:
    """The answered dreams, the seconds that they took, and why the others got no answer."""
    pairs, seconds, failures = [], 0.0, Counter[str]()
    for done, (test, shown) in enumerate(zip(tests, examples, strict=True)):
        progress(done, len(tests))
        try:
            reply = cached_reply(chat, build_prompt(test.dream, shown), cache)
        except RequestFailed as failure:
            failures[str(failure)] += 1
            continue
        seconds += reply.seconds
        pairs.append(make_pair(test, CodedDream(test.dream, read_reply(reply))))
    progress(len(tests), len(tests))
    return pairs, seconds, failures
