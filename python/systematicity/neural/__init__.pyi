from ._device import (
    GPU_FAILED as GPU_FAILED,
    choose_device as choose_device,
    on_device as on_device,
)
from ._folds import (
    FOLDS as FOLDS,
    deal as deal,
    rotating_splits as rotating_splits,
)
from ._job import Corpus as Corpus, Job as Job, Projection as Projection, Split as Split
from ._model import Model as Model, onset_bits as onset_bits
from ._recipe import PAPER as PAPER, Recipe as Recipe, default_recipe as default_recipe
from ._train import free_gpu_memory as free_gpu_memory, train as train
from ._tuning import tune as tune
