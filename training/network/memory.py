"""Give the exported trunk a key-value cache.

Tokens that were run before can then be attended to without being run again. The graph gains the input
`memory`, and an output for each block's keys and for its values, which stack to make a later `memory`.
With an empty memory it answers exactly as before.
"""

from pathlib import Path

import onnx
from onnx import TensorProto, helper

from tracker.network.heads import NO_MEMORY


def add_memory(path: Path) -> None:
    model = onnx.load(path)
    graph, (layers, heads, _, width) = model.graph, NO_MEMORY.shape
    remembered = [f"memory.{layer}" for layer in range(layers)]
    nodes = [helper.make_node("Split", ["memory"], remembered, axis=0, num_outputs=layers)]
    for node in graph.node:
        nodes.append(node)
        for place in (1, 2) if node.op_type == "Split" else ():  # into queries, keys and values
            past = remembered.pop(0)
            joined, node.output[place] = node.output[place], f"new.{past}"
            nodes.append(helper.make_node("Concat", [past, node.output[place]], [joined], axis=2))
            graph.output.append(_floats(node.output[place], 1, heads, "run", width))
    graph.input.append(_floats("memory", layers, heads, "remembered", width))
    graph.ClearField("value_info")  # it holds the keys' former shapes
    graph.ClearField("node")
    graph.node.extend(nodes)
    onnx.save(model, path)


def _floats(name: str, *shape: int | str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
