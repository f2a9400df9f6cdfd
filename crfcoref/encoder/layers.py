"""A graph cut into its layers, through which several short texts go together.

A short text takes longer to fetch the weights from memory than to multiply by them, and one layer's weights
stay in the processor's cache. Stacking the texts would serve too, but they would then share the scale of
their int8 values, and a result would depend on its batch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import onnx
from onnx import TensorProto, helper

from crfcoref.arrays import Array, Ints


class Layers:
    def __init__(self, graph: Path, open_session: Callable[[bytes], Any]) -> None:
        self._sessions = [open_session(layer.SerializeToString()) for layer in _layers(onnx.load(graph))]

    def run(self, outputs: Sequence[str], texts: Sequence[Ints]) -> list[list[Array]]:
        values: list[dict[str, Array]] = [{"pieces": pieces} for pieces in texts]
        for session in self._sessions:
            read, made = (
                [one.name for one in side] for side in (session.get_inputs(), session.get_outputs())
            )
            for known in values:
                known.update(zip(made, session.run(made, {name: known[name] for name in read}), strict=True))
        return [[known[name] for name in outputs] for known in values]


def _layers(model: onnx.ModelProto) -> Iterator[onnx.ModelProto]:
    graph = model.graph
    nodes, given = list(graph.node), {value.name: value for value in graph.input}
    # The embeddings end in a norm, and each layer in its second one.
    ends = [at + 1 for at, node in enumerate(nodes) if node.op_type == "LayerNormalization"][::2]
    for first, stop in pairwise([0, *ends, len(nodes)]):
        made = {name for node in nodes[first:stop] for name in node.output}
        read = {name for node in nodes[first:stop] for name in node.input if name}
        wanted = {name for node in nodes[stop:] for name in node.input} | {one.name for one in graph.output}
        constants = [tensor for tensor in graph.initializer if tensor.name in read]
        inputs = sorted(read - made - {tensor.name for tensor in constants})
        layer = helper.make_graph(
            nodes[first:stop],
            graph.name,
            [given.get(name) or _floats(name) for name in inputs],
            [_floats(name) for name in sorted(made & wanted)],
            constants,
        )
        yield helper.make_model(layer, opset_imports=model.opset_import, ir_version=model.ir_version)


def _floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
