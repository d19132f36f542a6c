"""Finding a model's converted graphs, and running them. Any number of threads may do so at once."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from PIL import Image

from bml_support.command import report
from bml_support.errors import InputError, require
from bml_support.inference import session_options
from bml_support.models import model_file, model_identity, model_name

FORMAT = 1
"""Raise it with any change to the graphs."""
IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
"""The mean colour and its deviation, as most vision models expect them."""
SAM_EDGE = 512
"""Half of what SAM was trained at: a fifth of the time, for masks that are nearly as good."""
TAGGER_LAYERS = (2, 6, 10)
"""Those of RoBERTa's layers whose outputs make up a word's vector."""

_TOKENIZER_FILES = {
    "owl": ("tokenizer_config.json", "vocab.json", "merges.txt"),
    "siglip": ("tokenizer.json",),
    "smolvlm": ("tokenizer.json",),
    "tagger": ("tokenizer.json",),
}
_PROGRESS_SECONDS = 10
_loading = RLock()


def run(job: str, graph: str, **inputs: NDArray[Any]) -> list[NDArray[np.float32]]:
    """The outputs of one of a model's graphs. `convert.py` defines them."""
    return load(job, graph).run(None, inputs)


def load(job: str, graph: str) -> Any:
    with _loading:
        return _session(job, graph)


@cache
def tokenizer(job: str) -> Any:
    return open_tokenizer(ensure_converted(job))


def open_tokenizer(folder: Path) -> Any:
    """It pads and cuts texts as the model's text graph expects."""
    return require("tokenizers", "planner").Tokenizer.from_file(str(folder / "tokenizer.json"))


def as_input(image: Image.Image, size: tuple[int, int], statistics: tuple[Any, Any]) -> NDArray[np.float32]:
    """A batch of one picture, stretched to a width and height, less a mean colour and over its deviation."""
    mean, deviation = np.array(statistics, np.float32) * 255
    pixels = (np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32) - mean) / deviation
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None])


def ensure_converted(job: str) -> Path:
    """The folder of the model's graphs, which lies beside Hugging Face's cache. If need be, they are made now."""
    if not _folder(job).is_dir():
        files = [model_file(job, name) for name in ("config.json", "model.safetensors", *_TOKENIZER_FILES.get(job, ()))]
        folder = _folder(job)  # Only now is the commit of a model's branch known.
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _convert(job, files[0].parent, folder)
    return _folder(job)


def _folder(job: str) -> Path:
    from huggingface_hub import constants

    digest = hashlib.sha256(ascii((FORMAT, model_identity(job))).encode()).hexdigest()[:16]
    return Path(constants.HF_ASSETS_CACHE, "imaggen-bml", f"{job}-{digest}")


def _convert(job: str, source: Path, folder: Path) -> None:
    """In a process of its own, so that torch's memory is given back."""
    report(f"preparing {model_name(job)} for this computer, which is done only once")
    partial = f".partial-{folder.name}-"
    for interrupted in folder.parent.glob(f"{partial}*"):
        shutil.rmtree(interrupted, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=partial, dir=folder.parent) as scratch:
        graphs = Path(scratch, "graphs")
        graphs.mkdir()
        with subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.convert", job, source, graphs],
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[3]), "HF_HUB_OFFLINE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        ) as child:
            errors = _errors_of(child, f"still preparing {model_name(job)}")
        if child.returncode:
            cause = errors.strip().rpartition("\n")[2] if child.returncode > 0 else "it may lack memory"
            raise InputError(f"the model {model_name(job)} could not be prepared: {cause}")
        graphs.rename(folder)


def _errors_of(child: "subprocess.Popen[str]", progress: str) -> str:
    """Wait for it to end, and say now and then that it has not."""
    seconds = 0
    while True:
        try:
            return child.communicate(timeout=_PROGRESS_SECONDS)[1]
        except subprocess.TimeoutExpired:
            seconds += _PROGRESS_SECONDS
            report(f"{progress} ({seconds} s)")


@cache
def _session(job: str, graph: str) -> Any:
    return open_graph(ensure_converted(job) / f"{graph}.onnx")


def open_graph(path: Path) -> Any:
    onnxruntime = require("onnxruntime", "planner")
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options = session_options(int(threads) if threads.isdecimal() else 0)
    options.enable_cpu_mem_arena = False  # Each graph would keep its largest working memory for good.
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no common base.
        raise InputError("this model is damaged; delete the folder to have it made again", path.parent) from error
