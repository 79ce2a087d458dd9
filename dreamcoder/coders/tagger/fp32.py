"""The same encoder in transformers, in fp32."""

from functools import partial
from typing import Any

import torch

from dreamcoder.coders.weights import load_model, model_inputs

load = partial(load_model, merge=True)


@torch.inference_mode()
def run(network: Any, rows: list[list[int]]) -> Any:
    return network(**model_inputs(rows, network)).last_hidden_state.cpu().numpy()
