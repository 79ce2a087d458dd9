"""Hall/Van de Castle coding of dream reports.

The names in `__all__` are the public interface. Every module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dreamcoder.errors import DreamcoderError

if TYPE_CHECKING:
    from dreamcoder.api.evaluate import evaluate as evaluate
    from dreamcoder.api.frames import annotate as annotate
    from dreamcoder.api.stats import stats as stats

__version__ = "0.3.0"

#: Each is imported when it is first used, with the heavy libraries that it needs.
_HOMES = {
    "annotate": "dreamcoder.api.frames",
    "evaluate": "dreamcoder.api.evaluate",
    "stats": "dreamcoder.api.stats",
}
__all__ = ["DreamcoderError", "__version__", *_HOMES]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'dreamcoder' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
