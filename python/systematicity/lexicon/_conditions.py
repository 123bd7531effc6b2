"""Evaluates a `where` condition, refusing comparisons that could only be mistakes."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from .._errors import InputError
from .._types import Column, Mask
from ..phonology import composed
from ..tables import column_name, why_not_numeric

_ALLOWED = (
    *(ast.Expression, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Name, ast.Constant),
    *(ast.List, ast.Tuple, ast.Load, ast.boolop, ast.operator, ast.unaryop, ast.cmpop),
)


def rows_where(condition: str, column: Callable[[str], Column], count: int) -> Mask:
    """Which of `count` words meet the condition. `column` gives their values by name."""
    import pandas as pd

    # A trailing underscore, which column names ignore, makes `class` a legal name.
    text = re.sub("`(.+?)`", lambda quoted: f"{column_name(quoted[1])}_", condition.strip())
    try:
        tree = ast.parse(text, mode="eval")
        nodes = list(ast.walk(tree))
        if not all(isinstance(node, _ALLOWED) for node in nodes):
            raise ValueError("only columns, values, comparisons and arithmetic are allowed")
        columns = {node.id: column(node.id) for node in nodes if isinstance(node, ast.Name)}
        for comparison in (node for node in nodes if isinstance(node, ast.Compare)):
            for left, right in pairwise([comparison.left, *comparison.comparators]):
                _reconcile(left, right, columns)
                _reconcile(right, left, columns)
        explicit = ast.unparse(_with_explicit_flags(tree.body, columns))
        keep = np.asarray(pd.DataFrame(columns).eval(explicit, engine="python"))
        if keep.dtype != bool or keep.shape != (count,):
            raise ValueError("it is not true or false of each word")
    except InputError:
        raise
    except (
        SyntaxError,
        ValueError,
        TypeError,
        KeyError,
        ArithmeticError,
        NotImplementedError,
    ) as error:
        raise InputError(
            f"Cannot filter by {condition!r}: {getattr(error, 'msg', error)}. "
            "An example: frequency > 4 and pos == 'NOUN'"
        ) from None
    return keep


def _reconcile(side: ast.expr, other: ast.expr, columns: dict[str, Column]) -> None:
    """Text never equals a number, so such a comparison would keep every word, or none."""
    if not isinstance(side, ast.Name):
        return
    name, values = side.id, columns[side.id]
    for constant in (node for node in ast.walk(other) if isinstance(node, ast.Constant)):
        if not isinstance(constant.value, str):
            if values.dtype == object:
                raise ValueError(f"{name} is not numeric, since {why_not_numeric(values.tolist())}")
        elif values.dtype != object:
            raise ValueError(
                f"{name} holds numbers, with true as 1 and false as 0, so drop the quotes"
            )
        elif (text := composed(constant.value)) in values:
            constant.value = text
        else:
            constant.value = next((v for v in values if str(v).casefold() == text.casefold()), text)


def _with_explicit_flags(node: ast.expr, columns: dict[str, Column]) -> ast.expr:
    """`not proper` becomes `not proper > 0`."""
    if isinstance(node, ast.Name) and columns[node.id].dtype != object:
        return ast.Compare(node, [ast.Gt()], [ast.Constant(0)])
    if isinstance(node, ast.BoolOp):
        return ast.BoolOp(node.op, [_with_explicit_flags(value, columns) for value in node.values])
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return ast.UnaryOp(node.op, _with_explicit_flags(node.operand, columns))
    return node
