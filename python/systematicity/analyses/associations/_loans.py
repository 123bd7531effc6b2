"""Which words a list marks as borrowed."""

import re

import numpy as np

from ..._errors import InputError, sample
from ..._types import Mask
from ...lexicon import Lexicon
from ...tables import column_name, is_missing

LOAN_COLUMNS = ("loan", "loans", "is_loan", "loanword", "loan_word", "borrowed", "borrowing")
#: The World Loanword Database grades words from "1. clearly borrowed" to "5. no evidence ...".
_BORROWED = re.compile(r"1(\.0)?|true|t|yes|y|x|\+|loan(word)?|borrow(ed|ing)|[12]\. \D+")
_NOT_BORROWED = re.compile(r"0(\.0)?|false|f|no|n|native|inherited|[03-5]\. \D+")


def loan_column(lexicon: Lexicon, loans: str | None) -> str | None:
    if loans != "auto":
        return loans
    return next((name for name in lexicon.columns if column_name(name) in LOAN_COLUMNS), None)


def are_loans(lexicon: Lexicon, loans: str | None) -> Mask:
    marked = np.zeros(len(lexicon), bool)
    if column := loan_column(lexicon, loans):
        values = lexicon.column(column).tolist()
        if loaned := {value for value in dict.fromkeys(values) if _is_loan(column, value)}:
            marked[:] = [value in loaned for value in values]
    if loans and lexicon.origin.notation == "asjp" and "%" in "".join(lexicon.words):
        marked |= [word.startswith("%") for word in lexicon.words]
    return marked


def _is_loan(column: str, value: object) -> bool:
    if is_missing(value):
        return False
    text = str(value).strip().casefold()
    if not (_BORROWED.fullmatch(text) or _NOT_BORROWED.fullmatch(text)):
        raise InputError(
            f"The column {column!r} holds {sample([value])}, which says neither yes nor no. Mark "
            "loans with 1 or yes, name another column with --loans, or keep them with --loans none."
        )
    return bool(_BORROWED.fullmatch(text))
