"""The two operations that most of the training time goes to.

On a CPU they run in NumPy, on the tensors' own memory. Its tanh can be ten times quicker than
PyTorch's tanh or sigmoid, and its small products twice as quick on AMD processors.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor


def tanh(values: Tensor, out: Tensor) -> Tensor:
    if not values.is_cpu:
        return torch.tanh(values, out=out)
    np.tanh(values.numpy(), out=out.numpy())
    return out


def product(left: Tensor, right: Tensor) -> Tensor:
    """A matrix product for each model, outside autograd."""
    # NumPy leaves BLAS when the inner size is 1.
    if not left.is_cpu or left.shape[2] == 1:
        return torch.bmm(left, right)
    return torch.from_numpy(np.matmul(left.numpy(), right.numpy()))


def linear(inputs: Tensor, weight: Tensor) -> Tensor:
    """`product`, with gradients."""
    outputs: Tensor = _Linear.apply(inputs, weight)
    return outputs


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        return product(inputs, weight)

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        inputs, weight = ctx.saved_tensors
        return (
            product(d_outputs, weight.mT.contiguous()) if ctx.needs_input_grad[0] else None,
            product(inputs.mT, d_outputs) if ctx.needs_input_grad[1] else None,
        )
