"""The paper's in-context experiment: a language model codes characters from a few examples."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.devices import nearest_device
from dreamcoder.coders.llm.asker import Asker
from dreamcoder.coders.llm.coder import LanguageModelCoder
from dreamcoder.coders.llm.paper_prompt import build_prompt, read_reply
from dreamcoder.coders.pipeline import NO_ANSWER, Progress, code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation.matching import Pair, Rows, make_pair, make_pairs
from dreamcoder.evaluation.predictions import refuse_seen
from dreamcoder.evaluation.scores import MAIN, PAPER_METRICS, Scores, score
from dreamcoder.files.choosing import draw
from dreamcoder.messages import log
from dreamcoder.records import CodedDream
from dreamcoder.scheme.codes import MERGED
from dreamcoder.study.usable_rows import check_series, human_coded
from dreamcoder.text.letters import fingerprint

#: The paper's prompt asks for characters only.
METRICS = PAPER_METRICS[:-1]
EVERY_CATEGORY = tuple(dict.fromkeys([*METRICS, *MAIN.values()]))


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


def _row(
    name: str, pairs: Sequence[Pair], seconds: float, seed: int, metrics: Sequence[str]
) -> Result:
    parts = score(pairs, MERGED, seed).averagings.values()
    pooled, per_dream = ({m: part[m] for m in metrics if m in part} for part in parts)
    totals = sum(not pair.answered for pair in pairs), seconds
    unusable, each = (total / len(pairs) if pairs else None for total in totals)
    return Result(pooled, per_dream, name, len(pairs), unusable, each)


def chat_row(
    asker: Asker, tests: Rows, examples: Sequence[Rows], seed: int, progress: Progress
) -> Result:
    """The language model with the paper's prompt."""
    prompts = [build_prompt(test.dream, shown) for test, shown in zip(tests, examples, strict=True)]
    shots, replies = len(examples[0]), {}
    also = ", and others as examples," if shots else ""
    progress(0, len(tests))
    for index, reply in asker.each(prompts, lambda index: asker.ask(prompts[index]), also):
        replies[index] = reply
        progress(len(replies), len(tests))
    pairs = [
        make_pair(tests[index], CodedDream(tests[index].dream, read_reply(replies[index])))
        for index in sorted(replies)
    ]
    seconds = sum(replies[index].seconds for index in sorted(replies))
    row = _row(asker.name, pairs, seconds, seed, METRICS)
    return replace(row, shots=shots, failed=len(tests) - len(pairs))


def codebook_row(coder: LanguageModelCoder, tests: Rows, seed: int, progress: Progress) -> Result:
    """The language model as `annotate` uses it."""
    rows = code_dreams(coder, [row.dream for row in tests], progress)
    kept = [index for index, row in enumerate(rows) if row.status != NO_ANSWER]
    pairs = make_pairs([tests[index] for index in kept], [rows[index] for index in kept])
    row = _row(coder.profile.name, pairs, sum(coder.seconds), seed, EVERY_CATEGORY)
    return replace(row, failed=len(tests) - len(pairs))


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


def model_row(
    model: ModelFolder, tests: Rows, device: str, seed: int, metrics: Sequence[str]
) -> Result:
    coder = load_coder(model, device=nearest_device(device))
    dreams = [row.dream for row in tests]
    code_dreams(coder, dreams[:1])  # So that converting the model isn't timed.
    started = time.perf_counter()
    pairs = make_pairs(tests, code_dreams(coder, dreams))
    return _row(model.manifest.coder, pairs, time.perf_counter() - started, seed, metrics)
