"""Array types used throughout."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


Values = NDArray[Any]
"""A column whose type depends on its attribute: numbers, label numbers, texts or times."""
Table = ArrayLike
"""A user's X: a table of pandas, Polars, Arrow or Dask, an array, or a list of rows."""
