"""What users may pass for rows and for labels."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from narwhals.typing import IntoDataFrame
    from numpy.typing import ArrayLike
    from scipy.sparse import sparray, spmatrix

Records: TypeAlias = Sequence[Mapping[str, object]]
MatrixLike: TypeAlias = "ArrayLike | sparray | spmatrix | IntoDataFrame | Records"
