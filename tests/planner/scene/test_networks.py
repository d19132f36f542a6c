"""Converting models: products on 8-bit integers against numpy's exact ones, and what may go wrong."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from bml_support.errors import InputError
from bml_support.privacy import import_onnxruntime
from planner.scene.networks.quantize import quantize
from planner.scene.networks.sessions import ensure_converted, open_graph


def test_small_tokens_keep_their_precision_beside_a_huge_one():
    random = np.random.default_rng(0)
    weights, tokens = random.normal(size=(96, 64)).astype(np.float32), random.normal(size=(9, 96)).astype(np.float32)
    tokens[0] *= 1000
    tokens[1] = 0
    tokens[:, 5] *= 50  # A loud channel, which the layer has learnt to turn down.
    weights[5] /= 50
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
    product = helper.make_node("MatMul", ["x", "w"], ["y"], "/encoder/product")
    graph = helper.make_graph([product], "one layer", [x], [y], [numpy_helper.from_array(weights, "w")])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    quantize(model, "/encoder/")
    [result] = import_onnxruntime().InferenceSession(model.SerializeToString()).run(None, {"x": tokens})
    exact = tokens @ weights
    assert model.graph.initializer[0].data_type == TensorProto.INT8
    assert (np.linalg.norm(result - exact, axis=1) <= 0.025 * np.linalg.norm(exact, axis=1)).all()


def test_a_damaged_graph_is_named_with_its_remedy(tmp_path):
    (tmp_path / "image.onnx").write_bytes(b"not a graph")
    with pytest.raises(InputError, match="delete the folder"):
        open_graph(tmp_path / "image.onnx")


def test_a_folder_without_weights_is_refused_before_anything_is_converted(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    monkeypatch.setenv("IMAGGEN_BML_MODEL_DETR", str(tmp_path))
    with pytest.raises(InputError, match=r"no model\.safetensors"):
        ensure_converted("detr")
