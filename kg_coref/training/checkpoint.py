"""Model folders. A checkpoint holds `weights.npz`; an exported folder holds ONNX files. Training opens either."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from kg_coref.analysis.words import Array
from kg_coref.errors import InputError
from kg_coref.training.encoder_graph import encoder_weights
from kg_coref.training.network import Network

DESCRIPTION_FILES = ("encoder.json", "classes.json", "tokenizer.json")
HEAD_PREFIX, HALF_SUFFIX = "net.", ":half"


def copy_description(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    if source.resolve() != target.resolve():
        for name in DESCRIPTION_FILES:
            shutil.copyfile(source / name, target / name)


def weights_of(net: Network) -> dict[str, Array]:
    return {name: tensor.detach().float().cpu().numpy() for name, tensor in net.state_dict().items()}


def save_weights(weights: dict[str, Array], folder: Path) -> None:
    np.savez(folder / "weights.npz", allow_pickle=False, **weights)


def _checkpoint_weights(folder: Path) -> dict[str, Array]:
    """Matrices may be int8, with a scale a row under `NAME:scale`."""
    arrays = {name: values for path in folder.glob("weights*.npz") for name, values in np.load(path).items()}
    return {name: values * arrays.get(f"{name}:scale", 1) for name, values in arrays.items() if ":" not in name}


def _exported_weights(folder: Path) -> dict[str, Array]:
    constants = {
        tensor.name: numpy_helper.to_array(tensor)
        for path in folder.glob("*.onnx")
        for tensor in onnx.load(path).graph.initializer
    }
    return encoder_weights(constants) | {
        name.removeprefix(HEAD_PREFIX).removesuffix(HALF_SUFFIX): values
        for name, values in constants.items()
        if name.startswith(HEAD_PREFIX)
    }


def open_network(folder: Path) -> Network:
    """Heads that the folder lacks, as one from `prepare` does, start from random weights."""
    weights = _checkpoint_weights(folder) or _exported_weights(folder)
    if not weights:
        raise InputError(str(folder), "not a model folder: it has no weights*.npz and no .onnx files")
    config, classes = (json.loads((folder / name).read_bytes()) for name in ("encoder.json", "classes.json"))
    net = Network(config, classes)
    weights = {f"news_{name}": values for name, values in weights.items() if name.startswith("word.")} | weights
    net.load_state_dict({name: torch.tensor(values).float() for name, values in weights.items()}, strict=False)
    return net.eval()
