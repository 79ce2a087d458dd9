"""Where a model runs: one reading of `--device` for CTranslate2 and for torch."""

import os
from collections.abc import Callable
from typing import TypeVar

from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import log

T = TypeVar("T")


def on_device(name: str, has_gpu: Callable[[], bool], start: Callable[[str], T]) -> T:
    """What `start` gives on the device of that name. It must fail where that can't compute.

    A card can be there without the libraries that it needs, so `auto` tries it, then the CPU.
    """
    tried = ("cuda" if has_gpu() else "cpu") if name == "auto" else name
    try:
        return start(tried)
    except (RuntimeError, ValueError, AssertionError) as error:
        if tried == "cpu":
            raise
        cause = str(error).partition("\n")[0][:200]
        if name != "auto":
            raise DreamcoderError(
                f"There is no device '{name}' here that works ({cause}). Use --device cpu "
                "(or, on an Apple GPU, --backend transformers --device mps)."
            ) from error
    log.info(f"The GPU can't be used ({cause}), so this runs on the CPU.")
    return start("cpu")


def nearest_device(name: str) -> str:
    """The default backend's device for one of torch's. It may lack a GPU that torch can use."""
    return "auto" if name in ("auto", "cuda", "cuda:0") else "cpu"


def usable_cores() -> int:
    """The cores that this process may use; OMP_NUM_THREADS lowers it, as job schedulers expect."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cores or 1, int(wanted)) if wanted.isdecimal() else cores or 1, 1)
