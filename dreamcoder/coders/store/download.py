"""Fetching a checkpoint from the Hugging Face hub, once."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.errors import DreamcoderError


class Pinned(NamedTuple):
    revision: str
    gigabytes: float


PINNED = {
    "google/flan-t5-small": Pinned("0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", 0.3),
    "google/flan-t5-base": Pinned("7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 1.0),
    "google/flan-t5-large": Pinned("0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3.1),
}


def fetch(name: str, revision: str | None = None) -> Path:
    """The folder of a checkpoint given by folder or hub id."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()
    download = partial(snapshot_download, name, revision=revision, ignore_patterns="*/*")
    try:
        folder = download(allow_patterns=["*.json", "*.jinja", "*.txt", "*.model", "*.safetensors"])
        if not any(Path(folder).glob("*.safetensors")):  # The paper's models have torch's format.
            download(allow_patterns="pytorch_model*.bin")
    except Exception as error:  # The hub's client raises many unrelated types.
        raise DreamcoderError(
            f"Can't download the model {name} ({type(error).__name__}). Check the name and the "
            "connection. For an offline machine, run the same command once on a connected one and "
            "copy its Hugging Face cache (~/.cache/huggingface, or $HF_HOME) across."
        ) from error
    return Path(folder)


def base_folder(model: ModelFolder) -> Path:
    """Where the model's configuration, tokenizer and main weights are."""
    if model.manifest.weights == "full":
        return model.path
    return fetch(model.manifest.base, model.manifest.revision)
