"""The training loop of every kind of model: a fixed order of batches, with checkpoints."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol, TypeVar

import torch
from tokenizers import Tokenizer

from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.files.output import atomically
from dreamcoder.messages import log
from dreamcoder.records import CodedDream
from dreamcoder.training.settings import Settings

Batch = TypeVar("Batch")
#: Told the steps done, the steps in all, and the recent loss.
StepReport = Callable[[int, int, float], None]

CHECKPOINT = "checkpoint.pt"
_SECONDS_BETWEEN_CHECKPOINTS = 120


@dataclass(frozen=True)
class Start:
    """A network that is ready to learn `target`, and the model that it continues, if any."""

    network: Any
    tokenizer: Tokenizer
    settings: Settings
    target: str
    model: ModelFolder | None


class Task(Protocol[Batch]):
    """How one kind of model learns. Its module also has `prepare`, which makes rows fit for it."""

    def __init__(self, start: Start, rows: Sequence[CodedDream]) -> None: ...

    def tokens(self, row: CodedDream) -> int: ...

    def batches(self, rows: Sequence[CodedDream]) -> list[Batch]: ...

    def optimizer(self) -> torch.optim.Optimizer: ...

    def add_gradients(self, batch: Batch) -> float:
        """Returns the batch's loss."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Write what the network lacks. Returns the manifest's entries for this kind of model."""


def fit(
    task: Task[Batch],
    rows: Sequence[CodedDream],
    settings: Settings,
    work: Path,
    report: StepReport,
) -> float:
    """Train in place, from the checkpoint in `work` if it has one. Returns the closing loss.

    The rates rise over the warm-up, then fall to zero in a straight line.
    """
    optimizer, batches = task.optimizer(), task.batches(rows)
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    rates = [group["lr"] for group in optimizer.param_groups]
    starts = [(p, p.detach().clone()) for p in parameters if settings.keep_start]
    losses = _restore(work / CHECKPOINT, parameters, optimizer)
    if losses:
        log.info(f"Resuming from step {len(losses)}.")
    steps, saved_at = len(batches), time.monotonic()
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
            with atomically(work / CHECKPOINT) as draft:
                torch.save(([p.data for p in parameters], optimizer.state_dict(), losses), draft)
            saved_at = time.monotonic()
        report(step + 1, steps, fmean(losses[-recent:]))
    for parameter, start in starts:
        parameter.data.lerp_(start, settings.keep_start)
    return fmean(losses[-recent:])


def _restore(path: Path, parameters: list[Any], optimizer: torch.optim.Optimizer) -> list[float]:
    """The loss of each step that the checkpoint has done."""
    if not path.exists():
        return []
    values, state, losses = torch.load(path, "cpu", weights_only=True)
    for parameter, value in zip(parameters, values, strict=True):
        parameter.data.copy_(value)
    optimizer.load_state_dict(state)
    return list(losses)
