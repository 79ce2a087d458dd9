"""The paper's in-context experiment: a language model codes characters from a few examples."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.devices import nearest_device
from dreamcoder.coders.llm.prompt import Chat, Reply, RequestFailed, build_prompt, read_reply
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.matching import Pair, Rows, make_pair, make_pairs
from dreamcoder.evaluation.predictions import refuse_seen
from dreamcoder.evaluation.scores import PAPER_METRICS, Scores, score
from dreamcoder.files.choosing import draw
from dreamcoder.files.resuming import SavedAnswers, digest
from dreamcoder.messages import log, plural
from dreamcoder.records import CodedDream
from dreamcoder.scheme.codes import MERGED
from dreamcoder.study.usable_rows import check_series, human_coded
from dreamcoder.text.letters import fingerprint

#: The paper's prompt asks for characters only.
METRICS = PAPER_METRICS[:-1]


@dataclass
class Result(Scores):
    """A line of the comparison. An unusable reply is scored as empty, a failure not."""

    model: str
    dreams: int
    unusable: float | None
    seconds_per_dream: float | None
    shots: int | None = None
    failed: int = 0


def choose_tests(
    rows: Rows, series: Sequence[str], sample: int | None, seed: int
) -> tuple[Rows, Rows]:
    """The rows with human character codes, and those of them that are tested."""
    pool = [r for r in human_coded(rows) if r.coding and "characters" in r.coding.codes]
    if not pool:
        raise DreamcoderError("GOLD has no character codes, which are what is compared.")
    wanted = check_series(pool, series)
    tests = [row for row in pool if not wanted or row.dream.series in wanted]
    return pool, draw(tests, sample or len(tests), seed)


def draw_examples(tests: Rows, pool: Rows, most: int, seed: int) -> list[Rows]:
    """Seeded examples for each test report, from other series where there are any."""
    marked = [(fingerprint(row.dream.text), row) for row in pool]
    if len({row.dream.series for row in pool}) == 1:
        log.info("With one series only, the examples are other dreams of the same series.")
    drawn: list[Rows] = []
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


def _row(name: str, pairs: Sequence[Pair], seconds: float, seed: int) -> Result:
    parts = score(pairs, MERGED, seed).averagings.values()
    pooled, per_dream = ({metric: part[metric] for metric in METRICS} for part in parts)
    totals = sum(not pair.answered for pair in pairs), seconds
    unusable, each = (total / len(pairs) if pairs else None for total in totals)
    return Result(pooled, per_dream, name, len(pairs), unusable, each)


def chat_row(
    name: str,
    chat: Chat,
    tests: Rows,
    examples: Sequence[Rows],
    cache: Path,
    seed: int,
    progress: Callable[[float, float], None],
) -> Result:
    """`cache` keeps each reply and its time under a digest: no prompt and no key."""
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    saved = SavedAnswers(cache / f"{digest(chat.identity)[:16]}.jsonl", Reply)
    pairs, seconds, failures, shots = [], 0.0, Counter[str](), len(examples[0])
    for done, (test, shown) in enumerate(zip(tests, examples, strict=True)):
        progress(done, len(tests))
        prompt = build_prompt(test.dream, shown)
        if not (reply := saved.get(prompt)):
            try:
                reply = chat.ask(prompt)
            except RequestFailed as failure:
                failures[str(failure)] += 1
                continue
            saved.add(prompt, reply)
        if not (reply.whole or reply.text.strip()):
            failures["the model's thoughts used up --max-tokens, so raise that"] += 1
            continue
        seconds += reply.seconds
        pairs.append(make_pair(test, CodedDream(test.dream, read_reply(reply))))
    progress(len(tests), len(tests))
    for reason, times in failures.items():
        log.info(f"{name}: {plural(times, 'request')} failed and not scored: {reason}.")
    return replace(_row(name, pairs, seconds, seed), shots=shots, failed=failures.total())


def unseen_model(path: Path | None, tests: Rows) -> ModelFolder | None:
    """The model to set beside the language model: the shipped one only if it can be tested."""
    model = ModelFolder.open(path)
    try:
        refuse_seen(model, tests, "Name one that wasn't with --t5.")
    except DreamcoderError as error:
        if path:
            raise
        log.info(f"The table will have no row for a trained model. {error}")
        return None
    return model


def model_row(model: ModelFolder, tests: Rows, device: str, seed: int) -> Result:
    coder = load_coder(model, device=nearest_device(device))
    dreams = [row.dream for row in tests]
    code_dreams(coder, dreams[:1])  # So that converting the model isn't timed.
    started = time.perf_counter()
    pairs = make_pairs(tests, code_dreams(coder, dreams))
    return _row(model.manifest.coder, pairs, time.perf_counter() - started, seed)
