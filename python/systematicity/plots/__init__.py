"""Figures, drawn from plain arrays."""

from ._bars import bars
from ._distances import cost_matrix, mean_by_edit_distance, meaning_maps
from ._estimates import chains, effect_in_parts, interval_panels, intervals
from ._information import densities, information_by_position, languages_by_family
from ._languages import heat_map, ratio_panels, world_maps
from ._tests import group_correlations, null_distribution, spread

__all__ = [
    "bars",
    "chains",
    "cost_matrix",
    "densities",
    "effect_in_parts",
    "group_correlations",
    "heat_map",
    "information_by_position",
    "interval_panels",
    "intervals",
    "languages_by_family",
    "mean_by_edit_distance",
    "meaning_maps",
    "null_distribution",
    "ratio_panels",
    "spread",
    "world_maps",
]
