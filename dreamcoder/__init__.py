"""Hall/Van de Castle coding of dream reports.

The names in `__all__` are the public interface. Every module is private.
"""

__version__ = "0.1.0"

from dreamcoder.api.frames import annotate
from dreamcoder.api.notebook import evaluate
from dreamcoder.errors import DreamcoderError

__all__ = ["DreamcoderError", "__version__", "annotate", "evaluate"]
