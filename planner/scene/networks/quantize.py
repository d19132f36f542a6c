"""Rewrites a graph's matrix products to run on 8-bit integers.

ONNX Runtime's own quantizer gives a whole activation one scale. A few tokens and channels of a vision transformer are
far larger than the rest, and would leave them few levels. So each token gets its own scale, and each channel is
weighed by how much the layer makes of it.
"""

import numpy as np
from onnx import ModelProto, NodeProto, helper, numpy_helper

WEIGHT_LEVELS = 64
"""On each side of zero. With more, the sums of pairs overflow on processors that have AVX2 but not VNNI."""
MIN_OUTPUTS = 64
"""A narrower layer is a model's last, where precision counts and time does not."""
_TINY = 1e-12


def quantize(model: ModelProto, layers: str) -> None:
    """Change, in place, each product with constant weights whose node has `layers` in its name."""
    graph = model.graph
    constants = {one.name: one for one in graph.initializer}
    nodes = []
    for node in graph.node:
        weights = constants.get(node.input[1]) if node.op_type == "MatMul" and layers in node.name else None
        if weights is None or len(weights.dims) != 2 or weights.dims[1] < MIN_OUTPUTS:
            nodes.append(node)
            continue
        values = numpy_helper.to_array(weights)
        channel_gains = np.sqrt(np.mean(values**2, axis=1)) + _TINY
        values = values / channel_gains[:, None]
        steps = np.abs(values).max(axis=0) / WEIGHT_LEVELS + _TINY
        name = weights.name
        weights.CopyFrom(numpy_helper.from_array(np.round(values / steps).astype(np.int8), name))
        graph.initializer.append(numpy_helper.from_array(channel_gains, f"{name}.gains"))
        graph.initializer.append(numpy_helper.from_array(steps, f"{name}.steps"))
        nodes += _integer_product(node.input[0], name, node.output[0])
    rewritten = helper.make_graph(nodes, "", [], [])
    graph.ClearField("node")
    graph.node.extend(rewritten.node)
    graph.initializer.append(numpy_helper.from_array(np.array([-1]), "last_axis"))
    graph.initializer.append(numpy_helper.from_array(np.array(_TINY, np.float32), "tiny"))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _integer_product(tokens: str, weights: str, result: str) -> list[NodeProto]:
    weighed, sizes, largest, scale, unit, product = (
        f"{weights}.{step}" for step in ("weighed", "sizes", "largest", "scale", "unit", "product")
    )
    return [
        helper.make_node("Mul", [tokens, f"{weights}.gains"], [weighed]),
        helper.make_node("Abs", [weighed], [sizes]),
        helper.make_node("ReduceMax", [sizes, "last_axis"], [largest]),
        helper.make_node("Add", [largest, "tiny"], [scale]),
        helper.make_node("Div", [weighed, scale], [unit]),
        helper.make_node(
            "DynamicQuantizeMatMul", [unit, weights, f"{weights}.steps"], [product], domain="com.microsoft"
        ),
        helper.make_node("Mul", [product, scale], [result]),
    ]
