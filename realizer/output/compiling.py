"""numba's compiler, with the renderer's settings. A damaged cache or a full disk costs only time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Any:
    settings: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    try:
        dispatcher: Any = numba.njit(cache=True, **settings)(function)
    except RuntimeError:  # No folder for the cache can be written.
        return numba.njit(**settings)(function)
    dispatcher.compile = partial(_compile_despite_cache, dispatcher, dispatcher.compile)
    return dispatcher


def _compile_despite_cache(dispatcher: Any, compile_for: Callable[[Any], Any], signature: Any) -> Any:
    with suppress(Exception):  # Unpickling damaged bytes can raise anything. A real error comes again below.
        return compile_for(signature)
    with suppress(OSError):
        for entry in Path(dispatcher.stats.cache_path).glob(f"*.{dispatcher.__name__}-*"):
            entry.unlink(missing_ok=True)
        return compile_for(signature)
    return compile_for(signature)  # Only saving failed, so the code is at hand.
