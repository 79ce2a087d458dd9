"""A tagger's encoder in CTranslate2's format, whose own converters don't take T5's encoder alone.

It needs no torch, so the default model also runs where that has no build.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from safetensors import safe_open
from safetensors.numpy import load_file

from dreamcoder.coders.store.download import base_folder
from dreamcoder.coders.store.model_folder import ADAPTER, ModelFolder
from dreamcoder.coders.tagger.heads import Floats
from dreamcoder.errors import DreamcoderError


class _Weights:
    """The encoder's weights by name, with the adapter merged in, in fp32."""

    def __init__(self, model: ModelFolder, base: Path) -> None:
        self._file = safe_open(base / "model.safetensors", "numpy")
        self._adapter, self._scale = {}, 0.0
        if model.manifest.weights == "adapter":
            lora = json.loads((model.path / "adapter_config.json").read_bytes())
            self._adapter = load_file(model.path / ADAPTER)
            self._scale = lora["lora_alpha"] / lora["r"]

    def __getitem__(self, name: str) -> Floats:
        weight: Floats = self._file.get_tensor(f"{name}.weight").astype(np.float32)
        if (down := self._adapter.get(f"base_model.model.{name}.lora_A.weight")) is not None:
            up = self._adapter[f"base_model.model.{name}.lora_B.weight"]
            weight += self._scale * up.astype(np.float32) @ down.astype(np.float32)
        return weight


def convert(model: ModelFolder, output: Path) -> None:
    base = base_folder(model)
    config = json.loads((base / "config.json").read_bytes())
    try:
        spec = specs.TransformerEncoderModelSpec(_encoder(config, _Weights(model, base)))
    except (KeyError, ValueError) as error:
        raise DreamcoderError(
            f"The weights in {model.path} don't fit {model.manifest.base}. "
            "Copy the whole folder again, or train it again."
        ) from error
    # It is given ids, so its vocabulary only needs the right size.
    spec.register_vocabulary(map(str, range(spec.get_vocabulary_size())))
    spec.config.layer_norm_epsilon = config.get("layer_norm_epsilon", 1e-6)
    spec.validate()
    spec.optimize(model.precision)
    output.mkdir()
    spec.save(str(output))


def _encoder(config: dict[str, Any], weights: _Weights) -> Any:
    gated = config.get("feed_forward_proj") == "gated-gelu"
    encoder = specs.TransformerEncoderSpec(
        config["num_layers"],
        config["num_heads"],
        activation=specs.Activation.GELUTanh if gated else specs.Activation.RELU,
        relative_attention_bias=True,
        ffn_glu=gated,
        rms_norm=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["shared"]
    encoder.layer_norm.gamma = weights["encoder.final_layer_norm"]
    positions = weights["encoder.block.0.layer.0.SelfAttention.relative_attention_bias"]
    reach = np.int32(config.get("relative_attention_max_distance", 128))
    for index, layer in enumerate(encoder.layer):
        own, dense = (f"encoder.block.{index}.layer.{part}" for part in (0, 1))
        attention = layer.self_attention
        attention.queries_scale = 1.0
        attention.relative_attention_bias = positions
        attention.relative_attention_max_distance = reach
        attention.layer_norm.gamma = weights[f"{own}.layer_norm"]
        attention.linear[0].weight = np.vstack([weights[f"{own}.SelfAttention.{n}"] for n in "qkv"])
        attention.linear[1].weight = weights[f"{own}.SelfAttention.o"]
        layer.ffn.layer_norm.gamma = weights[f"{dense}.layer_norm"]
        layer.ffn.linear_0.weight = weights[f"{dense}.DenseReluDense.{'wi_0' if gated else 'wi'}"]
        if gated:
            layer.ffn.linear_0_noact.weight = weights[f"{dense}.DenseReluDense.wi_1"]
        layer.ffn.linear_1.weight = weights[f"{dense}.DenseReluDense.wo"]
    return encoder
