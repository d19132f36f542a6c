"""numba's compiler, with the settings that all of the renderer's loops share."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Any:
    settings: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **settings)(function)
    except RuntimeError:  # No folder for the cache can be written.
        return numba.njit(**settings)(function)
