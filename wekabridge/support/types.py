"""The kinds of array that every layer passes."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
#: Rows by columns, dense or sparse. `data/matrix.py` has the operations that take both.
Matrix: TypeAlias = "Floats | csr_array"


def plain(array: NDArray[Any], dtype: type = np.float64) -> NDArray[Any]:
    """Contiguous and writable, since numba compiles a loop anew for any other kind of array."""
    return np.require(array, dtype, ["C", "W"])
