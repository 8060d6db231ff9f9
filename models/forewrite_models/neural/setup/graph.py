"""Writes a checkpoint as an ONNX graph with 8-bit weights.

Unlike an ordinary export, it takes each token's position and what it may attend to. So one pass
can continue many rival words, which all share the cached context.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper

from forewrite_models.arrays import Floats
from forewrite_models.neural.manifest import CAPACITY, EMBEDDINGS, GRAPH, WEIGHTS
from forewrite_models.neural.setup.checkpoint import Checkpoint

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_ALIGNMENT = 4096
# Signed weights are far quicker than unsigned, but AVX2 adds two products in 16 bits. So a weight
# lies within ±_WEIGHT_STEPS, and an activation from 0 to twice _STEPS.
_WEIGHT_STEPS, _STEPS = 90, 91
_SPREAD = 64  # how many neighbouring dimensions share out one another's outliers


def write_graph(checkpoint: Checkpoint, folder: Path, on_layer: Callable[[int], object]) -> None:
    with (folder / WEIGHTS).open("wb") as weights, (folder / EMBEDDINGS).open("wb") as embeddings:
        files: dict[str, IO[bytes]] = {WEIGHTS: weights, EMBEDDINGS: embeddings}
        graph = _GraphWriter(checkpoint, files).graph(on_layer)
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    (folder / GRAPH).write_bytes(model.SerializeToString())


def _hadamard(size: int) -> Floats:
    """An orthogonal matrix with entries of one size, which spreads each value over all places."""
    matrix: Floats = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.kron(matrix, [[1, 1], [1, -1]])
    return (matrix / math.sqrt(size)).astype(np.float32)


def _rotation(width: int) -> Floats:
    """For groups of neighbouring dimensions. It is its own inverse."""
    return _hadamard(math.gcd(width, _SPREAD))


def _in_eight_bits(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The levels of the rotated matrix, and a scale for each row."""
    rotation = _rotation(matrix.shape[1])
    matrix = (matrix.reshape(-1, len(rotation)) @ rotation).reshape(matrix.shape)
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _WEIGHT_STEPS
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class _GraphWriter:
    def __init__(self, checkpoint: Checkpoint, files: dict[str, IO[bytes]]) -> None:
        self._weight = checkpoint.weight
        self._shape = checkpoint.architecture
        self._files = files
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._shared: dict[object, str] = {}

    def graph(self, on_layer: Callable[[int], object]) -> onnx.GraphProto:
        shape = self._shape
        table = self._weight("model.embed_tokens", shape.tokens, shape.width)
        levels, scales = _in_eight_bits(table)
        stored = self._large(levels, EMBEDDINGS)
        hidden = self._embed(scales)
        rotations = self._rotations()
        for layer in range(shape.layers):
            hidden = self._node("Add", hidden, self._attend(hidden, layer, rotations))
            hidden = self._node("Add", hidden, self._feed_forward(hidden, layer))
            on_layer(layer + 1)
        hidden = self._normalise(self._node("Gather", hidden, "wanted", axis=1), "model.norm")
        if shape.ties_embeddings:
            # The runtime transposes it once, as it loads.
            logits = self._product(hidden, shape.width, self._node("Transpose", stored), scales)
        else:
            logits = self._linear(hidden, self._weight("lm_head", shape.tokens, shape.width))
        self._nodes.append(helper.make_node("Softmax", [logits], ["probabilities"]))

        value = helper.make_tensor_value_info
        caches = [f"{kind}.{layer}" for layer in range(shape.layers) for kind in ("keys", "values")]
        cache_shape = [1, shape.key_heads, CAPACITY, shape.head_width]
        inputs = [
            value("tokens", TensorProto.INT64, [1, "new"]),
            value("embeddings", TensorProto.UINT8, [1, "new", shape.width]),
            value("positions", TensorProto.INT64, [1, "new"]),
            value("mask", TensorProto.FLOAT16, [1, 1, "new", "total"]),
            value("wanted", TensorProto.INT64, ["wanted"]),
            value("last_slot", TensorProto.INT32, [1]),
            value("slots", TensorProto.INT32, [1]),
            *(value(f"past.{name}", TensorProto.FLOAT16, cache_shape) for name in caches),
        ]
        outputs = [
            value("probabilities", TensorProto.FLOAT, [1, "wanted", shape.tokens]),
            *(value(f"present.{name}", TensorProto.FLOAT16, None) for name in caches),
        ]
        return helper.make_graph(self._nodes, "llama", inputs, outputs, self._constants)

    def _embed(self, scales: Floats) -> str:
        """The table stays on disk, and a pass is given its tokens' rows."""
        node, small = self._node, self._small
        levels = self._cast(self._cast("embeddings", np.int8), np.float32)  # given as bytes
        scaled = node("Mul", levels, node("Gather", small(scales[:, None]), "tokens"))
        return self._rotate(scaled, self._shape.width)

    def _rotations(self) -> list[str]:
        """Cosines and sines, by position and pair of dimensions."""
        width = self._shape.head_width
        speeds = self._shape.rope_theta ** -(np.arange(0, width, 2) / width)
        angles = np.outer(np.arange(CAPACITY), speeds)
        return [self._small(part(angles).astype(np.float16)) for part in (np.cos, np.sin)]

    def _attend(self, hidden: str, layer: int, rotations: list[str]) -> str:
        shape, name = self._shape, f"model.layers.{layer}"
        heads = {"q": shape.heads, "k": shape.key_heads, "v": shape.key_heads}
        projections = [
            self._weight(f"{name}.self_attn.{part}_proj", count * shape.head_width, shape.width)
            for part, count in heads.items()
        ]
        normal = self._normalise(hidden, f"{name}.input_layernorm")
        # The cache has the type of this input, and 16 bits halve it at no cost in time.
        packed = self._cast(self._linear(normal, np.concatenate(projections)), np.float16)
        past = [f"past.keys.{layer}", f"past.values.{layer}", "last_slot", "slots"]
        attention = helper.make_node(
            "GroupQueryAttention",
            [packed, "", "", *past, *rotations, "positions", "mask"],
            [f"attended.{layer}", f"present.keys.{layer}", f"present.values.{layer}"],
            domain=_RUNTIME,
            num_heads=shape.heads,
            kv_num_heads=shape.key_heads,
            do_rotary=1,
        )
        self._nodes.append(attention)
        out = self._weight(f"{name}.self_attn.o_proj", shape.width, shape.heads * shape.head_width)
        return self._linear(self._cast(attention.output[0], np.float32), out)

    def _feed_forward(self, hidden: str, layer: int) -> str:
        width, inner, name = self._shape.width, self._shape.inner_width, f"model.layers.{layer}"
        normal = self._normalise(hidden, f"{name}.post_attention_layernorm")
        both = [self._weight(f"{name}.mlp.{part}_proj", inner, width) for part in ("gate", "up")]
        gate, up = f"gate.{layer}", f"up.{layer}"
        packed = self._linear(normal, np.concatenate(both))
        self._nodes.append(helper.make_node("Split", [packed], [gate, up], axis=2, num_outputs=2))
        gated = self._node("Mul", self._node("Mul", gate, self._node("Sigmoid", gate)), up)
        return self._linear(gated, self._weight(f"{name}.mlp.down_proj", width, inner))

    def _normalise(self, hidden: str, name: str) -> str:
        gain = self._small(self._weight(name, self._shape.width))
        return self._node("SimplifiedLayerNormalization", hidden, gain, epsilon=self._shape.epsilon)

    def _linear(self, hidden: str, matrix: Floats) -> str:
        levels, scales = _in_eight_bits(matrix)
        return self._product(hidden, matrix.shape[1], self._large(levels.T, WEIGHTS), scales)

    def _product(self, hidden: str, width: int, levels: str, scales: Floats) -> str:
        """An 8-bit product, with a scale for each token and one for each row of the matrix.

        That is far quicker than a scale for each block of weights, but a few huge values would
        leave no precision for the rest. So both factors are first turned by the same rotation.
        """
        node, small = self._node, self._small
        hidden = self._rotate(hidden, width)
        peak = node("ReduceMax", node("Abs", hidden), small([2]))
        step, zero = small(np.float32(1 / _STEPS)), small(np.uint8(_STEPS))
        hidden = node("QuantizeLinear", node("Div", hidden, peak), step, zero)
        factors = hidden, levels, step, small(scales), zero
        return node("Mul", node("MatMulIntegerToFloat", *factors, domain=_RUNTIME), peak)

    def _rotate(self, hidden: str, width: int) -> str:
        node, small, rotation = self._node, self._small, _rotation(width)
        groups = node("Reshape", hidden, small([-1, len(rotation)]))
        return node("Reshape", node("MatMul", groups, small(rotation)), small([1, -1, width]))

    def _cast(self, value: str, kind: type[np.generic]) -> str:
        return self._node("Cast", value, to=helper.np_dtype_to_tensor_dtype(np.dtype(kind)))

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _small(self, value: object) -> str:
        array = np.array(value)
        if (key := (array.dtype, array.shape, array.tobytes())) not in self._shared:
            self._shared[key] = self._constant(onnx.numpy_helper.from_array(array))
        return self._shared[key]

    def _large(self, array: NDArray[Any], name: str) -> str:
        """Goes to that file at once, so that the whole model is never in memory.

        The runtime copies these as it loads, and then lets go of the file.
        """
        file = self._files[name]
        file.write(bytes(-file.tell() % _ALIGNMENT))
        tensor = TensorProto(
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": name, "offset": file.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        file.write(array.tobytes())
        return self._constant(tensor)

    def _constant(self, tensor: TensorProto) -> str:
        tensor.name = f"constant.{len(self._constants)}"
        self._constants.append(tensor)
        return tensor.name
