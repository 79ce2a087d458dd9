"""The user's cache folder, for converted models and language models' replies."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("DREAMCODER_CACHE") or user_cache_path("dreamcoder", False))
