"""Fetching a checkpoint from the Hugging Face hub, once."""

import json
from pathlib import Path

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.errors import DreamcoderError

_SMALL_FILES = ["*.json", "*.jinja", "*.txt", "*.model"]
#: Some older checkpoints have torch's format only, which transformers reads as tensors alone.
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
#: Without one of these, transformers makes a tokenizer that knows no word, and says nothing.
_VOCABULARIES = ("tokenizer.json", "spiece.model", "tokenizer.model", "vocab.txt", "vocab.json")
_OFFLINE = (
    "Check the name and the connection. For an offline machine, run the same command once on a "
    "connected one and copy its Hugging Face cache (~/.cache/huggingface, or $HF_HOME) across."
)


def _has_tokenizer(folder: Path) -> bool:
    return any((folder / name).exists() for name in _VOCABULARIES)


def _has_weights(folder: Path) -> bool:
    def parts(name: str) -> list[str]:
        index = folder / f"{name}.index.json"
        return (
            [*json.loads(index.read_bytes())["weight_map"].values()] if index.exists() else [name]
        )

    return any(all((folder / n).exists() for n in ["config.json", *parts(w)]) for w in _WEIGHTS)


def fetch(name: str, revision: str | None = None) -> Path:
    """The folder of a checkpoint given by folder or hub id. A download that was cut goes on."""
    if Path(name).is_dir():
        if _has_weights(Path(name)) and not _has_tokenizer(Path(name)):
            raise DreamcoderError(f"{name} has no tokenizer. Copy its tokenizer.json into it.")
        return Path(name)
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()
    failure = "it lacks its weights or its tokenizer"
    steps = [_SMALL_FILES, _SMALL_FILES, *([weights.replace(".", "*.")] for weights in _WEIGHTS)]
    for step, patterns in enumerate(steps):
        try:
            folder = snapshot_download(
                name,
                revision=revision,
                allow_patterns=patterns,
                ignore_patterns=["*/*"],
                local_files_only=not step,
            )
        except Exception as error:  # The hub's client raises many unrelated types.
            if step:
                failure = type(error).__name__
                break
        else:
            # Another program may have put the weights alone into the cache.
            if _has_weights(Path(folder)) and _has_tokenizer(Path(folder)):
                return Path(folder)
    raise DreamcoderError(f"Can't download the model {name} ({failure}). {_OFFLINE}")


def base_folder(model: ModelFolder) -> Path:
    """Where the model's configuration, tokenizer and main weights are."""
    if model.manifest.weights == "full":
        return model.path
    return fetch(model.manifest.base, model.manifest.revision)
