"""The settings of a language model and its training."""

import math
from dataclasses import dataclass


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
    batch: int = 64
    #: Training ends after this many epochs without a better validation loss, or after `epochs`.
    patience: int = 50
    epochs: int = 1000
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


def default_recipe(words: int) -> Recipe:
    """Developed on Finnish, Turkish and English. More words bear a larger model and less decay."""
    # Whole octaves, so that languages of like size share a recipe, and so a stack.
    octave = round(math.log2(words / 1100))
    decay = 2 ** (-0.45 * octave)
    return Recipe(
        embedding=32,
        hidden=64 if octave < 2 else 96 if octave < 4 else 128,
        dropout=0.3 if octave < 3 else 0.2,
        components=48 if octave < 1 else 128 if octave < 2 else 200,
        learning_rate=0.0125,
        batch=32 if octave < -1 else 64 if octave < 1 else 128 if octave < 4 else 256,
        patience=4,
        epochs=36 if octave < 1 else 50,
        weight_decay=0.17 * decay,
        recurrent_decay=2.2 * decay,
        averaging=3,
        steering=True,
        meaning_decay=2.7 * decay,
    )
