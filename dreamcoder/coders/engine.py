"""The default backend: a converted model in CTranslate2. It doesn't import torch."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any, TypeVar

import ctranslate2

from dreamcoder.coders.coder import Setup
from dreamcoder.coders.devices import on_device, usable_cores
from dreamcoder.errors import DreamcoderError

T = TypeVar("T")
R = TypeVar("R")

#: Each worker holds a batch in memory, so further cores go to the workers' own threads.
_MOST_WORKERS = 4


class Engine:
    """`kind` names CTranslate2's class. `probe` runs a loaded one on a token, to test a GPU."""

    def __init__(self, setup: Setup, folder: Path, kind: str, probe: Callable[[Any], Any]) -> None:
        self._setup, self._folder, self._kind, self._probe = setup, folder, kind, probe
        self._loaded: Any = None
        self._workers = 0

    def _start(self, device: str, workers: int) -> Any:
        kind, _, index = device.partition(":")
        workers = workers if kind == "cpu" else 1
        # Never fp16, in which Flan-T5 overflows.
        arithmetic = "int8_float32" if self._setup.model.precision == "int8" else "float32"
        loaded = getattr(ctranslate2, self._kind)(
            str(self._folder),
            device=kind,
            device_index=int(index or 0),
            compute_type=arithmetic,
            inter_threads=workers,
            intra_threads=max(usable_cores() // workers, 1),
        )
        if kind != "cpu":
            self._probe(loaded)
        return loaded

    def _load(self, workers: int) -> Any:
        known = self._loaded
        if known is None or (known.device == "cpu" and self._workers < workers):
            try:
                self._loaded = on_device(
                    "cpu" if known else self._setup.device,
                    ctranslate2.get_cuda_device_count,
                    lambda device: self._start(device, workers),
                )
            except (RuntimeError, ValueError) as error:
                raise DreamcoderError(
                    f"Can't load the model from {self._folder} ({error}). Delete that folder to "
                    "have it made again, or try --backend transformers."
                ) from error
            self._workers = workers
        return self._loaded

    def map(
        self, work: Callable[[Any, T], R], batches: Sequence[T], stop: Callable[[], object] = bool
    ) -> Generator[tuple[int, R]]:
        """`work(model, batch)` on every core. `stop` asks for running work to end early."""
        workers = min(usable_cores(), _MOST_WORKERS, len(batches))
        loaded, pool = self._load(workers), ThreadPoolExecutor(workers)
        try:
            jobs = {pool.submit(work, loaded, batch): i for i, batch in enumerate(batches)}
            for job in as_completed(jobs):
                yield jobs.pop(job), job.result()
        except RuntimeError as error:
            if loaded.device == "cpu":
                raise
            raise DreamcoderError(f"The GPU failed ({error}). Use --device cpu.") from error
        finally:
            stop()
            pool.shutdown(cancel_futures=True)
