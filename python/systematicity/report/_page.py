"""Fills the HTML templates."""

from __future__ import annotations

import base64
import math
from collections.abc import Mapping

from .. import _core


def page(template: str, result: object, figures: Mapping[str, bytes]) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("systematicity.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "fixed": _fixed,
        "chance": _chance,
        "whole": "{:,}".format,
        "percent": lambda share: f"{_fixed(100 * share, 2)}%",
    }
    images = {name: base64.b64encode(image).decode() for name, image in figures.items()}
    environment.globals |= {"images": images, "version": _core.__version__}
    return environment.get_template(template).render(result=result)


def _fixed(value: float, places: int = 3) -> str:
    return f"{value:z.{places}f}".replace("-", "−") if math.isfinite(value) else "–"


def _chance(value: float) -> str:
    """Two significant figures, without an exponent."""
    return _fixed(value, max(2, 1 - math.floor(math.log10(value)))) if value > 0 else "–"
