"""Lets `help()` show options and fields that are described once, in another class."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
_ATTRIBUTES = re.compile(r"\n+Attributes:\n((?:    .*\n?)+)")


def attribute_lines(cls: type) -> list[str]:
    """The lines under "Attributes:" in the class's own docstring."""
    found = _ATTRIBUTES.search(inspect.cleandoc(vars(cls).get("__doc__") or ""))
    return found[1].splitlines() if found else []


def inherit_attributes(cls: type) -> None:
    """Adds the attributes that the base classes describe to the class's docstring."""
    described: dict[str, str] = {}
    for owner in cls.__mro__:
        for entry in re.split(r"\n(?=    \w)", "\n".join(attribute_lines(owner))):
            described.setdefault(entry.partition(":")[0], entry)
    opening = _ATTRIBUTES.sub("", inspect.cleandoc(cls.__doc__ or ""))
    cls.__doc__ = "\n".join([opening, "", "Attributes:", *filter(None, described.values())])


def with_options(options: type) -> Callable[[Function], Function]:
    """Shows a dataclass's fields in place of `**options`, in the signature and under "Args:"."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *named, _ = signature.parameters.values()
        keywords = inspect.signature(options).parameters.values()
        function.__dict__["__signature__"] = signature.replace(parameters=[*named, *keywords])
        lines = textwrap.dedent("\n".join(attribute_lines(options))).replace("\n", "\n    ")
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("**options", lines)
        return function

    return decorate
