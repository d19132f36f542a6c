"""RoBERTa's lower layers, which give each word a vector that depends on its sentence.

The hub has no ONNX export of this model, and importing transformers takes longer than planning does. So the layers are
declared as an ONNX graph over the published weights.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bml_support.errors import require
from bml_support.models import model_file, model_identity

LAYERS = (2, 6, 10)
"""Those whose outputs make up a word's vector. The layers above the last are never run."""
_WIDTH, _HEADS = 768, 12
_FIRST_POSITION = 2
_MOST_PIECES = 512

Span = tuple[int, int]
Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self) -> None:
        self._tokenizer = require("tokenizers", "planner").Tokenizer.from_file(
            str(model_file("tagger", "tokenizer.json"))
        )
        self._tokenizer.enable_truncation(_MOST_PIECES)
        with require("safetensors", "planner").safe_open(model_file("tagger", "model.safetensors"), "np") as weights:
            graph = _Graph(weights)
            self._pieces = graph.weight("embeddings.word_embeddings.weight")
            self._positions = graph.weight("embeddings.position_embeddings.weight")[_FIRST_POSITION:]
            self._positions += graph.weight("embeddings.token_type_embeddings.weight")[0]
            self._session = graph.session()

    def encode(self, text: str, words: Sequence[Span]) -> Vectors:
        """A row for each word: the mean over its pieces. A word past the model's reach has zeros."""
        encoding = self._tokenizer.encode(" " + text)  # RoBERTa spells a word differently without a space before it.
        embedded = self._pieces[encoding.ids] + self._positions[: len(encoding.ids)]
        states = np.hstack([layer[0] for layer in self._session.run(None, {"embedded": embedded[None]})])
        starts, ends = np.array(encoding.offsets).T - 1
        spans = np.array(words).reshape(-1, 2)
        within = (starts < spans[:, 1:]) & (spans[:, :1] < ends)
        return (within / np.maximum(within.sum(axis=1, keepdims=True), 1)).astype(np.float32) @ states


@cache
def load_encoder() -> Encoder:
    return Encoder()


def encoder_identity() -> str:
    """For cache keys."""
    return f"{model_identity('tagger')} {LAYERS}"


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: Any) -> None:
        self._onnx, self._weights = require("onnx", "planner"), weights
        self._nodes: list[Any] = []
        self._constants: dict[str, Vectors] = {}

    def weight(self, name: str) -> Vectors:
        return self._weights.get_tensor(f"roberta.{name}")

    def session(self) -> Any:
        states = [self._normalised("embedded", "embeddings")]
        for number in range(max(LAYERS)):
            states.append(self._layer(states[-1], f"encoder.layer.{number}"))
        runtime = require("onnxruntime", "planner")
        options = runtime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = 2
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        values = [runtime.OrtValue.ortvalue_from_numpy(array) for array in self._constants.values()]
        options.add_external_initializers(list(self._constants), values)
        model = self._model([states[layer] for layer in LAYERS])
        return runtime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])

    def _layer(self, state: str, name: str) -> str:
        projections = [self._linear(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *projections, domain="com.microsoft", num_heads=_HEADS)
        state = self._residual(state, attended, f"{name}.attention.output")
        hidden = self._node("Gelu", self._linear(state, f"{name}.intermediate.dense"))
        return self._residual(state, hidden, f"{name}.output")

    def _residual(self, state: str, update: str, name: str) -> str:
        return self._normalised(self._node("Add", state, self._linear(update, f"{name}.dense")), name)

    def _linear(self, state: str, name: str) -> str:
        product = self._node("MatMul", state, self._constant(f"{name}.weight"))
        return self._node("Add", product, self._constant(f"{name}.bias"))

    def _normalised(self, state: str, name: str) -> str:
        scale, shift = (self._constant(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", state, scale, shift)

    def _constant(self, name: str) -> str:
        self._constants[name] = np.ascontiguousarray(self.weight(name).T)
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _model(self, outputs: list[str]) -> Any:
        """The weights are only declared in it. The session is handed the arrays, which saves copying them twice."""
        helper, tensor = self._onnx.helper, self._onnx.TensorProto
        declared = [
            tensor(name=name, data_type=tensor.FLOAT, dims=array.shape, data_location=tensor.EXTERNAL)
            for name, array in self._constants.items()
        ]
        for one in declared:
            one.external_data.add(key="location", value="memory")
        ports = [
            helper.make_tensor_value_info(name, tensor.FLOAT, [1, "pieces", _WIDTH]) for name in ("embedded", *outputs)
        ]
        graph = helper.make_graph(self._nodes, "roberta", ports[:1], ports[1:], declared)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)
