"""How models are run: with torch, or with ONNX Runtime."""

from functools import partial
from typing import Any

from bml_support.errors import require
from bml_support.models import load_model
from bml_support.privacy import import_onnxruntime

_ERRORS_ONLY = 3


def load_torch_model(job: str, class_name: str) -> Any:
    """A model of that class in transformers, in single precision, and on a GPU if there is one."""
    torch, transformers = require("torch", "planner"), require("transformers", "planner")
    model = load_model(job, partial(getattr(transformers, class_name).from_pretrained, dtype=torch.float32))
    return model.to("cuda" if torch.cuda.is_available() else "cpu").eval().requires_grad_(False)


def session_options(threads: int) -> Any:
    """For an ONNX Runtime session. 0 threads is one for each core."""
    options = import_onnxruntime().SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, _ERRORS_ONLY
    # Threads that spin while they wait starve other programs, and collapse when another program has a core.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options
