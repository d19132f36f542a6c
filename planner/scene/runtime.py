"""How SmolVLM and Grounding DINO are run: on which device, and at which precision. This imports torch."""

from functools import cache, partial
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bml_support.errors import require
from bml_support.models import load_model

torch = require("torch", "planner")
transformers = require("transformers", "planner")

LOCK = RLock()
"""Held while one of these models loads or runs: transformers and its tokenizers serve one thread at a time."""


@cache
def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@cache
def precision() -> Any:
    """bf16 halves the time on processors that have instructions for it, and is far slower on the others."""
    native = device() == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def load(job: str, kind: Any, **options: Any) -> Any:
    model = load_model(job, partial(kind.from_pretrained, **{"dtype": precision(), **options}))
    return model.to(device()).eval().requires_grad_(False)


def as_array(tensor: Any) -> NDArray[np.float32]:
    return tensor.float().cpu().numpy()
