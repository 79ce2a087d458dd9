"""LoRA training with the frozen weights multiplied in 8-bit integers.

Activations and gradients are rounded row by row, as CTranslate2 rounds them when the model is used;
the adapter itself is kept in fp32.
"""

from collections.abc import Callable
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor

#: Without these instructions, torch's integer product is a hundred times slower than fp32.
AVAILABLE = torch.cpu._is_vnni_supported()
#: What lies between the integer products. bf16 is slow on a CPU that has to emulate it.
FLOAT = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

_Map = Callable[[Tensor], Tensor]


def _round_rows(x: Tensor) -> tuple[Tensor, Tensor]:
    largest = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True))
    scale = largest.clamp_(min=1e-30) / 127
    return (x / scale).round_().clamp_(-127, 127).to(torch.int8), scale


class _Matrix:
    """Computes `x @ weight.T`."""

    def __init__(self, weight: Tensor) -> None:
        rounded, scale = _round_rows(weight)
        self._weight = rounded.t().contiguous()
        self._scale = scale.flatten().to(FLOAT)

    def __call__(self, x: Tensor) -> Tensor:
        rounded, scale = _round_rows(x)
        return torch._int_mm(rounded, self._weight).to(FLOAT).mul_(scale).mul_(self._scale)


class _Product(torch.autograd.Function):
    """`x @ (W + up @ down).T`, for a frozen W given as the products with it and its transpose."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, down: Tensor, up: Tensor, ahead: _Map, back: _Map) -> Tensor:
        low = x @ down.t()
        ctx.back = back
        ctx.save_for_backward(x, low, down, up)
        return ahead(x).addmm_(low, up.t())

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        x, low, down, up = ctx.saved_tensors
        grad = grads[0].contiguous()
        grad_low = grad @ up
        grad_x = ctx.back(grad).addmm_(grad_low, down) if ctx.needs_input_grad[0] else None
        return grad_x, grad_low.t() @ x, grad.t() @ low, None, None


def _times(weight: Tensor) -> _Map:
    return _Matrix(weight) if AVAILABLE else lambda x: x @ weight.t()


def _forward(layer: Any) -> _Map:
    weight = layer.weight.data
    ahead, back = _times(weight), _times(weight.t())

    def forward(x: Tensor) -> Tensor:
        down = layer.lora_A["default"].weight.to(FLOAT)
        up = (layer.lora_B["default"].weight * layer.scaling["default"]).to(FLOAT)
        product: Tensor = _Product.apply(x, down, up, ahead, back)
        return product

    return forward


def use_int8(model: Any) -> None:
    """Ready `model` for `packed.run_stack` in FLOAT. The stored weights don't change."""
    for layer in model.modules():
        if isinstance(layer, LoraLinear):
            layer.forward = _forward(layer)
    if hasattr(model, "lm_head"):
        head = model.lm_head.weight.data.to(FLOAT)
        model.lm_head.forward = lambda x: x @ head.t()
