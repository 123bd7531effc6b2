"""Evaluates a `where` condition, refusing comparisons that could only be mistakes."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from .._errors import InputError, sample
from .._types import Column, Mask
from ..phonology import composed
from ..tables import POS, column_name, why_not_numeric

_TOKENS = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|`(.+?)`|&&?|\|\|?|~""")
_AS_WORDS = {"&": " and ", "|": " or ", "~": " not "}
_OPERATIONS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_COMPARISONS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def rows_where(
    condition: str, column: Callable[[str], Column], count: int
) -> tuple[Mask, list[str]]:
    """Which of `count` words meet the condition, and any notes. `column` gives values by name."""
    evaluator = _Evaluator(column)
    try:
        tree = ast.parse(_TOKENS.sub(evaluator.rewritten, condition).strip(), mode="eval")
        with np.errstate(all="ignore"):
            keep = evaluator.truth(tree.body)
        if keep.shape != (count,):
            raise ValueError("it is not true or false of each word")
    except InputError:
        raise
    except (SyntaxError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(
            f"Cannot filter by {condition!r}: {getattr(error, 'msg', error)}. "
            "An example: frequency > 4 and pos == 'NOUN'"
        ) from None
    return keep, evaluator.notes


@dataclass(frozen=True)
class _Value:
    """Numbers or text: one, or a column's."""

    array: Column
    column: str | None = None

    @property
    def is_text(self) -> bool:
        return bool(self.array.dtype == object)

    def numbers(self) -> Column:
        if not self.is_text:
            return self.array.astype(float)
        if self.column is None:
            raise ValueError(f"{self.array.item()!r} is text, where a number is needed")
        reason = why_not_numeric(self.array.tolist())
        raise ValueError(f"{self.column} is not numeric, since {reason}")


@dataclass
class _Evaluator:
    column: Callable[[str], Column]
    #: The names that stood in backticks, by the legal names that took their place.
    quoted: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def rewritten(self, token: re.Match[str]) -> str:
        if token[1]:
            return token[1]
        if token[2]:
            self.quoted[name := f"_quoted{len(self.quoted)}_"] = token[2]
            return f" {name} "
        return _AS_WORDS[token[0][0]]

    def truth(self, node: ast.expr) -> Mask:
        if isinstance(node, ast.BoolOp):
            combine = np.logical_and if isinstance(node.op, ast.And) else np.logical_or
            return reduce(combine, map(self.truth, node.values))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return ~self.truth(node.operand)
        if isinstance(node, ast.Compare):
            sides = zip(pairwise([node.left, *node.comparators]), node.ops, strict=True)
            return reduce(np.logical_and, (self._compared(a, op, b) for (a, b), op in sides))
        value = self._value(node)
        if value.column is None:
            raise ValueError("it is not true or false of each word")
        return value.numbers() > 0

    def _value(self, node: ast.expr) -> _Value:
        if isinstance(node, ast.Name):
            name = self.quoted.get(node.id, node.id)
            values = self.column(name)
            if values.dtype == object:
                values = np.array(["" if cell != cell else str(cell) for cell in values], object)
            return _Value(values, name)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return _Value(np.array(composed(node.value), object))
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            return _Value(np.array(float(node.value)))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
            raise ValueError("write ** for a power, and not ^")
        if isinstance(node, ast.BinOp | ast.UnaryOp) and type(node.op) in _OPERATIONS:
            sides = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
            operands = (self._value(side).numbers() for side in sides)
            return _Value(np.asarray(_OPERATIONS[type(node.op)](*operands)))
        if isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp):
            return _Value(self.truth(node))
        raise ValueError("only columns, values, comparisons and arithmetic are allowed")

    def _compared(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> Mask:
        first, is_negated = self._value(left), isinstance(op, ast.NotIn | ast.NotEq)
        if isinstance(op, ast.In | ast.NotIn | ast.Eq | ast.NotEq):
            if isinstance(right, ast.List | ast.Tuple | ast.Set):
                found = (np.equal(*self._alike(first, self._value(one))) for one in right.elts)
                return reduce(np.logical_or, found, np.zeros(first.array.shape, bool)) ^ is_negated
            second = self._value(right)
            if isinstance(op, ast.Eq | ast.NotEq) or second.column is None:
                return np.asarray(np.equal(*self._alike(first, second)) ^ is_negated)
            if not second.is_text:
                raise ValueError(f"{second.column} holds numbers, so nothing can be in it")
            part, whole = self._alike(first, second, is_whole=False)
            return np.asarray(np.vectorize(operator.contains, [bool])(whole, part) ^ is_negated)
        if type(op) not in _COMPARISONS:
            raise ValueError("write == or != in place of is")
        return np.asarray(_COMPARISONS[type(op)](*self._alike(first, self._value(right))), bool)

    def _alike(self, a: _Value, b: _Value, is_whole: bool = True) -> tuple[Column, Column]:
        """Text never equals a number, so such a comparison would keep every word, or none."""
        if a.is_text != b.is_text:
            text, other = (a, b) if a.is_text else (b, a)
            if text.column is None and other.column:
                raise ValueError(
                    f"{other.column} holds numbers, with true as 1 and false as 0, so drop the "
                    "quotes"
                )
            text.numbers()
        if not a.is_text:
            return a.array, b.array
        # The reader puts parts of speech in capitals, which a user need not know.
        if any(column_name(side.column or "") in POS for side in (a, b)):
            upper = np.vectorize(lambda tag: tag.upper().rstrip("."), [object])
            return upper(a.array), upper(b.array)
        if is_whole and a.column and not b.column:
            self._note_other_case(a, b.array.item())
        return a.array, b.array

    def _note_other_case(self, values: _Value, wanted: str) -> None:
        alike = {cell for cell in values.array if cell.casefold() == wanted.casefold()}
        if alike and wanted not in alike:
            self.notes.append(
                f"No {values.column} is {wanted!r}, though some are {sample(sorted(alike))}."
            )
