"""Permutation tests on plain arrays."""

from ._anosim import AnosimResult, anosim
from ._bootstrap import bootstrap_interval as bootstrap_interval
from ._discoveries import (
    check_level as check_level,
    findings as findings,
    permutations_for as permutations_for,
    sharpened as sharpened,
)
from ._engine import (
    FLOAT32_SCALE as FLOAT32_SCALE,
    ConstantDistancesError as ConstantDistancesError,
    Permuted as Permuted,
    check_method as check_method,
    group_excesses as group_excesses,
    jackknife_of as jackknife_of,
    permute as permute,
    permute_each as permute_each,
)
from ._labels import plain_label as plain_label
from ._mantel import MantelResult, correlation_test as correlation_test, mantel
from ._matrices import labelled_square as labelled_square
from ._pairs import condensed as condensed, edit_counts as edit_counts
from ._permanova import PermanovaResult, permanova
from ._permutation import (
    PermutationResult as PermutationResult,
    check_test as check_test,
    permutation_fields as permutation_fields,
    pvalue as pvalue,
    qvalues,
)
from ._read import read_item_labels as read_item_labels, read_matrix
from ._sample import LEAST_SAMPLED_PAIRS as LEAST_SAMPLED_PAIRS
from ._sequences import (
    FIRST_SYMBOL as FIRST_SYMBOL,
    related_sums as related_sums,
    sequences_and_stems as sequences_and_stems,
)
from ._shuffled import score_shuffles as score_shuffles
from ._sign_flip import SignFlipResult, doubled_upper_tail as doubled_upper_tail, sign_flip
from ._sources import (
    Attributes as Attributes,
    Forms as Forms,
    Matrix as Matrix,
    Meanings as Meanings,
    Overlap as Overlap,
    Shuffling as Shuffling,
    Source as Source,
    Strata as Strata,
    Subsets as Subsets,
    WeightedForms as WeightedForms,
)
from ._stack import MantelStackResult, stack_tests as stack_tests
from ._subsets import SubsetMeansResult, random_sums as random_sums, subset_means
from ._trades import Trades as Trades

# The names for users. The others serve the rest of the package.
__all__ = [
    "AnosimResult",
    "MantelResult",
    "MantelStackResult",
    "PermanovaResult",
    "SignFlipResult",
    "SubsetMeansResult",
    "anosim",
    "mantel",
    "permanova",
    "qvalues",
    "read_matrix",
    "sign_flip",
    "subset_means",
]
