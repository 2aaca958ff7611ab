"""A trained network to the ONNX files that analysis runs."""

import io
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, external_data_helper, helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from kg_coref.analysis.words import Array, split_words, window_input, windows
from kg_coref.errors import UsageError
from kg_coref.training.checkpoint import HALF_SUFFIX, copy_description, open_network, weights_of
from kg_coref.training.encoder_graph import OPSET, build_encoder
from kg_coref.training.heads import Head, heads
from kg_coref.training.network import Network

SHARD_BYTES = 40_000_000
_LARGE = 50_000  # values; smaller tensors are not worth packing
_PAGE = 4096


class _Traced(nn.Module):
    def __init__(self, net: Network, head: Head) -> None:
        super().__init__()
        self.net, self.head = net, head

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.head.run(self.net, *inputs)


def _first_windows(tokenizer: Tokenizer, texts: Iterable[str]) -> Iterator[Tensor]:
    for text in texts:
        words = split_words(text, tokenizer)
        for first, stop in windows(words, 0, len(words))[:1]:
            yield torch.from_numpy(window_input(words, first, stop, tokenizer.token_to_id("<news>") or 0)[0])


def _input_peaks(net: Network, samples: Iterable[Tensor]) -> dict[str, Array]:
    """The largest value that reaches each input channel of each of the encoder's linear layers."""
    peaks: dict[str, Array] = {}
    names = {module: name for name, module in net.named_modules() if isinstance(module, nn.Linear)}

    def record(module: nn.Linear, inputs: tuple[Tensor]) -> None:
        peaks[names[module]] = np.maximum(peaks.get(names[module], 0), inputs[0].abs().amax((0, 1)).numpy())

    hooks = [module.register_forward_pre_hook(record) for module in names]
    for ids in samples:
        net.pieces(ids[None])
    for hook in hooks:
        hook.remove()
    return peaks


def _trace(net: Network, head: Head) -> onnx.ModelProto:
    axes = {name: {0: f"{name}_rows"} for name in head.example}
    if "candidates" in axes:
        axes["candidates"][1] = "candidate_columns"
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Traced(net, head).eval(),
            tuple(head.example.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(head.example),
            dynamic_axes=axes,
            opset_version=OPSET,
            do_constant_folding=False,  # weights keep their names, so that training can read them back
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")  # the tracer records the example's sizes
    return model


def _halve(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store large matrices as float16. ONNX Runtime widens them once, when it loads the file."""
    for tensor in model.graph.initializer:
        if (values := numpy_helper.to_array(tensor)).size > _LARGE:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), name + HALF_SUFFIX))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT))
    return model


def _save_in_shards(model: onnx.ModelProto, path: Path) -> None:
    shards = [bytearray()]
    for tensor in model.graph.initializer:
        if (size := len(tensor.raw_data)) > _LARGE:
            if shards[-1] and len(shards[-1]) + size > SHARD_BYTES:
                shards.append(bytearray())
            location = f"{path.stem}.{len(shards) - 1}.bin"
            external_data_helper.set_external_data(tensor, location, len(shards[-1]), size)
            shards[-1] += tensor.raw_data + bytes(-size % _PAGE)
            tensor.ClearField("raw_data")
    for index, shard in enumerate(shards):
        path.with_suffix(f".{index}.bin").write_bytes(shard)
    path.write_bytes(model.SerializeToString())


@torch.no_grad()
def export(source: Path, target: Path, texts: Iterable[str], *, in_float: bool = False) -> None:
    """Write the network in `source` to `target`. `texts`, a few articles a language, calibrate the smoothing."""
    if source.resolve() == target.resolve():
        raise UsageError("a model is exported to another folder than its own")
    net = open_network(source)
    peaks = (
        None
        if in_float
        else _input_peaks(net, _first_windows(Tokenizer.from_file(str(source / "tokenizer.json")), texts))
    )
    if peaks == {}:
        raise UsageError("exporting to int8 needs some text to calibrate on")
    copy_description(source, target)
    for name, head in heads(net).items():
        onnx.save(_halve(_trace(net, head)), target / f"{name}.onnx")
    for shard in target.glob("encoder.*.bin"):
        shard.unlink()
    _save_in_shards(build_encoder(net.config, weights_of(net), peaks), target / "encoder.onnx")
