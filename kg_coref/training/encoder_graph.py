"""The encoder as an int8 ONNX graph of fused operators, and its weights read back from that graph.

Each linear layer is smoothed first (SmoothQuant): a few input channels are far larger than the rest, and would use up
the eight bits. Their scale moves into the weights. Weights keep to seven bits, since AVX2 products overflow at eight.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from kg_coref.analysis.runtime import FLOAT_MODEL
from kg_coref.analysis.words import Array

OPSET = 17
_FUSED = "com.microsoft"
_WORDS = "encoder.embeddings.word_embeddings.weight"


def quantise_rows(matrix: Array, levels: int = 127) -> tuple[Array, Array]:
    """int8 values and a scale a row."""
    scale = np.abs(matrix).max(1, keepdims=True).clip(min=1e-9) / levels
    return np.rint(matrix / scale).astype(np.int8), scale.astype(np.float32)


class _Builder:
    def __init__(self, weights: dict[str, Array], peaks: dict[str, Array] | None, epsilon: float) -> None:
        self.weights, self.peaks, self.epsilon = weights, peaks, epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, Array] = {}

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, name: str, values: Array | None = None) -> str:
        self.constants[name] = self.weights[name] if values is None else values
        return name

    def linears(self, rows: str, *names: str) -> list[str]:
        """Linear layers that read the same input, and so share its smoothing."""
        matrices = [self.weights[f"{name}.weight"] for name in names]
        if self.peaks is None:
            products = (
                self.node("MatMul", rows, self.constant(f"{n}.weight:turned", m.T))
                for n, m in zip(names, matrices, strict=True)
            )
            return [
                self.node("Add", product, self.constant(f"{n}.bias"))
                for n, product in zip(names, products, strict=True)
            ]
        largest = np.abs(np.concatenate(matrices)).max(0).clip(min=1e-5)
        smoothing = np.sqrt(self.peaks[names[0]].clip(min=1e-5) / largest).astype(np.float32)
        factor = self.constant(f"{names[0]}.weight:input", 1 / smoothing)
        smoothed, outputs = self.node("Mul", rows, factor), []
        for name, matrix in zip(names, matrices, strict=True):
            values, scale = quantise_rows(matrix * smoothing, 63)
            weight = self.constant(f"{name}.weight", values.T), self.constant(f"{name}.weight:scale", scale[:, 0])
            bias = self.constant(f"{name}.bias")
            outputs.append(self.node("DynamicQuantizeMatMul", smoothed, *weight, "", bias, domain=_FUSED))
        return outputs

    def add_and_normalise(self, rows: str, skip: str, name: str) -> str:
        norm = (self.constant(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        # On AVX2 these two take a third of the time of the fused SkipLayerNormalization.
        return self.node("LayerNormalization", self.node("Add", rows, skip), *norm, epsilon=self.epsilon)

    def embeddings(self) -> str:
        values, scale = quantise_rows(self.weights[_WORDS])
        rows = self.node("Cast", self.node("Gather", self.constant(_WORDS, values), "ids"), to=TensorProto.FLOAT)
        rows = self.node("Mul", rows, self.node("Gather", self.constant(f"{_WORDS}:scale", scale), "ids"))
        zero, table = self.constant("zero", np.zeros(1, np.int64)), "encoder.embeddings.{}_embeddings.weight"
        places = self.node("Slice", self.constant(table.format("position")), zero, self.node("Shape", "ids"))
        places = self.node("Add", places, self.node("Gather", self.constant(table.format("token_type")), zero))
        rows, places = (self.node("Unsqueeze", part, zero) for part in (rows, places))
        return self.add_and_normalise(rows, places, "encoder.embeddings")

    def layer(self, rows: str, name: str, heads: int) -> str:
        projected = self.linears(rows, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        attended = self.node("MultiHeadAttention", *projected, num_heads=heads, domain=_FUSED)
        [attended] = self.linears(attended, f"{name}.attention.output.dense")
        rows = self.add_and_normalise(attended, rows, f"{name}.attention.output")
        [wide] = self.linears(rows, f"{name}.intermediate.dense")
        [narrow] = self.linears(self.node("Gelu", wide, domain=_FUSED), f"{name}.output.dense")
        return self.add_and_normalise(narrow, rows, f"{name}.output")


def build_encoder(config: dict[str, Any], weights: dict[str, Array], peaks: dict[str, Array] | None) -> onnx.ModelProto:
    """`ids` of one window to its `pieces`. `peaks` holds each linear layer's largest input in each channel.

    Without them the layers stay in float32, which is what a GPU runs.
    """
    builder = _Builder(weights, peaks, config["layer_norm_eps"])
    rows = builder.embeddings()
    for index in range(config["num_hidden_layers"]):
        rows = builder.layer(rows, f"encoder.encoder.layer.{index}", config["num_attention_heads"])
    graph = helper.make_graph(
        [*builder.nodes, helper.make_node("Squeeze", [rows, "zero"], ["pieces"])],
        "encoder",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, ["piece"])],
        [helper.make_tensor_value_info("pieces", TensorProto.FLOAT, ["piece", config["hidden_size"]])],
        [numpy_helper.from_array(np.ascontiguousarray(values), name) for name, values in builder.constants.items()],
    )
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8, doc_string=FLOAT_MODEL * (peaks is None))


def encoder_weights(constants: dict[str, Array]) -> dict[str, Array]:
    """Undo `build_encoder`'s quantising and smoothing."""
    weights = {name: values for name, values in constants.items() if name.startswith("encoder.") and ":" not in name}
    for name in weights:
        if (scale := constants.get(f"{name}:scale")) is not None:
            weights[name] = weights[name] * scale
            if name != _WORDS:
                shared = name.replace(".key.", ".query.").replace(".value.", ".query.")
                weights[name] = weights[name].T * constants[f"{shared}:input"]
    return weights | {
        name.partition(":")[0]: values.T for name, values in constants.items() if name.endswith(":turned")
    }
