"""Fetching checkpoints and loading them into torch. Importing this module imports torch."""

import json
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.utils import logging as hub_logging

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.tokens import load_tokenizer, word_token
from dreamcoder.errors import DreamcoderError

# Among other noise, Flan-T5 draws a harmless warning about its untied output layer.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
hub_logging.set_verbosity_error()
warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")

_NEEDED = ["*.json", "*.jinja", "*.txt", "*.model"]
_OFFLINE = (
    "Check the name and the connection. For an offline machine, run the same command once on a "
    "connected one and copy its Hugging Face cache (~/.cache/huggingface, or $HF_HOME) across."
)


def fetch(name: str, revision: str | None = None) -> Path:
    """The folder of a checkpoint given by folder or hub id. It is downloaded once."""
    if Path(name).is_dir():
        return Path(name)
    failure = "it has no weights"
    # Some older checkpoints have torch's format only, which transformers reads as tensors alone.
    for cached, weights in (True, []), (False, ["model*.safetensors"]), (False, ["pytorch_*.bin"]):
        try:
            folder = Path(
                snapshot_download(
                    name,
                    revision=revision,
                    allow_patterns=_NEEDED + weights,
                    ignore_patterns=["*/*"],
                    local_files_only=cached,
                )
            )
        except Exception as error:  # The hub's client raises many unrelated types.
            failure = type(error).__name__
            if cached:
                continue
            break
        if any(folder.glob("*.safetensors")) or any(folder.glob("pytorch_*.bin")):
            return folder
    raise DreamcoderError(f"Can't download the model {name} ({failure}). {_OFFLINE}")


def load_t5(folder: Path, **config: Any) -> Any:
    try:
        settings = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if settings.get("model_type") != "t5":
            raise ValueError(f"its type is {settings.get('model_type')}")
        if settings.get("feed_forward_proj") == "gated-gelu":
            # The same function as the default, in one kernel instead of eight.
            config["dense_act_fn"] = "gelu_pytorch_tanh"
        model, report = transformers.T5ForConditionalGeneration.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **config
        )
        if report["missing_keys"]:
            raise ValueError("some weights are missing")
    except (OSError, ValueError, RuntimeError) as error:
        raise DreamcoderError(
            f"{folder} is not a usable T5 checkpoint ({error}). "
            "Name one such as google/flan-t5-base."
        ) from error
    return model


def base_folder(model: ModelFolder) -> Path:
    """Where the model's configuration, tokenizer and main weights are."""
    if model.manifest.weights == "full":
        return model.path
    return fetch(model.manifest.base, model.manifest.revision)


def load_model(model: ModelFolder, *, merge: bool, **config: Any) -> Any:
    """The model in fp32, with its adapter merged in or left trainable."""
    network = load_t5(base_folder(model), **config)
    if model.manifest.weights == "full":
        return network
    from peft import PeftModel

    try:
        adapted = PeftModel.from_pretrained(network, model.path, is_trainable=not merge)
    except (RuntimeError, ValueError, TypeError, KeyError) as error:
        raise DreamcoderError(
            f"The adapter in {model.path} doesn't fit {model.manifest.base}. "
            "Copy the whole folder again, or train it again."
        ) from error
    return adapted.merge_and_unload() if merge else adapted


def load_for_coding(model: ModelFolder) -> Any:
    """The merged model, with its manifest's biases in the output layer."""
    network = load_model(model, merge=True)
    if model.manifest.biases:
        tokenizer = load_tokenizer(base_folder(model))
        bias = torch.zeros(network.lm_head.out_features)
        for word, value in model.manifest.biases.items():
            bias[word_token(tokenizer, word)] = value
        network.lm_head.bias = torch.nn.Parameter(bias)
    return network


def pick_device(name: str) -> torch.device:
    """`auto` is a CUDA GPU where there is one, else the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError) as error:
        raise DreamcoderError(f"There is no device '{name}' here. Use --device cpu.") from error
    return device
