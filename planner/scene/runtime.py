"""How the vision models are run: on which device, at which precision, and without chatter. This imports torch."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bml_support.errors import require
from bml_support.models import load_model

torch = require("torch", "planner")
transformers = require("transformers", "planner")

IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
"""The mean colour and its deviation, as most vision models expect them."""
PICTURES_KEPT = 4
"""Each model remembers what it made of this many pictures."""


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


def as_input(image: Image.Image, size: tuple[int, int], statistics: tuple[Any, Any]) -> Any:
    """A batch of one picture, stretched to a width and height, less a mean colour and over its deviation."""
    mean, deviation = np.array(statistics, np.float32) * 255
    pixels = (np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32) - mean) / deviation
    return torch.from_numpy(pixels).permute(2, 0, 1)[None].to(device(), precision())


def as_array(tensor: Any) -> NDArray[np.float32]:
    return tensor.float().cpu().numpy()
