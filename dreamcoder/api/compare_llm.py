"""Setting a language model, shown a few examples, beside a trained model."""

from dataclasses import dataclass
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.api.compare_llm_options import CompareOptions
from dreamcoder.api.runner import Progress, no_progress
from dreamcoder.coders.llm import paper_prompt
from dreamcoder.coders.llm.asker import Asker
from dreamcoder.coders.llm.coder import LanguageModelCoder
from dreamcoder.errors import DreamcoderError
from dreamcoder.evaluation import few_shot
from dreamcoder.files.reading import check_options, read_coded
from dreamcoder.messages import plural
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
    llm, seed = options.language_model, options.seed
    check_options([gold], options.reading)
    rows = read_coded([gold], options.reading, need_text=True)
    pool, tests = few_shot.choose_tests(rows, options.series, options.sample, seed)
    examples = few_shot.draw_examples(tests, pool, max(options.shots), seed)
    model = few_shot.unseen_model(options.t5, tests)
    coder = LanguageModelCoder(llm, options.device) if options.codebook else None
    # One request at a time unless more are asked for, since the table gives the time of each.
    asker, results = Asker(llm, paper_prompt.task(), options.device, workers=1), []
    for count in sorted(set(options.shots)):
        with progress(f"{llm.llm}, {plural(count, 'example')}") as update:
            shown = [drawn[:count] for drawn in examples]
            results.append(few_shot.chat_row(asker, tests, shown, seed, update))
    del asker  # A model on this machine would else be held twice.
    if coder:
        with progress(f"{llm.llm}, the codebook") as update:
            results.append(few_shot.codebook_row(coder, tests, seed, update))
    if not any(row.dreams for row in results):
        raise DreamcoderError("Every request failed, for the reasons above. Nothing was scored.")
    if model:
        metrics = few_shot.EVERY_CATEGORY if coder else few_shot.METRICS
        results.append(few_shot.model_row(model, tests, options.device, seed, metrics))
    return Comparison(seed, len(tests), results)
