"""LoRA training with the frozen weights multiplied in 8-bit integers.

Activations and gradients are rounded row by row, as CTranslate2 rounds them when the model is used;
the adapter itself is kept in fp32.
"""

from collections.abc import Callable
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor

AVAILABLE = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
#: On most processors two products are summed in 16 bits, which a weight of 8 would overflow.
_LARGEST_WEIGHT = 63
#: Added before a cast that cuts the fraction off, this rounds to whole numbers around 128.
_MIDDLE = torch.tensor(128.5)

_Map = Callable[[Tensor], Tensor]


def _steps(x: Tensor, largest: int) -> Tensor:
    """For each row, the size of one step when it is rounded to whole numbers up to `largest`."""
    reach = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True))
    return reach.float().clamp_(min=1e-30) / largest


class _Matrix:
    """Computes `x @ weight.T`."""

    def __init__(self, weight: Tensor) -> None:
        steps = _steps(weight, _LARGEST_WEIGHT)
        rounded = (weight / steps).round_().to(torch.int8).contiguous()
        zeros = torch.zeros(len(weight), dtype=torch.long)
        self._weight = torch.ops.onednn.qlinear_prepack(rounded, None), steps.flatten(), zeros

    def __call__(self, x: Tensor) -> Tensor:
        steps = _steps(x, 127)
        rounded = torch.addcmul(_MIDDLE, x, 1 / steps).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 128, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(steps)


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


def _forward(layer: Any) -> _Map:
    ahead, back = _Matrix(layer.weight.data), _Matrix(layer.weight.data.t())

    def forward(x: Tensor) -> Tensor:
        down = layer.lora_A["default"].weight
        up = layer.lora_B["default"].weight * layer.scaling["default"]
        product: Tensor = _Product.apply(x.flatten(0, -2), down, up, ahead, back)
        return product.view(*x.shape[:-1], -1)

    return forward


def use_int8(model: Any) -> None:
    """The stored weights don't change."""
    for layer in model.modules():
        if isinstance(layer, LoraLinear):
            layer.forward = _forward(layer)
