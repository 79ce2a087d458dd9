"""The training loop: transformers' Trainer over a fixed order of batches, with checkpoints."""

import math
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from dreamcoder.training import int8
from dreamcoder.training.packed import Example, summed_loss
from dreamcoder.training.settings import Settings

#: Told the steps done, the steps in all, and the recent loss.
StepReport = Callable[[int, int, float | None], None]

_COMPLETE = "complete"
_SECONDS_BETWEEN_CHECKPOINTS = 120
_BATCHES_SORTED_TOGETHER = 50
#: A CPU gains nothing from more examples at once, and pays for their padding.
_CPU_PART = 4
_PACKED_PART = 8


def plan_batches(examples: Sequence[Example], settings: Settings) -> list[list[Example]]:
    """Every batch of the run, in order. A resumed run gets the same ones from the seed."""
    rng, size = random.Random(settings.seed), settings.batch_size
    # Like lengths save padding, of which int8 training has none.
    pool_size = size if settings.int8 else size * _BATCHES_SORTED_TOGETHER
    batches: list[list[Example]] = []
    for _ in range(math.ceil(settings.epochs)):
        order = rng.sample(list(examples), len(examples))
        epoch = []
        for start in range(0, len(order), pool_size):
            # A target token costs about twice an input token.
            pool = sorted(order[start : start + pool_size], key=lambda e: len(e[0]) + 2 * len(e[1]))
            epoch += [pool[i : i + size] for i in range(0, len(pool), size)]
        batches += rng.sample(epoch, len(epoch))
    return batches[: math.ceil(math.ceil(len(examples) / size) * settings.epochs)]


def _tensors(examples: Sequence[Example], device: torch.device) -> dict[str, torch.Tensor]:
    def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
        tensors = [torch.tensor(row, device=device) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=filler)

    return {
        "input_ids": padded([source for source, _ in examples], 0),
        "attention_mask": padded([[1] * len(source) for source, _ in examples], 0),
        "labels": padded([target for _, target in examples], -100),
    }


def add_gradients(
    network: Any, batch: Sequence[Example], size: int, *, packed: bool = False
) -> torch.Tensor:
    """The gradient of the batch's mean loss, taken `size` examples at a time. Returns the loss."""
    ordered = sorted(batch, key=lambda example: len(example[0]))
    tokens, losses = sum(len(target) for _, target in batch), []
    for start in range(0, len(ordered), size):
        part = ordered[start : start + size]
        if packed:
            loss = summed_loss(network, part, int8.FLOAT) / tokens
        else:
            share = sum(len(target) for _, target in part) / tokens
            loss = network(**_tensors(part, network.device), use_cache=False).loss * share
        loss.backward()
        losses.append(loss.detach())
    return torch.stack(losses).sum()


class _Trainer(Trainer):
    packed = False

    def training_step(self, _: Any, inputs: Any, *__: Any, **___: Any) -> torch.Tensor:
        batch = inputs["batch"]
        if self.packed:
            return add_gradients(self.model.train(), batch, _PACKED_PART, packed=True)
        size = _CPU_PART if self.args.device.type == "cpu" else len(batch)
        return add_gradients(self.model.train(), batch, size)


class _Watcher(TrainerCallback):
    """Reports each step, and asks for a checkpoint every tenth of the run or two minutes."""

    def __init__(self, report: StepReport) -> None:
        self._report = report
        self._saved_at = time.monotonic()
        self.loss: float | None = None

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._report(state.global_step, state.max_steps, self.loss)
        control.should_save = state.global_step < state.max_steps and (
            state.global_step % max(state.max_steps // 10, 5) == 0
            or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS
        )

    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.loss = kwargs["logs"].get("loss", self.loss)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        (Path(args.output_dir) / f"checkpoint-{state.global_step}" / _COMPLETE).touch()
        self._saved_at = time.monotonic()


def last_checkpoint(work: Path) -> Path | None:
    """The latest checkpoint that was written to its end."""
    whole = [marker.parent for marker in work.glob(f"checkpoint-*/{_COMPLETE}")]
    return max(whole, key=lambda path: int(path.name.rpartition("-")[2]), default=None)


def fit(
    network: Any,
    examples: Sequence[Example],
    settings: Settings,
    device: torch.device,
    work: Path,
    report: StepReport,
) -> float | None:
    """Train `network` in place, from the last checkpoint in `work`. Returns the closing loss."""
    batches = plan_batches(examples, settings)
    arguments = TrainingArguments(
        output_dir=str(work),
        per_device_train_batch_size=1,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        learning_rate=settings.rate,
        warmup_steps=min(settings.warmup_steps, len(batches) // 5),
        max_grad_norm=1.0,
        seed=settings.seed,
        use_cpu=device.type == "cpu",
        logging_steps=min(max(len(batches) // 20, 1), 25),
        logging_nan_inf_filter=False,
        save_strategy="no",
        save_total_limit=2,
        disable_tqdm=True,
        report_to="none",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )
    # An item is already a whole batch, so it must not be spread over several GPUs.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    watcher = _Watcher(report)
    trainer = _Trainer(
        network,
        arguments,
        data_collator=lambda items: {"batch": items[0]},
        train_dataset=batches,
        callbacks=[watcher],
    )
    if settings.int8 and device.type == "cpu":
        int8.use_int8(network)
        trainer.packed = True
    trainer.remove_callback(PrinterCallback)
    checkpoint = last_checkpoint(work)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    return watcher.loss
