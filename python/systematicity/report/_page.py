"""Fills the HTML templates."""

from __future__ import annotations

import base64
import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from .. import __version__
from .._text import visible


def page(
    kind: str, result: object, parts: Mapping[str, object], figures: Mapping[str, bytes]
) -> str:
    """`parts` has what each section shows, by its name."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("systematicity.report"),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "fixed": _fixed,
        "chance": _chance,
        "p": _p,
        "whole": "{:,}".format,
        "percent": lambda share: f"{_fixed(100 * share, 2)}%",
    }
    images = {name: base64.b64encode(image).decode() for name, image in figures.items()}
    environment.globals |= {
        "images": images,
        "version": __version__,
        "numbers": defaultdict(lambda: count(1).__next__),
    }
    sections = [
        (environment.get_template(f"sections/{name}.html").module, part)
        for name, part in parts.items()
    ]
    return environment.get_template(f"{kind}.html").render(result=result, sections=sections)


def _shown(value: object) -> object:
    """Markup is a subclass of str, and comes from our own macros."""
    return visible(value) if type(value) is str else value


def _fixed(value: float, places: int = 3) -> str:
    return f"{value:z.{places}f}".replace("-", "−") if math.isfinite(value) else "–"


def _chance(value: float, is_bound: bool = False) -> str:
    """Two significant figures, without an exponent."""
    if not value > 0:
        return "–"
    text = _fixed(value, max(2, 1 - math.floor(math.log10(value * 1.001))))
    return f"≤ {text.rstrip('0').rstrip('.')}" if is_bound else text


def _p(value: float, permutations: int, tails: int = 1) -> str:
    """No p can be under the one that the observed arrangement gives by itself."""
    is_floor = value <= 1.001 * tails / (permutations + 1)
    return f"p {_chance(value, True)}" if is_floor else f"p = {_chance(value)}"
