"""Hall/Van de Castle characters and emotions for dream reports.

The names in `__all__` are the public interface. Every module is private.
"""

__version__ = "0.1.0"

from dreamcoder.api import annotate
from dreamcoder.errors import DreamcoderError

__all__ = ["DreamcoderError", "__version__", "annotate"]
