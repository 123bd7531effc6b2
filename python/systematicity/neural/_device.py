"""Chooses where the models are trained. PyTorch is imported only once it is known to be there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._errors import InputError, require_extra

if TYPE_CHECKING:
    import torch


def choose_device(name: str) -> torch.device:
    require_extra("neural", "Training language models", "torch")
    import torch

    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).item()
    # PyTorch has no one exception for a device that is absent.
    except (RuntimeError, AssertionError, ImportError, TypeError):
        raise InputError(f"PyTorch has no device {name!r} here. Use 'auto' or 'cpu'.") from None
    return device
