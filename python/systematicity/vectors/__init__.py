"""Trains and evaluates meaning vectors."""

from ._evaluate import EvaluationResult, evaluate_vectors
from ._train import train_vectors

__all__ = ["EvaluationResult", "evaluate_vectors", "train_vectors"]
