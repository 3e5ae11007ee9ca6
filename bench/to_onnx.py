"""Writes the makers' recogniser, an .espdl FlatBuffer, as float ONNX for ONNX Runtime."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

HEADER_BYTES = 16
INTEGERS = {3: np.int8, 5: np.int16, 6: np.int32, 7: np.int64}


class Table:
    """A FlatBuffer table, whose fields go by number."""

    def __init__(self, data: bytes, at: int) -> None:
        self.data, self.at = data, at

    def number(self, kind: str, at: int) -> int:
        return int(struct.unpack_from(f"<{kind}", self.data, at)[0])

    def follow(self, at: int) -> int:
        return at + self.number("I", at)

    def field(self, index: int) -> int:
        """Where the field lies, or 0."""
        directory = self.at - self.number("i", self.at)
        slot = 4 + 2 * index
        offset = self.number("H", directory + slot) if slot < self.number("H", directory) else 0
        return offset and self.at + offset

    def items(self, index: int, size: int) -> range:
        if not self.field(index):
            return range(0)
        start = self.follow(self.field(index)) + 4
        return range(start, start + size * self.number("I", start - 4), size)

    def string(self, at: int) -> str:
        start = self.follow(at) + 4
        return self.data[start : start + self.number("I", start - 4)].decode()

    def text(self, index: int) -> str:
        return self.string(self.field(index))

    def texts(self, index: int) -> list[str]:
        return [self.string(at) for at in self.items(index, 4)]

    def longs(self, index: int) -> list[int]:
        return [self.number("q", at) for at in self.items(index, 8)]

    def tables(self, index: int) -> list["Table"]:
        return [Table(self.data, self.follow(at)) for at in self.items(index, 4)]


def read_tensor(tensor: Table) -> Any:
    shape = tensor.longs(0)
    kind = INTEGERS[tensor.number("i", tensor.field(1))]
    values = np.frombuffer(tensor.data, kind, int(np.prod(shape)), tensor.items(8, 1).start)
    if len(shape) == 4:  # stored in blocks of 16 outputs
        height, width, inputs, outputs = shape
        if outputs == 1:
            inputs, outputs = 1, inputs
        values = values.reshape(-1, height, width, inputs, 16).transpose(0, 4, 3, 1, 2)
        shape = [outputs, inputs, height, width]
    return (values.reshape(shape) * 2.0 ** sum(tensor.longs(13))).astype(np.float32)


def convert(source: Path, target: Path) -> None:
    data = source.read_bytes()[HEADER_BYTES:]
    root = Table(data, Table(data, 0).follow(0))
    graph = Table(data, root.follow(root.field(7)))
    tensors = {tensor.text(6): read_tensor(tensor) for tensor in graph.tables(2)}
    nodes = []
    for node in graph.tables(0):
        operation, inputs = node.text(3), node.texts(0)
        options: dict[str, Any] = {}
        if operation == "Conv":
            given = {option.text(0): option for option in node.tables(5)}
            options = {name: given[name].longs(11) for name in ("kernel_shape", "pads", "strides")}
            options["group"] = node.number("q", given["group"].field(5))
        elif operation == "Gemm":
            tensors[inputs[1]] = tensors[inputs[1]][:, :, 0, 0]
            options["transB"] = 1
        elif operation == "Transpose":
            operation = "Identity"
        nodes.append(helper.make_node(operation, inputs, node.texts(1), **options))

    real = onnx.TensorProto.FLOAT
    network = helper.make_graph(
        nodes,
        "recogniser",
        [helper.make_tensor_value_info(nodes[0].input[0], real, [1, 3, 112, 112])],
        [helper.make_tensor_value_info(nodes[-1].output[0], real, None)],
        [numpy_helper.from_array(values, name) for name, values in tensors.items()],
    )
    opset = helper.make_opsetid("", 13)
    onnx.save(helper.make_model(network, opset_imports=[opset], ir_version=8), str(target))
