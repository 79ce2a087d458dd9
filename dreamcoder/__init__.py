"""Hall/Van de Castle coding of dream reports.

The names in `__all__` are the public interface. Every module is private.
"""

__version__ = "0.1.0"

from dreamcoder.api import annotate
from dreamcoder.errors import DreamcoderError
from dreamcoder.workflows.notebook import evaluate

__all__ = ["DreamcoderError", "__version__", "annotate", "evaluate"]
