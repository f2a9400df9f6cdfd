import numpy as np
import pytest
from scipy.special import erf, softmax

from crfcoref.encoder.cache import GRAPH
from crfcoref.encoder.encoder import Encoder

onnx, onnxruntime = map(pytest.importorskip, ("onnx", "onnxruntime"))


def reference(weights, pieces):
    """BERT in plain floating point: the sum of its layers' inputs, and each layer's attention."""

    def dense(values, name):
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(values, name):
        values = (values - values.mean(1, keepdims=True)) / values.std(1, keepdims=True)
        return values * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": pieces, "position": np.arange(len(pieces)), "token_type": 0}
    states = sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    states, total, attention = norm(states, "embeddings"), 0, []
    for layer in (f"encoder.layer.{at}" for at in range(3)):
        queries, keys, values = (
            dense(states, f"{layer}.attention.self.{name}").reshape(-1, 2, 16).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        total = total + states
        attention.append(softmax(queries @ keys.swapaxes(1, 2) / 4, axis=-1))
        mixed = dense(np.hstack(attention[-1] @ values), f"{layer}.attention.output.dense")
        states = norm(states + mixed, f"{layer}.attention.output")
        wide = dense(states, f"{layer}.intermediate.dense")
        states = norm(
            states + dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output"
        )
    return total, attention


def test_the_int8_graph_agrees_with_floating_point(tmp_path, checkpoint):
    weights, pieces = checkpoint(tmp_path / "tiny"), np.random.default_rng(0).integers(100, size=40)
    session = onnxruntime.InferenceSession(Encoder.named(str(tmp_path / "tiny")).folder / GRAPH)
    vectors, *attention = session.run(None, {"pieces": pieces})
    wanted_vectors, wanted_attention = reference(weights, pieces)
    assert np.abs(vectors - wanted_vectors).mean() < 0.03 * wanted_vectors.std()
    assert np.abs(np.array(attention) - wanted_attention[1:]).sum(-1).mean() < 0.05


def test_no_pair_of_products_can_saturate_on_a_processor_without_vnni(tiny):
    graph = onnx.load(Encoder.named(str(tiny)).folder / GRAPH).graph
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    matrices = [constants[node.input[1]] for node in graph.node if node.op_type == "DynamicQuantizeMatMul"]
    assert 2 * 255 * max(np.abs(matrix.astype(int)).max() for matrix in matrices) < 2**15
