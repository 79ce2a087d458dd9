"""The default backend: CTranslate2 in int8. It doesn't import torch."""

import shutil
import subprocess
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import ctranslate2
from filelock import FileLock
from tokenizers import Tokenizer

from dreamcoder.cache import cache_folder
from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.seq2seq.engine import Batch, Generation, output_limit, usable_cores
from dreamcoder.errors import DreamcoderError, Note

#: Part of the cache folder's name. Raise it when the conversion changes.
_CONVERSION = 1
#: Each worker holds a batch in memory, so further cores go to the workers' own threads.
_MOST_WORKERS = 4


def converted(model: ModelFolder, note: Note) -> Path:
    """The model in CTranslate2's format. It is converted once, whoever else is running."""
    folder = cache_folder() / f"int8-{_CONVERSION}-{model.key}"
    if folder.is_dir():
        return folder
    draft = folder.with_suffix(".draft")
    note(f"Preparing the model, once, in {folder}. The first time, its base is downloaded (1 GB).")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
                _convert(model, draft)
                draft.rename(folder)
    except OSError as error:
        raise DreamcoderError(
            f"Can't write to the cache {folder.parent} ({error.strerror}). "
            "Set DREAMCODER_CACHE to a folder with 1 GB free."
        ) from error
    return folder


def _convert(model: ModelFolder, folder: Path) -> None:
    # In a process of its own, so that torch and the fp32 weights don't stay in memory.
    command = [
        sys.executable,
        "-m",
        "dreamcoder.coders.seq2seq.convert",
        str(model.path),
        str(folder),
    ]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if result.returncode:
        shutil.rmtree(folder, ignore_errors=True)
        raise DreamcoderError(
            result.stdout.decode(errors="replace").strip()
            or "Converting the model failed. It needs about 3 GB of memory and 2 GB of disk."
        )


class Ct2Engine:
    def __init__(self, folder: Path, tokenizer: Tokenizer, device: str) -> None:
        self._folder, self._tokenizer = folder, tokenizer
        self._device, self._index = pick_device(device)
        self._loaded: tuple[int, Any] = (0, None)

    def _translator(self, workers: int) -> Any:
        if self._loaded[0] < workers:
            try:
                translator = ctranslate2.Translator(
                    str(self._folder),
                    device=self._device,
                    device_index=self._index,
                    compute_type="int8_float32",  # Flan-T5 overflows in fp16.
                    inter_threads=workers,
                    intra_threads=max(usable_cores() // workers, 1),
                )
            except (RuntimeError, ValueError) as error:
                raise DreamcoderError(
                    f"Can't load the model from {self._folder} ({error}). Delete that folder to "
                    "have it made again, or try --backend transformers."
                ) from error
            self._loaded = (workers, translator)
        return self._loaded[1]

    def generate(self, batches: Sequence[Batch]) -> Generator[tuple[int, list[Generation]]]:
        workers = min(usable_cores(), _MOST_WORKERS, len(batches)) if self._device == "cpu" else 1
        translator, stop = self._translator(workers), threading.Event()
        pool = ThreadPoolExecutor(workers)
        try:
            jobs = {
                pool.submit(self._decode, translator, b, stop): i for i, b in enumerate(batches)
            }
            for job in as_completed(jobs):
                yield jobs.pop(job), job.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)

    def _decode(self, translator: Any, batch: Batch, stop: threading.Event) -> list[Generation]:
        answers = [Generation([], []) for _ in batch]

        def record(step: Any) -> bool:
            answers[step.batch_id].ids.append(step.token_id)
            answers[step.batch_id].log_probs.append(step.log_prob)
            return stop.is_set()

        try:
            translator.translate_batch(
                [[self._tokenizer.id_to_token(token) for token in source] for source in batch],
                beam_size=1,
                max_input_length=0,
                max_decoding_length=output_limit(batch),
                min_decoding_length=0,
                return_scores=True,
                callback=record,
            )
        except RuntimeError as error:
            if self._device == "cpu":
                raise
            raise DreamcoderError(f"The GPU failed ({error}). Use --device cpu.") from error
        return answers


def pick_device(name: str) -> tuple[str, int]:
    gpus = 0 if name == "cpu" else ctranslate2.get_cuda_device_count()
    kind, _, index = (("cuda" if gpus else "cpu") if name == "auto" else name).partition(":")
    if kind == "cpu" or (kind == "cuda" and (index or "0") in map(str, range(gpus))):
        return kind, int(index or 0) if kind == "cuda" else 0
    raise DreamcoderError(
        f"There is no device '{name}' here for CTranslate2. Use --device cpu "
        "(or, on an Apple GPU, --backend transformers --device mps)."
    )
