"""Keeping other libraries from reporting to their makers, without changing the host program's settings for good."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from types import ModuleType

_ONNXRUNTIME_SWITCH = "ORT_DISABLE_TELEMETRY"
_hub_lock = RLock()


@contextmanager
def onnxruntime_telemetry_off() -> Iterator[None]:
    """Wrap an import that may be ONNX Runtime's first. It reads its switch once, while it is imported."""
    unset = _ONNXRUNTIME_SWITCH not in os.environ
    os.environ.setdefault(_ONNXRUNTIME_SWITCH, "1")
    try:
        yield
    finally:
        if unset:
            os.environ.pop(_ONNXRUNTIME_SWITCH, None)


def import_onnxruntime() -> ModuleType:
    """ONNX Runtime without telemetry. Call this before importing a package that imports it, such as Piper."""
    with onnxruntime_telemetry_off():
        import onnxruntime

    return onnxruntime


@contextmanager
def hub_telemetry_off() -> Iterator[None]:
    """Wrap any use of Hugging Face's hub library, which otherwise makes a request even for a file that is on disk."""
    from huggingface_hub import constants

    with _hub_lock:
        hosts_choice, constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_TELEMETRY, True
        try:
            yield
        finally:
            constants.HF_HUB_DISABLE_TELEMETRY = hosts_choice
