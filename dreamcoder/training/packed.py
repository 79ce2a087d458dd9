"""T5's loss over examples laid end to end, so that little work is spent on padding.

The layers are the network's own. Only attention has to know where an example ends.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

#: The token ids of an input and of its target.
Example = tuple[list[int], list[int]]
#: In bf16, torch compiles each product of a new shape, and every example brings several.
#: Rounding attention's lengths up to a multiple of this leaves few shapes.
_STRIDE = 32


def summed_loss(network: Any, examples: Sequence[Example], dtype: torch.dtype) -> Tensor:
    """The loss summed over all target tokens. Layers work in `dtype`, and their sum in fp32."""
    config = network.config
    sources = [source for source, _ in examples]
    shifted = [[config.decoder_start_token_id, *target[:-1]] for _, target in examples]
    encoded = run_stack(network.encoder, sources, dtype, stride=_STRIDE)
    memory = encoded, list(map(len, sources))
    decoded = run_stack(network.decoder, shifted, dtype, memory, _STRIDE)
    if config.scale_decoder_outputs:
        decoded = decoded * config.d_model**-0.5
    labels = torch.tensor([token for _, target in examples for token in target])
    return functional.cross_entropy(network.lm_head(decoded).float(), labels, reduction="sum")


def run_stack(
    stack: Any,
    rows: list[list[int]],
    dtype: torch.dtype,
    memory: tuple[Tensor, list[int]] | None = None,
    stride: int = 1,
) -> Tensor:
    """The states of all the rows' tokens. A decoder has the encoder's as its `memory`."""

    def normed(norm: Any, x: Tensor) -> Tensor:
        return functional.rms_norm(x, x.shape[1:], norm.weight, norm.variance_epsilon).to(dtype)

    sizes = list(map(len, rows))
    longest = max(sizes) + -max(sizes) % stride
    bias = stack.block[0].layer[0].SelfAttention.compute_bias(longest, longest)[0]
    if memory:
        bias = bias + torch.full_like(bias, -torch.inf).triu(1)
    biases = [
        (bias[:, : len(mask), : len(mask)] + mask).to(dtype).contiguous()
        for mask in _masks(sizes, stride, bias)
    ]
    tokens = torch.tensor([token for row in rows for token in row], device=bias.device)
    hidden: Tensor = stack.embed_tokens(tokens)
    drop = partial(dropout, rate=stack.dropout.p if stack.training else 0)
    hidden = drop(hidden)
    for block in stack.block:
        own, last = block.layer[0], block.layer[-1]
        x = normed(own.layer_norm, hidden)
        hidden = hidden + drop(_attend(own.SelfAttention, x, sizes, (x, sizes), biases, stride))
        if memory:
            cross = block.layer[1]
            x = normed(cross.layer_norm, hidden)
            masks = _masks(memory[1], stride, x)
            hidden = hidden + drop(_attend(cross.EncDecAttention, x, sizes, memory, masks, stride))
        dense, x = last.DenseReluDense, normed(last.layer_norm, hidden)
        gated = hasattr(dense, "wi_0")
        x = dense.act(dense.wi_0(x)) * dense.wi_1(x) if gated else dense.act(dense.wi(x))
        hidden = hidden + drop(dense.wo(drop(x)))
    result: Tensor = drop(normed(stack.final_layer_norm, hidden))
    return result


def dropout(x: Tensor, rate: float) -> Tensor:
    """Takes 16 random bits for each number. On a CPU, torch's own takes a sixth of a step."""
    if not rate:
        return x
    draws = torch.empty(x.numel() // 4 + 1, dtype=torch.int64, device=x.device)
    bits = draws.random_(-(2**63), None).view(torch.int16)[: x.numel()].view(x.shape)
    keep = bits.ge_(round(rate * 2**16) - 2**15)
    return x * keep.to(x.dtype) / (1 - rate)


def _masks(sizes: list[int], stride: int, like: Tensor) -> list[Tensor]:
    """Added to an example's scores, its mask hides the places that rounding up has added."""
    return [functional.pad(like.new_zeros(n), (0, -n % stride), value=-torch.inf) for n in sizes]


def _attend(
    layer: Any,
    x: Tensor,
    sizes: list[int],
    memory: tuple[Tensor, list[int]],
    biases: list[Tensor],
    stride: int,
) -> Tensor:
    def heads(rows: Tensor, sizes: list[int]) -> list[Tensor]:
        parts = rows.unflatten(1, (layer.n_heads, -1)).split(sizes)
        return [
            functional.pad(part.transpose(0, 1), (0, 0, 0, -len(part) % stride)).contiguous()
            for part in parts
        ]

    keys, values = (heads(project(memory[0]), memory[1]) for project in (layer.k, layer.v))
    mixed = []
    for index, query in enumerate(heads(layer.q(x), sizes)):
        scores = query @ keys[index].mT
        shares = scores.add_(biases[index]).softmax(-1)
        shares = dropout(shares, layer.dropout if layer.training else 0)
        mixed.append((shares @ values[index]).transpose(0, 1)[: sizes[index]])
    result: Tensor = layer.o(torch.cat(mixed).flatten(1))
    return result
