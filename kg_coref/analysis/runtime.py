"""An exported model folder, opened in ONNX Runtime."""

import hashlib
import json
from abc import ABC, abstractmethod
from pathlib import Path

import onnxruntime
from tokenizers import Tokenizer

from kg_coref.analysis.words import UNKNOWN, Array
from kg_coref.errors import InputError, UsageError

SHIPPED_MODEL = Path(__file__).with_name("model")
FLOAT_MODEL = "float32"  # the description of an encoder that is not quantised
STYLE_SCORE = -100.0  # marks the pieces that select a convention
_GPU = "CUDAExecutionProvider"
_GRAPHS = ("encoder", "tags", "arcs", "relations", "spans", "mentions", "antecedents")


class Model(ABC):
    """The encoder and the heads, each a graph from named arrays to arrays."""

    def __init__(self, folder: Path) -> None:
        self.digest = ""
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        classes = json.loads((folder / "classes.json").read_bytes())
        self.values: dict[str, list[str]] = {layer: list(values) for layer, values in classes.items()}

    def style(self, convention: str) -> int:
        """The piece that opens each window and selects a corpus's mention convention."""
        piece: int | None = self.tokenizer.token_to_id(f"<{convention}>")
        if piece is None or piece <= UNKNOWN:
            raise UsageError(f"the model knows no convention {convention!r}; the default is 'news'")
        return piece

    @abstractmethod
    def run(self, graph: str, **inputs: Array) -> list[Array]: ...


def conventions(folder: Path) -> set[str]:
    """The corpora whose mention spans a model can follow."""
    pieces = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    return {piece.strip("<>") for piece, score in pieces if score == STYLE_SCORE}


def model_digest(folder: Path) -> str:
    """Tells models apart. The encoder's large files are left out, since its graph holds their scales."""
    if not (folder / "encoder.onnx").is_file():
        raise InputError(str(folder), "not an exported model: it has no encoder.onnx")
    return hashlib.sha256(b"".join((folder / f"{graph}.onnx").read_bytes() for graph in _GRAPHS)).hexdigest()[:16]


class OnnxModel(Model):
    def __init__(self, folder: Path = SHIPPED_MODEL, threads: int = 0, device: str = "cpu") -> None:
        """`threads=0` uses every core. On "cuda" the encoder runs on the GPU, and the heads still on the CPU."""
        digest = model_digest(folder)
        if device != "cpu" and _GPU not in onnxruntime.get_available_providers():
            raise UsageError("the device 'cuda' needs the onnxruntime-gpu package in place of onnxruntime")
        super().__init__(folder)
        self.digest, self._sessions = digest, {}
        for graph in _GRAPHS:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads if graph == "encoder" else 1  # the heads are too small to share
            options.add_session_config_entry("session.force_spinning_stop", "1")
            options.enable_mem_pattern = False  # every window has another length
            provider = _GPU if graph == "encoder" and device != "cpu" else "CPUExecutionProvider"
            self._sessions[graph] = onnxruntime.InferenceSession(
                folder / f"{graph}.onnx", options, [provider], disabled_optimizers=["SkipLayerNormFusion"]
            )
        encoder = self._sessions["encoder"]
        if device != "cpu" and encoder.get_modelmeta().description != FLOAT_MODEL:
            raise UsageError("a GPU needs a float model; make one with `kg-coref export-model --float`")
        if device != "cpu" and _GPU not in encoder.get_providers():
            raise UsageError("ONNX Runtime could not start CUDA; its message above says why")

    def run(self, graph: str, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._sessions[graph].run(None, inputs)
        return outputs
