"""Calling a user's own function, so that whatever goes wrong names it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.errors import MethodError


def call_own(
    name: str, function: Callable[..., Any], values: Floats, shape: tuple[int, int], **extra: Any
) -> Floats:
    """Give the function a copy of the values, and expect a finite matrix of the given shape."""
    try:
        result = function(values.copy(), **extra)
        result = result.toarray() if hasattr(result, "toarray") else result
        matrix = np.array(result, dtype=np.float64, order="C")
    except Exception as error:
        raise MethodError(f"{name} failed: {type(error).__name__}: {error}") from error
    if matrix.shape != shape:
        raise MethodError(f"{name} returned shape {matrix.shape}; expected {shape}.")
    if not np.isfinite(matrix).all():
        raise MethodError(f"{name} returned missing or infinite values.")
    return matrix
