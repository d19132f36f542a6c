"""The name of every pretrained model. `IMAGGEN_BML_MODEL_<JOB>` overrides one with another hub name or a folder."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from bml_support.errors import InputError

T = TypeVar("T")

MODELS = {
    "grounding_dino": "IDEA-Research/grounding-dino-tiny",
    "detr": "facebook/detr-resnet-50",
    "owl": "google/owlvit-base-patch32",
    "siglip": "google/siglip-base-patch16-224",
    "sam": "facebook/sam2.1-hiera-tiny",
    "smolvlm": "HuggingFaceTB/SmolVLM-256M-Instruct",
    "voices": "rhasspy/piper-voices",
    "aligner": "facebook/wav2vec2-base-960h",
    "embeddings": "Xenova/all-MiniLM-L6-v2",
    "whisper": "openai/whisper-base",
    "f5": "SWivid/F5-TTS",
    "vocoder": "charactr/vocos-mel-24khz",
}


def model_name(job: str) -> str:
    return os.environ.get(f"IMAGGEN_BML_MODEL_{job.upper()}") or MODELS[job]


def load_model(job: str, load: Callable[..., T]) -> T:
    """Call `load(name, local_files_only=...)`, and go to the network only if the model is not on disk."""
    name = model_name(job)
    try:
        return load(name, local_files_only=True)
    except OSError:
        logging.getLogger("huggingface_hub.utils._http").setLevel(logging.ERROR)  # It reports each of its retries.
    try:
        return load(name, local_files_only=False)
    except OSError as error:
        raise InputError(
            f"the model {name} is not on this computer and could not be downloaded; connect to huggingface.co once, "
            f"or set IMAGGEN_BML_MODEL_{job.upper()} to a folder that holds it"
        ) from error


def load_tokenizer(job: str, kind: Any, vocabulary: tuple[str, ...] = ("tokenizer.json",)) -> Any:
    """A transformers tokenizer or processor.

    Its `vocabulary` files are asked for by name. With only the model's weights on disk, transformers would otherwise
    build an empty tokenizer without complaint.
    """

    def load(name: str, local_files_only: bool) -> Any:
        from huggingface_hub import hf_hub_download

        for filename in () if Path(name).is_dir() else ("tokenizer_config.json", *vocabulary):
            hf_hub_download(name, filename, local_files_only=local_files_only)
        return kind.from_pretrained(name, local_files_only=local_files_only)

    return load_model(job, load)
