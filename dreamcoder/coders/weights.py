"""Loading checkpoints into torch. Importing this module imports torch."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from dreamcoder.coders.devices import on_device
from dreamcoder.coders.kind import kinds
from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.coders.tokens import load_tokenizer, word_token
from dreamcoder.errors import DreamcoderError

# Among other noise, Flan-T5 draws a harmless warning about its untied output layer.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")


def load_t5(folder: Path, kind: str, **config: Any) -> Any:
    try:
        settings = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if settings.get("model_type") != "t5":
            raise ValueError(f"its type is {settings.get('model_type')}")
        # Else transformers makes a tokenizer that knows no word, and says nothing.
        if not any((folder / name).exists() for name in ("tokenizer.json", "spiece.model")):
            raise ValueError("it has no tokenizer")
        if settings.get("feed_forward_proj") == "gated-gelu":
            # The same function as the default, in one kernel instead of eight.
            config["dense_act_fn"] = "gelu_pytorch_tanh"
        model, report = getattr(transformers, kinds()[kind].network).from_pretrained(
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


def load_model(model: ModelFolder, *, merge: bool, **config: Any) -> Any:
    """The model in fp32, with its adapter merged in or left trainable."""
    network = load_t5(base_folder(model), model.manifest.kind, **config)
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
    """The merged model, with its manifest's biases in the output layer if it has one."""
    network = load_model(model, merge=True)
    if model.manifest.biases and (layer := network.get_output_embeddings()):
        tokenizer, bias = load_tokenizer(base_folder(model)), torch.zeros(layer.out_features)
        for word, value in model.manifest.biases.items():
            bias[word_token(tokenizer, word)] = value
        layer.bias = torch.nn.Parameter(bias)
    return network.eval().requires_grad_(False)


def padded(rows: Sequence[list[int]], network: Any) -> torch.Tensor:
    """Rows of token ids, filled up with the id that transformers' losses pass over."""
    return pad_sequence([torch.tensor(row, device=network.device) for row in rows], True, -100)


def model_inputs(rows: Sequence[list[int]], network: Any) -> dict[str, torch.Tensor]:
    ids = padded(rows, network)
    return {"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()}


def torch_device(name: str) -> torch.device:
    def start(device: str) -> torch.device:
        return (torch.ones(1, device=device) + 1).device

    return on_device(name, torch.cuda.is_available, start)
