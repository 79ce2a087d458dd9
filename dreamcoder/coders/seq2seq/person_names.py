"""Replacing people's names with [PER1], [PER2], ..., for the paper's `no_names` variant."""

from functools import cache, lru_cache
from typing import Any

from transformers import pipeline

from dreamcoder.coders.store.download import fetch

NER_MODEL = "dslim/bert-base-NER"
NER_REVISION = "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"


@cache
def _recogniser() -> Any:
    folder = str(fetch(NER_MODEL, NER_REVISION))
    # The stride makes it read a long report in overlapping windows instead of cutting it off.
    return pipeline("token-classification", folder, aggregation_strategy="first", stride=64)


@lru_cache(maxsize=8192)
def hide_names(text: str) -> str:
    """The same name gets the same number throughout a report."""
    numbers: dict[str, int] = {}
    parts, done = [], 0
    for entity in _recogniser()(text):
        if entity["entity_group"] == "PER" and entity["start"] >= done:
            name = text[entity["start"] : entity["end"]].casefold()
            number = numbers.setdefault(name, len(numbers) + 1)
            parts += [text[done : entity["start"]], f"[PER{number}]"]
            done = entity["end"]
    return "".join(parts) + text[done:]
