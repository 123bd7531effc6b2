"""Which edits change meaning? Costs learned as in Gutiérrez, Levy and Bergen (2016)."""

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import squareform
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from ..._resources import Resources
from ..._types import Floats
from ...lexicon import Lexicon, centred, require_vectors
from ...phonology import EditCosts, encode, with_gap
from ...stats import WeightedForms, condensed, edit_counts

STEPS = 25
#: The standard deviation of the prior that holds rare edits near the average cost.
PRIOR_SPREAD = 0.5
#: Where form tells nothing, all costs sink together. The floor leaves a distance to test.
LOWEST_LEARNED, HIGHEST_LEARNED = 0.01, 10.0


def learn_costs(lexicon: Lexicon, resources: Resources) -> EditCosts:
    """Costs under which a word's vector is best predicted from the others, each weighted by
    exp(−distance)."""

    problem, steps = Regression(lexicon, resources.threads), iter(range(1, STEPS + 1))
    start = np.ones(len(problem.symbols) * (len(problem.symbols) - 1) // 2)
    # Idle BLAS threads spin, and would take the cores from the alignments.
    with threadpool_limits(1, "blas"):
        fitted = minimize(
            problem.loss,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=[(LOWEST_LEARNED, HIGHEST_LEARNED)] * len(start),
            options={"maxiter": STEPS, "maxfun": 2 * STEPS},
            callback=lambda _: resources.tell(next(steps, STEPS) / STEPS),
        )
    return EditCosts(problem.symbols, squareform(fitted.x.round(3)))


class Regression:
    def __init__(self, lexicon: Lexicon, threads: int | None) -> None:
        self.encoded, self.resources = encode(lexicon.forms), Resources(threads)
        self.symbols = with_gap(self.encoded.alphabet)
        self.targets = centred(require_vectors(lexicon))
        variances = np.linalg.svdvals(self.targets) ** 2
        # Correlated dimensions are worth fewer independent observations.
        self.observations = len(lexicon) * float(variances.sum() ** 2 / (variances**2).sum())

    def loss(self, costs: Floats) -> tuple[float, Floats]:
        """The negative log posterior of the condensed costs, and its gradient."""

        targets = self.targets
        source = WeightedForms(
            self.encoded.symbols,
            self.encoded.offsets,
            squareform(costs).astype(np.float32).ravel(),
            None,
        )
        closeness = squareform(-condensed(source, self.resources))
        np.fill_diagonal(closeness, -np.inf)
        weights = softmax(closeness, axis=1)
        predicted = weights @ targets
        errors = predicted - targets
        squares = float((errors**2).sum())
        # Moving j away from i shifts i's prediction away from j's vector.
        slopes = weights * ((errors * predicted).sum(axis=1, keepdims=True) - errors @ targets.T)
        pair_slopes = squareform(slopes + slopes.T, checks=False) * (self.observations / squares)
        counts = edit_counts(source, pair_slopes, self.resources).reshape(len(self.symbols), -1)
        deviations = (costs - costs.mean()) / PRIOR_SPREAD
        value = (self.observations * np.log(squares) + deviations @ deviations) / 2
        return float(value), squareform(counts + counts.T, checks=False) + deviations / PRIOR_SPREAD
