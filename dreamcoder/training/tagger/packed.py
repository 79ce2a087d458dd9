"""T5's encoder over reports laid end to end, so that no work is spent on padding.

The layers are the network's own. Only attention has to know where a report ends.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def encode(encoder: Any, rows: list[list[int]]) -> Any:
    """The states of each row's tokens."""
    sizes = list(map(len, rows))
    bias = encoder.block[0].layer[0].SelfAttention.compute_bias(max(sizes), max(sizes))[0]
    drop = partial(functional.dropout, p=encoder.dropout.p, training=encoder.training)

    def normed(norm: Any, x: Tensor) -> Tensor:
        return functional.rms_norm(x, x.shape[1:], norm.weight, norm.variance_epsilon)

    def attend(layer: Any, x: Tensor) -> Any:
        projected = (project(x) for project in (layer.q, layer.k, layer.v))
        heads = (p.unflatten(1, (layer.n_heads, -1)).transpose(0, 1) for p in projected)
        mixed = [
            drop((query @ key.mT + bias[:, :size, :size]).softmax(-1)) @ value
            for size, query, key, value in zip(
                sizes, *(part.split(sizes, 1) for part in heads), strict=True
            )
        ]
        return layer.o(torch.cat(mixed, 1).transpose(0, 1).flatten(1))

    tokens = torch.tensor([token for row in rows for token in row], device=bias.device)
    hidden: Tensor = drop(encoder.embed_tokens(tokens))
    for own, dense in (block.layer for block in encoder.block):
        hidden = hidden + drop(attend(own.SelfAttention, normed(own.layer_norm, hidden)))
        hidden = hidden + drop(dense.DenseReluDense(normed(dense.layer_norm, hidden)))
    return drop(normed(encoder.final_layer_norm, hidden)).split(sizes)
