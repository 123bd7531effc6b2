"""One LSTM layer for a stack of models, on packed words.

Tensors are [model, place, feature]. Places run through step 0 of every word, then step 1 of the
words that have one, and so on. Words are longest first, so step `t` covers the first `counts[t]`.
The gates are ordered input, forget, output, candidate.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ._arithmetic import product, tanh

_sigmoid_backward = torch.ops.aten.sigmoid_backward.grad_input
_tanh_backward = torch.ops.aten.tanh_backward.grad_input


def lstm(
    inputs: Tensor,
    weight: Tensor,
    bias: Tensor,
    hidden: Tensor,
    cell: Tensor,
    counts: Sequence[int],
) -> tuple[Tensor, Tensor]:
    """The outputs, and the cells after the last step, which have no gradient.

    `weight` stacks the input weights on the recurrent ones. `bias` has a row for each word.
    """
    outputs, last_cell = _Recurrence.apply(inputs, weight, bias, hidden, cell, counts)
    return outputs, last_cell


class _Recurrence(torch.autograd.Function):
    """Its gradient is written out, since autograd would spend more on slices than on arithmetic."""

    @staticmethod
    def forward(
        ctx: Any,
        inputs: Tensor,
        weight: Tensor,
        bias: Tensor,
        hidden: Tensor,
        cell: Tensor,
        counts: Sequence[int],
    ) -> tuple[Tensor, Tensor]:
        size = hidden.shape[2]
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so one tanh serves all four gates.
        scales = inputs.new_full((4 * size,), 0.5)
        scales[3 * size :] = 1
        scaled, bias, shifts = weight * scales, bias * scales, 1 - scales
        outputs, steps = [], []
        for count, step_inputs in zip(counts, inputs.split(list(counts), 1), strict=True):
            joined, before = torch.cat([step_inputs, hidden[:, :count]], 2), cell[:, :count]
            gates = product(joined, scaled).add_(bias[:, :count])
            torch.addcmul(shifts, tanh(gates, gates), scales, out=gates)
            admit, keep, emit, candidate = gates.chunk(4, 2)
            cell = (keep * before).addcmul_(admit, candidate)
            squashed = tanh(cell, torch.empty_like(cell))
            hidden = emit * squashed
            outputs.append(hidden)
            steps.append((joined, before, gates, squashed))
        ctx.steps, ctx.weight, ctx.counts = steps, weight, list(counts)
        ctx.mark_non_differentiable(cell)
        ctx.set_materialize_grads(False)
        return torch.cat(outputs, 1), cell

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor, _: None) -> tuple[Tensor | None, ...]:
        models, size, words = len(d_outputs), d_outputs.shape[2], ctx.counts[0]
        transposed = ctx.weight.mT.contiguous()
        d_weight = torch.zeros_like(ctx.weight, memory_format=torch.contiguous_format)
        d_bias = d_outputs.new_zeros(models, words, 4 * size)
        d_hiddens, d_cells = d_outputs.new_zeros(2, models, words, size)
        d_inputs = []
        for d_output, step in zip(
            d_outputs.split(ctx.counts, 1)[::-1], ctx.steps[::-1], strict=True
        ):
            joined, before, gates, squashed = step
            count = d_output.shape[1]
            admit, keep, emit, candidate = gates.chunk(4, 2)
            d_gates = torch.empty_like(gates)
            d_admit, d_keep, d_emit, d_candidate = d_gates.chunk(4, 2)
            d_hidden, d_cell = d_hiddens[:, :count], d_cells[:, :count]
            d_hidden += d_output
            torch.mul(d_hidden, squashed, out=d_emit)
            d_cell.addcmul_(_tanh_backward(d_hidden, squashed, grad_input=d_admit), emit)
            torch.mul(d_cell, candidate, out=d_admit)
            torch.mul(d_cell, before, out=d_keep)
            _tanh_backward(d_cell * admit, candidate, grad_input=d_candidate)
            d_cell *= keep
            d_sigmoids = d_gates[..., : 3 * size]
            _sigmoid_backward(d_sigmoids, gates[..., : 3 * size], grad_input=d_sigmoids)
            d_bias[:, :count].add_(d_gates)
            d_weight += product(joined.mT, d_gates)
            d_joined = product(d_gates, transposed)
            d_inputs.append(d_joined[..., :-size])
            d_hidden.copy_(d_joined[..., -size:])
        return torch.cat(d_inputs[::-1], 1), d_weight, d_bias, d_hiddens, d_cells, None
