"""The kinds of array that every layer passes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def plain(array: NDArray[Any], dtype: type = np.float64) -> NDArray[Any]:
    """Contiguous and writable, since numba compiles a loop anew for any other kind of array."""
    return np.require(array, dtype, ["C", "W"])
