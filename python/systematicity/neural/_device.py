"""Chooses where the models are trained. PyTorch is imported only once it is known to be there."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from .._errors import InputError, require_extra

if TYPE_CHECKING:
    import torch

GPU_FAILED = "The GPU failed"
Outcome = TypeVar("Outcome")
#: PyTorch has no one exception for a device that is absent, full, or too old for it.
_FAILURES = (RuntimeError, AssertionError, ImportError, TypeError)


def choose_device(name: str) -> torch.device:
    """A device that the user names must be able to train a model."""
    require_extra("neural", "Training language models", "torch")
    import torch

    from ._train import rehearse

    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
        if device.type != "cpu":
            rehearse(device)
    except _FAILURES as error:
        raise InputError(
            f"PyTorch has no device {name!r} here that can train the models ({_cause(error)}). "
            "Use 'auto' or 'cpu'."
        ) from None
    return device


def on_device(name: str, work: Callable[[torch.device], Outcome]) -> tuple[Outcome, list[str]]:
    """The outcome of `work`, and a note if "auto" had to leave the GPU for the CPU."""
    device = choose_device(name)
    if device.type == "cpu":
        return work(device), []
    try:
        return work(device), []
    except _FAILURES as error:
        cause = _cause(error)
    if name != "auto":
        raise InputError(f"Training failed on {name} ({cause}). Use 'auto' or 'cpu'.")
    return work(choose_device("cpu")), [f"{GPU_FAILED} ({cause}), so the CPU was used."]


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0][:120].rstrip(".")
