"""LIBSVM's sparse text, and the Extreme Classification Repository's, which adds a line of sizes."""

import io
import re

from scipy import sparse

from ..._errors import InputError
from ..._table import Csr
from ...columns import shortened

SIZES = re.compile(r"\s*(\d+)[ \t]+(\d+)[ \t]+(\d+)[ \t]*(?:\n|$)")


def parse_libsvm(rows: list[tuple[int, str]]) -> tuple[Csr, list[set[int]]]:
    """The features and labels of numbered lines. A fault is traced to its line by halving."""
    try:
        return _parse([line for _, line in rows])
    except (ValueError, OverflowError) as fault:
        if len(rows) == 1:
            raise InputError(
                f"line {rows[0][0]}: '{shortened(rows[0][1])}' is not a row of LIBSVM's ({fault}). "
                "Write the labels, then features by rising index, as in 3,7 1:0.5 4:1."
            ) from None
        parse_libsvm(rows[: len(rows) // 2])
        parse_libsvm(rows[len(rows) // 2 :])
        raise


def _parse(lines: list[str]) -> tuple[Csr, list[set[int]]]:
    from sklearn.datasets import load_svmlight_file

    file = io.BytesIO("\n".join(lines).encode())
    X, labels = load_svmlight_file(file, multilabel=True, zero_based=True)
    if not all(number.is_integer() for numbers in labels for number in numbers):
        raise ValueError("a label is not a whole number")
    if any(len(set(numbers)) < len(numbers) for numbers in labels):
        raise ValueError("a label repeats, as in a vector of 0 and 1")
    X = sparse.csr_matrix((X.data, X.indices, X.indptr), X.shape)
    X.eliminate_zeros()
    return X, [set(map(int, numbers)) for numbers in labels]
