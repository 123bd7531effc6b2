"""Figures, drawn from plain arrays."""

from ._bars import bars
from ._distances import cost_matrix, mean_by_edit_distance
from ._estimates import chains, intervals
from ._information import densities, information_by_position, languages_by_family
from ._languages import heat_map, ratio_panels, world_maps
from ._tests import group_correlations, null_distribution, spread

__all__ = [
    "bars",
    "chains",
    "cost_matrix",
    "densities",
    "group_correlations",
    "heat_map",
    "information_by_position",
    "intervals",
    "languages_by_family",
    "mean_by_edit_distance",
    "null_distribution",
    "ratio_panels",
    "spread",
    "world_maps",
]
