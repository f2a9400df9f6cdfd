"""The first layers of a BERT or RoBERTa checkpoint as an int8 ONNX graph, built without torch."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from crfcoref.arrays import Array, Floats
from crfcoref.encoder.settings import usual_attended

# Without VNNI, x86 adds pairs of uint8 x int8 products in 16 bits, which saturate past 255 * 64 * 2.
WEIGHT_LIMIT = 63
_RUNTIME = "com.microsoft"
_VECTOR_LAYERS = 4


def _quantized(values: Floats, limit: int) -> tuple[Array, Floats]:
    """Return int8 rows, and the scale of each."""
    scales = np.maximum(np.maximum(values.max(1), -values.min(1)), np.float32(1e-12)) / limit
    scaled = values / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales


class _Builder:
    def __init__(self, config: Mapping[str, Any], weight: Callable[[str], Floats]) -> None:
        self.config, self.weight = config, weight
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: Array) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def dense(self, source: str, name: str, factor: float = 1) -> str:
        weights, scales = _quantized(self.weight(f"{name}.weight") * factor, WEIGHT_LIMIT)
        bias = self.weight(f"{name}.bias") * factor
        return self.node("DynamicQuantizeMatMul", source, weights.T, scales, "", bias, domain=_RUNTIME)

    def normalised_sum(self, first: str, second: str, name: str) -> str:
        return self.node(
            "LayerNormalization",
            self.node("Add", first, second),
            self.weight(f"{name}.LayerNorm.weight"),
            self.weight(f"{name}.LayerNorm.bias"),
            epsilon=self.config.get("layer_norm_eps", 1e-12),
        )

    def embeddings(self) -> str:
        table, scales = _quantized(self.weight("embeddings.word_embeddings.weight"), 127)
        words = self.node("Cast", self.node("Gather", table, "pieces"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scales[:, None], "pieces"))
        positions = self.weight("embeddings.position_embeddings.weight")[_first_position(self.config) :]
        positions = positions + self.weight("embeddings.token_type_embeddings.weight")[0]
        places = self.node("Slice", positions, np.array([0]), self.node("Shape", "pieces"))
        return self.normalised_sum(words, places, "embeddings")

    def _by_head(self, source: str, order: tuple[int, int, int]) -> str:
        split = self.node("Reshape", source, np.array([0, self.config["num_attention_heads"], -1]))
        return self.node("Transpose", split, perm=order)

    def attention(self, states: str, layer: str) -> str:
        """[head, from, to]"""
        factor = (self.config["hidden_size"] / self.config["num_attention_heads"]) ** -0.5
        queries = self._by_head(self.dense(states, f"{layer}.attention.self.query", factor), (1, 0, 2))
        keys = self._by_head(self.dense(states, f"{layer}.attention.self.key"), (1, 2, 0))
        return self.node("Softmax", self.node("MatMul", queries, keys))

    def next_states(self, states: str, attention: str, layer: str) -> str:
        values = self._by_head(self.dense(states, f"{layer}.attention.self.value"), (1, 0, 2))
        mixed = self.node("Transpose", self.node("MatMul", attention, values), perm=(1, 0, 2))
        mixed = self.dense(self.node("Reshape", mixed, np.array([0, -1])), f"{layer}.attention.output.dense")
        states = self.normalised_sum(states, mixed, f"{layer}.attention.output")
        wide = self.node("Gelu", self.dense(states, f"{layer}.intermediate.dense"), domain=_RUNTIME)
        return self.normalised_sum(states, self.dense(wide, f"{layer}.output.dense"), f"{layer}.output")


def _first_position(config: Mapping[str, Any]) -> int:
    return 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1


def longest_input(config: Mapping[str, Any]) -> int:
    return config["max_position_embeddings"] - _first_position(config)


def build_graph(config: Mapping[str, Any], weight: Callable[[str], Floats], layers: int) -> bytes:
    """Return a graph from one window's piece ids to their vectors, and then the upper layers' attention.

    The last layer stops at its attention, which is a small part of its cost.
    """
    builder = _Builder(config, weight)
    states, attention = [builder.embeddings()], []
    for at in range(layers):
        attention.append(builder.attention(states[-1], f"encoder.layer.{at}"))
        if at < layers - 1:
            states.append(builder.next_states(states[-1], attention[-1], f"encoder.layer.{at}"))
    outputs = [builder.node("Sum", *states[-_VECTOR_LAYERS:]), *attention[-usual_attended(layers) :]]
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info("pieces", TensorProto.INT64, ["length"])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        builder.constants,
    )
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
