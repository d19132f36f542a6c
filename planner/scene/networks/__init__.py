"""The vision models as ONNX graphs with 8-bit weights. Each is converted once, and from then on runs without torch."""

from planner.scene.networks.memory import PICTURES_KEPT, remembered
from planner.scene.networks.sessions import IMAGENET, SAM_EDGE, as_input, ensure_converted, load, run, tokenizer
from planner.scene.networks.words import EVERYDAY, embed, everyday_embeddings

__all__ = [
    "EVERYDAY",
    "IMAGENET",
    "PICTURES_KEPT",
    "SAM_EDGE",
    "as_input",
    "embed",
    "ensure_converted",
    "everyday_embeddings",
    "load",
    "remembered",
    "run",
    "tokenizer",
]
