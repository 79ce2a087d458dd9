"""A model's tokenizer and network, on either backend. The default one doesn't import torch."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import ctranslate2
from tokenizers import Tokenizer

from dreamcoder.coders.coder import Setup
from dreamcoder.coders.devices import on_device, usable_cores
from dreamcoder.coders.store.conversion import converted
from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.tokens import load_tokenizer
from dreamcoder.errors import DreamcoderError

T = TypeVar("T")
R = TypeVar("R")
#: From a batch's rows of token ids to what the network makes of each.
Network = Callable[[list[list[int]]], Any]
_Run = Callable[[Any, Any], Any]

#: Each worker holds a batch in memory, so further cores go to the workers' own threads.
_MOST_WORKERS = 4


class Engine:
    """Each kind of model says how a batch goes through it, with the same result on both backends.

    `run` is given a model of CTranslate2's class `runner`, and the rows of token ids.
    `run_fp32` is given transformers' model, and the same rows as its keyword inputs.
    """

    def __init__(self, setup: Setup, runner: str, run: _Run, run_fp32: _Run) -> None:
        self._setup, self._runner, self._run, self._run_fp32 = setup, runner, run, run_fp32
        self._in_torch = setup.backend == "transformers"
        self._loaded: Any = None
        self._workers = 0
        #: Set when work that is still running should end early.
        self.stop = threading.Event()

    @cached_property
    def _folder(self) -> Path:
        """A converted model has its own copy of the tokenizer, so that it needs no base."""
        return base_folder(self._setup.model) if self._in_torch else converted(self._setup.model)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(self._folder)

    @cached_property
    def _torch_network(self) -> Network:
        from dreamcoder.coders.weights import load_for_coding, model_inputs, torch_device

        device = torch_device(self._setup.device)
        network = load_for_coding(self._setup.model).to(device)
        return lambda rows: self._run_fp32(network, model_inputs(rows, network))

    def _start(self, device: str, workers: int) -> Any:
        kind, _, index = device.partition(":")
        workers = workers if kind == "cpu" else 1
        # Never fp16, in which Flan-T5 overflows.
        arithmetic = "int8_float32" if self._setup.model.precision == "int8" else "float32"
        loaded = getattr(ctranslate2, self._runner)(
            str(self._folder),
            device=kind,
            device_index=int(index or 0),
            compute_type=arithmetic,
            inter_threads=workers,
            intra_threads=max(usable_cores() // workers, 1),
        )
        if kind != "cpu":
            self._run(loaded, [[1]])  # A card may load what it can't compute.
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
        self, work: Callable[[Network, T], R], batches: Sequence[T]
    ) -> Generator[tuple[int, R]]:
        """Each batch's index and `work(network, batch)`, as it is finished, on every core."""
        if self._in_torch:
            yield from enumerate(work(self._torch_network, batch) for batch in batches)
            return
        workers = min(usable_cores(), _MOST_WORKERS, len(batches))
        loaded, pool = self._load(workers), ThreadPoolExecutor(workers)
        network = partial(self._run, loaded)
        try:
            jobs = {pool.submit(work, network, batch): i for i, batch in enumerate(batches)}
            for job in as_completed(jobs):
                yield jobs.pop(job), job.result()
        except RuntimeError as error:
            if loaded.device == "cpu":
                raise
            raise DreamcoderError(f"The GPU failed ({error}). Use --device cpu.") from error
        finally:
            self.stop.set()
            pool.shutdown(cancel_futures=True)
            self.stop.clear()
