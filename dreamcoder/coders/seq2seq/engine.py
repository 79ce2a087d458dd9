"""What a backend does: batches of token ids in, the generated tokens and their certainty out."""

import os
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Protocol

#: The inputs of one batch, as token ids.
Batch = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Generation:
    """The generated token ids with their log-probabilities. A whole answer ends in `</s>`."""

    ids: list[int]
    log_probs: list[float]


class Engine(Protocol):
    def generate(self, batches: Sequence[Batch]) -> Generator[tuple[int, list[Generation]]]:
        """Decode greedily, and yield each batch's index and answers as it is finished."""


def output_limit(batch: Batch) -> int:
    """Room for any real answer. One that reaches it is looping, and is never used as it is."""
    return min(200 + max(map(len, batch)), 512)


def usable_cores() -> int:
    """The cores that this process may use; OMP_NUM_THREADS lowers it, as job schedulers expect."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cores or 1, int(wanted)) if wanted.isdecimal() else cores or 1, 1)
