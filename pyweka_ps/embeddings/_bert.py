"""Building the ONNX graph of an encoder of BERT's family from its weights.

The graph reads one text, so it needs no mask, and no other text can change the scale at which a
layer's input is rounded to 8 bits. Stored models depend on every step here, so another graph needs
another name as a reading.
"""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors import safe_open

from .._table import Array
from ._families import ACTIVATIONS, FAMILIES, activation_of, first_position

# Without VNNI, x86 adds two products in 16 bits, which hold 2 * 255 * 63 but not 2 * 255 * 127.
_LARGEST_WEIGHT = 63
_LARGEST_IN_A_TABLE = 127
_LEAST_OF_GELU = 0.17  # No activation is below minus this.
_FARTHEST_TOLD_APART = 128  # Of the distances between two tokens, in MPNet.
_RUNTIME = "com.microsoft"
_WORDS = "embeddings.word_embeddings.weight"


class _Graph:
    """Each step adds nodes, and returns the name of its result."""

    def __init__(self, weights: Any, epsilon: float, is_rounded: bool) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._weights, self._epsilon, self._is_rounded = weights, epsilon, is_rounded
        # A network that was saved with a head has its family's name before each weight's.
        names = weights.keys()
        prefix = next((name.removesuffix(_WORDS) for name in names if name.endswith(_WORDS)), "")
        self._names = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): name
            for name in names
        }

    def weight(self, name: str) -> Array:
        return self._weights.get_tensor(self._names.get(name, name)).astype(np.float32, copy=False)

    def node(self, kind: str, *inputs: str | Array, domain: str = "", **settings: Any) -> str:
        return self.nodes_of(kind, 1, *inputs, domain=domain, **settings)[0]

    def nodes_of(self, kind: str, count: int, *inputs: str | Array, **settings: Any) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs = [f"{kind}{len(self.nodes)}.{number}" for number in range(count)]
        self.nodes.append(helper.make_node(kind, names, outputs, **settings))
        return outputs

    def _constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def words(self) -> str:
        """The table is most of a multilingual network, and a graph must stay below 2 GB."""
        if not self._is_rounded:
            return self._looked_up(self.weight(_WORDS).astype(np.float16))
        table, scales = _rounded(self.weight(_WORDS), _LARGEST_IN_A_TABLE)
        return self.node("Mul", self._looked_up(table), self._looked_up(scales[:, np.newaxis]))

    def _looked_up(self, table: Array) -> str:
        return self.node("Cast", self.node("Gather", table, "input_ids"), to=onnx.TensorProto.FLOAT)

    def linear(self, x: str, *layers: str, follows_gelu: bool = False) -> str:
        """These layers side by side."""
        weights, biases = (
            np.concatenate([self.weight(f"{layer}.{part}") for layer in layers])
            for part in ("weight", "bias")
        )
        if not self._is_rounded:
            return self.node("Add", self.node("MatMul", x, weights.T), biases)
        rounded, scales = _rounded(weights, _LARGEST_WEIGHT)
        product = partial(self.node, "DynamicQuantizeMatMul", domain=_RUNTIME)
        if not follows_gelu:
            return product(x, rounded.T, scales, "", biases)
        # A few tokens have huge activations, at whose scale the others' would round to 0.
        largest = self.node("ReduceMax", x, axes=[-1])
        of_tokens = self.node("Add", largest, np.array([2 * _LEAST_OF_GELU], np.float32))
        y = product(self.node("Div", x, of_tokens), rounded.T, scales)
        return self.node("Add", self.node("Mul", y, of_tokens), biases)

    def normalised_sum(self, x: str, y: str, layer: str) -> str:
        # The runtime's fused SkipLayerNormalization takes five times as long.
        parts = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self.node(
            "LayerNormalization", self.node("Add", x, y), *parts, epsilon=self._epsilon
        )


def built_graph(weights: Path, config: dict[str, Any], is_rounded: bool) -> bytes:
    """It takes ``input_ids`` and ``position_ids``, and gives a vector for each token."""
    family = FAMILIES[config["model_type"]]
    activation = ACTIVATIONS[activation_of(config)]
    n_heads = config.get("num_attention_heads") or config["n_heads"]
    with safe_open(weights, "numpy") as tensors:
        graph = _Graph(tensors, config.get("layer_norm_eps", 1e-12), is_rounded)
        positions = graph.weight("embeddings.position_embeddings.weight")[first_position(config) :]
        if family.has_token_types:
            positions = positions + graph.weight("embeddings.token_type_embeddings.weight")[0]
        of_positions = graph.node("Gather", positions, "position_ids")
        x = graph.normalised_sum(graph.words(), of_positions, "embeddings.LayerNorm")
        by_distance = (
            ("", "", _bias_by_distance(graph, len(positions))) if family.has_distances else ()
        )
        for number in range(config.get("num_hidden_layers") or config["n_layers"]):
            query, key, value, mix, first_norm, widen, narrow, second_norm = family.layer(number)
            heads = graph.nodes_of("Split", 3, graph.linear(x, query, key, value), axis=-1)
            attended = graph.node(
                "MultiHeadAttention", *heads, *by_distance, domain=_RUNTIME, num_heads=n_heads
            )
            x = graph.normalised_sum(x, graph.linear(attended, mix), first_norm)
            wide = graph.node(activation, graph.linear(x, widen), domain=_RUNTIME)
            x = graph.normalised_sum(x, graph.linear(wide, narrow, follows_gelu=True), second_norm)
    inputs = [
        helper.make_tensor_value_info(name, onnx.TensorProto.INT64, [1, "tokens"])
        for name in ("input_ids", "position_ids")
    ]
    output = helper.make_tensor_value_info(x, onnx.TensorProto.FLOAT, [1, "tokens", "width"])
    whole = helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, ir_version=8, opset_imports=opsets).SerializeToString()


def _bias_by_distance(graph: _Graph, n_positions: int) -> str:
    """What MPNet adds to each head's attention, of shape (1, heads, tokens, tokens).

    As in T5 (Raffel et al. 2020), half of the buckets are for later tokens. In each half, near
    distances have a bucket each, and the far ones share buckets by their logarithm.
    """
    by_bucket = graph.weight("encoder.relative_attention_bias.weight")
    half, n_near = len(by_bucket) // 2, len(by_bucket) // 4
    offsets = np.r_[0:n_positions, -n_positions:0]  # So that a negative offset is its own index.
    distances = abs(offsets)
    far = np.log2(distances.clip(1) / n_near) / np.log2(_FARTHEST_TOLD_APART / n_near)
    buckets = np.where(distances < n_near, distances, n_near + (far * n_near).astype(int))
    table = by_bucket[buckets.clip(max=half - 1) + half * (offsets > 0)]
    of_pairs = graph.node("Sub", "position_ids", graph.node("Transpose", "position_ids"))
    return graph.node(
        "Unsqueeze", graph.node("Gather", table.T, of_pairs, axis=1), np.array([0], np.int64)
    )


def _rounded(rows: Array, largest: int) -> tuple[Array, Array]:
    """Whole numbers up to ``largest``, and each row's scale."""
    scales = np.maximum(rows.max(axis=1), -rows.min(axis=1)).clip(1e-12) / np.float32(largest)
    scaled = rows / scales[:, np.newaxis]
    return np.rint(scaled, out=scaled).astype(np.int8), scales
