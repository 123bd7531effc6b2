"""The settings of a language model and its training."""

import math
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults are those of Pimentel et al.'s code."""

    embedding: int = 256
    hidden: int = 256
    layers: int = 1
    dropout: float = 0.2
    #: Principal components of the meanings.
    components: int = 10
    learning_rate: float = 0.001
    #: The same for the embedding and the output layer, and for the weights that read meaning and
    #: class, as multiples of it.
    outer_rate: float = 1.0
    context_rate: float = 1.0
    #: Adam's.
    betas: tuple[float, float] = (0.9, 0.999)
    #: The standard deviation that the embedding starts with.
    embedding_spread: float = 1.0
    batch: int = 64
    #: Training ends after this many epochs without a better validation loss, or after `epochs`.
    patience: int = 50
    epochs: int = 1000
    #: The best weights then train this much longer, on the validation words too.
    final_epochs: int = 0
    weight_decay: float = 0.0
    #: The decay of the recurrent weights, through which a model memorises whole words.
    recurrent_decay: float = 0.0
    #: The memory, in epochs, of the running average of the weights that is evaluated.
    averaging: float = 0.0
    #: Whether meaning and class start with no effect and feed every step. Otherwise they set only
    #: the first state, of which each fills half, and dropout applies to them.
    steering: bool = False
    #: The decay of the weights that read the meaning.
    meaning_decay: float = 0.0


PAPER = Recipe()


class _Size(NamedTuple):
    most_words: float
    hidden: int
    components: int
    batch: int
    epochs: int
    final_epochs: int
    learning_rate: float
    averaging: float
    dropout: float
    decay: float


#: More words bear a larger model, fewer epochs and less decay. Languages of like size share a row,
#: and so a stack.
_SIZES = [
    _Size(400, 64, 48, 32, 8, 3, 0.035, 1.5, 0.22, 1.9),
    _Size(780, 64, 48, 32, 5, 3, 0.035, 1.5, 0.22, 1.4),
    _Size(1560, 64, 48, 64, 5, 3, 0.035, 1.5, 0.22, 1.0),
    _Size(3100, 64, 128, 128, 5, 3, 0.035, 1.5, 0.15, 0.73),
    _Size(6200, 96, 200, 128, 6, 3, 0.035, 1.5, 0.15, 0.54),
    _Size(12_400, 96, 200, 128, 5, 3, 0.025, 1.0, 0.1, 0.29),
    _Size(25_000, 128, 200, 256, 4, 2, 0.018, 1.0, 0.05, 0.15),
    _Size(math.inf, 128, 200, 256, 3, 2, 0.018, 0.5, 0.05, 0.08),
]


def default_recipe(words: int) -> Recipe:
    """Developed on English, Finnish, Georgian, German, Hungarian, Turkish and navec's Russian.

    Large steps with little momentum, which the average then smooths, need few epochs.
    """
    size = next(size for size in _SIZES if words <= size.most_words)
    return Recipe(
        embedding=32,
        hidden=size.hidden,
        dropout=size.dropout,
        components=size.components,
        learning_rate=size.learning_rate,
        outer_rate=2,
        context_rate=0.8,
        betas=(0.6, 0.99),
        embedding_spread=0.3,
        batch=size.batch,
        patience=3,
        epochs=size.epochs,
        final_epochs=size.final_epochs,
        weight_decay=0.2 * size.decay,
        recurrent_decay=0.9 * size.decay,
        averaging=size.averaging,
        steering=True,
        meaning_decay=2.6 * size.decay,
    )
