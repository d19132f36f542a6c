"""A Piper model, run so that its vocoder uses every core to the full. The sound is the same but for rounding.

The vocoder is the model's end, from its first upsampling on, and takes two thirds of its time. It is all convolutions,
so pieces of a sentence can go through it side by side, each with a margin of its neighbours.
"""

import math
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
import onnx
from onnx import helper

from bml_support.inference import session_options
from bml_support.privacy import import_onnxruntime

_MOST_THREADS = 8
_LEAST_FRAMES, _MOST_FRAMES = 48, 256
"""Of a piece. A shorter one is mostly margin, and a longer one outgrows the processor's cache."""


class SplitSession:
    """Stands where Piper expects an `InferenceSession`. It takes `model` apart."""

    def __init__(self, model: onnx.ModelProto) -> None:
        graph = model.graph
        first = next((node for node in graph.node if node.op_type == "ConvTranspose"), None)
        if first is None:
            raise ValueError("the model has no vocoder")
        self._latent = first.input[0]
        latent = helper.make_tensor_value_info(self._latent, onnx.TensorProto.FLOAT, None)
        sound = helper.make_tensor_value_info(graph.output[0].name, onnx.TensorProto.FLOAT, None)
        vocoder = _part(model, [_in_two_dimensions(self._latent)], [sound])
        self._margin = _reach(vocoder.graph)
        _add_dimension(vocoder.graph)
        self._vocoder = _session(vocoder, threads=1)
        self._front = _session(_part(model, graph.input, [latent, *graph.output[1:]]), threads=0)
        self._threads = min(os.cpu_count() or 1, _MOST_THREADS)

    def run(self, names: None, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        """The sound, and the model's other outputs."""
        latent, *others = self._front.run(names, inputs)
        frames = latent.shape[-1]
        count = self._threads * math.ceil(frames / (self._threads * _MOST_FRAMES))
        count = max(min(count, frames // _LEAST_FRAMES), 1)

        def vocode(span: tuple[int, int]) -> np.ndarray:
            start, end = span
            first = max(start - self._margin, 0)
            piece = latent[:, :, None, first : end + self._margin]
            sound = self._vocoder.run(None, {self._latent: piece})[0].reshape(piece.shape[-1], -1)
            return sound[start - first : end - first].ravel()

        with ThreadPoolExecutor(self._threads) as threads:
            pieces = threads.map(vocode, pairwise(frames * index // count for index in range(count + 1)))
            return [np.concatenate(list(pieces)), *others]


def _session(model: onnx.ModelProto, threads: int) -> Any:
    """0 threads is one for each core."""
    onnxruntime = import_onnxruntime()
    available = onnxruntime.get_available_providers()
    providers = [name for name in ("CUDAExecutionProvider", "CPUExecutionProvider") if name in available]
    return onnxruntime.InferenceSession(model.SerializeToString(), session_options(threads), providers)


def _part(
    model: onnx.ModelProto, inputs: Iterable[onnx.ValueInfoProto], outputs: list[onnx.ValueInfoProto]
) -> onnx.ModelProto:
    """A copy of all that leads from those inputs to those outputs."""
    given, needed, nodes = {value.name for value in inputs}, {value.name for value in outputs}, []
    for node in reversed(model.graph.node):
        if any(name in needed and name not in given for name in node.output):
            nodes.append(node)
            needed.update(node.input)
    weights = [tensor for tensor in model.graph.initializer if tensor.name in needed]
    graph = helper.make_graph(nodes[::-1], "part", list(inputs), outputs, weights)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)


def _reach(graph: onnx.GraphProto) -> int:
    """How many frames of input to either side have a part in a frame of output."""
    reach, step = {graph.input[0].name: 0.0}, 1.0
    for node in graph.node:
        settings = {attribute.name: attribute.ints for attribute in node.attribute}
        own = 0.0
        if node.op_type == "ConvTranspose":
            step /= settings["strides"][0]
            own = step * settings["kernel_shape"][0] / 2
        elif node.op_type == "Conv":
            own = step * max(settings["pads"])
        reach[node.output[0]] = own + max((reach.get(name, 0.0) for name in node.input), default=0.0)
    return math.ceil(reach[graph.output[0].name])


def _in_two_dimensions(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, "channels", 1, "frames"])


def _add_dimension(graph: onnx.GraphProto) -> None:
    """Treat sound as a picture of one row, since ONNX Runtime has its quickest convolutions only for pictures."""
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type in ("Conv", "ConvTranspose"):
            weights[node.input[1]].dims.insert(2, 1)
            for attribute in node.attribute:
                if values := list(attribute.ints):
                    attribute.ints[:] = [0, values[0], 0, values[1]] if attribute.name == "pads" else [1, *values]
