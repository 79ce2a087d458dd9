"""The training loop of every kind of model: a fixed order of batches, with checkpoints."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol, TypeVar

import torch
from tokenizers import Tokenizer

from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.files.output import atomically
from dreamcoder.messages import log
from dreamcoder.records import CodedDream
from dreamcoder.training.settings import Settings

Batch = TypeVar("Batch")
#: Told the steps done, the steps in all, and the same in words with the recent loss.
StepReport = Callable[[int, int, str], None]

_SECONDS_BETWEEN_CHECKPOINTS = 120


@dataclass(frozen=True)
class Start:
    """A network from the folder `source` that is ready to become the model of `draft`."""

    network: Any
    tokenizer: Tokenizer
    settings: Settings
    parent: ModelFolder | None
    source: Path
    draft: Manifest
    device: str


class Task(Protocol[Batch]):
    """How a kind of model learns. Made of a `Start` and rows, it keeps those that it can use."""

    rows: list[CodedDream]

    def tokens(self, row: CodedDream) -> int: ...

    def epoch(self, shuffled: Sequence[CodedDream], rng: random.Random) -> list[Batch]: ...

    def optimizer(self) -> torch.optim.Optimizer: ...

    def add_gradients(self, batch: Batch) -> float:
        """Returns the batch's loss."""

    def save(self, folder: Path, manifest: Manifest) -> Manifest:
        """Write what the network lacks, and add this kind of model's entries to the manifest."""


def fit(task: Task[Batch], settings: Settings, work: Path, report: StepReport) -> float:
    """Train in place, from the checkpoint in `work` if it has one. Returns the closing loss.

    The rates rise over the warm-up, then fall to zero in a straight line.
    """
    rng, batches = random.Random(settings.seed), []  # A resumed run gets the same batches.
    for _ in range(math.ceil(settings.epochs)):
        batches += task.epoch(rng.sample(task.rows, len(task.rows)), rng)
    steps = math.ceil(math.ceil(len(task.rows) / settings.batch_size) * settings.epochs)
    optimizer, checkpoint, saved_at = task.optimizer(), work / "checkpoint.pt", time.monotonic()
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    rates = [group["lr"] for group in optimizer.param_groups]
    starts = [(p, p.detach().clone()) for p in parameters if settings.keep_start]
    losses: list[float] = []
    if checkpoint.exists():
        values, state, losses = torch.load(checkpoint, "cpu", weights_only=True)
        for parameter, value in zip(parameters, values, strict=True):
            parameter.data.copy_(value)
        optimizer.load_state_dict(state)
        log.info(f"Resuming from step {len(losses)}.")
    warmup, recent = min(settings.warmup_steps, steps // 5), min(max(steps // 20, 1), 25)
    for step in range(len(losses), steps):
        share = (step + 1) / warmup if step < warmup else (steps - step) / (steps - warmup)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * share
        # Dropout then depends on the step alone, so a resumed run gives the same model.
        torch.manual_seed(settings.seed << 24 | step)
        losses.append(task.add_gradients(batches[step]))
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        overdue = time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS
        if step + 1 < steps and (overdue or (step + 1) % max(steps // 10, 5) == 0):
            with atomically(checkpoint) as draft:
                torch.save(([p.data for p in parameters], optimizer.state_dict(), losses), draft)
            saved_at = time.monotonic()
        loss = fmean(losses[-recent:])
        report(step + 1, steps, f"step {step + 1:,} of {steps:,}, loss {loss:.3f}")
    for parameter, start in starts:
        parameter.data.lerp_(start, settings.keep_start)
    return fmean(losses[-recent:])
