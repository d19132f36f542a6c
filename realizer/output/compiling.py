"""numba's compiler, with its cache in ours, where damage or a full disk costs only time."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache

from bml_support.files import cache_dir


class _ForgivingCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def compiled(function: Callable[..., Any]) -> Any:
    dispatcher: Any = numba.njit(nogil=True, fastmath=True, error_model="numpy")(function)
    config: Any = numba.config
    users_folder, config.CACHE_DIR = config.CACHE_DIR, str(cache_dir("numba"))
    with suppress(RuntimeError):  # No folder can be written.
        dispatcher._cache = _ForgivingCache(function)
    config.CACHE_DIR = users_folder
    return dispatcher
