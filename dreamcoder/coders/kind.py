"""What the rest of the program must know of a kind of model.

Each kind is a folder beside this file. Its `kind.py` has a `KIND`, its `coder.py` a `load`, and
its `convert.py` a `convert`. The folder of the same name in `training` has a `task.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path


@dataclass(frozen=True)
class Kind:
    """`network` is transformers' class for it, and `files` are its weights beside the network's.

    `targets` are what it can be taught, each with whether it gives evidence. Training goes on
    from the model `shipped`. It is rounded to int8 only as an adapter on one of `int8_bases`, or
    always where that is None. `description` is for a paper's methods.
    """

    name: str
    description: str
    network: str
    targets: Mapping[str, bool]
    shipped: str
    files: tuple[str, ...] = ()
    int8_bases: tuple[str, ...] | None = None


@cache
def kinds() -> dict[str, Kind]:
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob("*/kind.py"))
    return {name: import_module(f"dreamcoder.coders.{name}.kind").KIND for name in folders}


def kinds_by_target() -> dict[str, Kind]:
    return {target: kind for kind in kinds().values() for target in kind.targets}
