"""The choice of a distance between forms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

from .._errors import InputError, check_choice, sample
from .._options import Distance
from ..stats import Source
from ._costs import EditCosts
from ._features import feature_costs
from ._forms import Encoded


@dataclass(frozen=True)
class Metric:
    name: str
    costs: EditCosts | None = None
    #: Segments that the costs do not cover.
    unknown: tuple[str, ...] = ()

    @classmethod
    def of(cls, distance: Distance | EditCosts, alphabet: Sequence[str]) -> Metric:
        if isinstance(distance, EditCosts):
            return cls._custom(distance, alphabet)
        check_choice("distance", distance, get_args(Distance))
        if distance == "learned":
            raise InputError(
                "Learning costs needs meanings. Pass mantel(..., distance='learned').costs instead."
            )
        return cls._features(alphabet) if distance == "features" else cls(distance)

    @classmethod
    def _custom(cls, costs: EditCosts, alphabet: Sequence[str]) -> Metric:
        unknown = costs.lacking(alphabet)
        if alphabet and len(unknown) == len(alphabet):
            raise InputError(
                f"The costs are for {sample(costs.symbols)}, but the forms have {sample(alphabet)}."
            )
        return cls("custom", costs, unknown)

    @classmethod
    def _features(cls, alphabet: Sequence[str]) -> Metric:
        costs = feature_costs(alphabet)
        if len(unknown := costs.lacking(alphabet)) > len(alphabet) / 2:
            raise InputError(
                f"Features need forms in IPA, and these segments are not: {sample(unknown, 12)}."
            )
        return cls("features", costs, unknown)

    def source(self, forms: Encoded) -> Source:
        return self.costs.source(forms) if self.costs else forms.source(self.name == "normalized")

    def notes(self) -> Iterable[str]:
        if self.unknown:
            listed = sample(self.unknown, 30)
            yield f"These segments have no {self.name} costs, so their edits cost 1: {listed}."
