"""An exported model folder, opened in ONNX Runtime."""

import json
from abc import ABC, abstractmethod
from pathlib import Path

import onnxruntime
from tokenizers import Tokenizer

from kg_coref.analysis.words import UNKNOWN, Array
from kg_coref.errors import InputError, UsageError

SHIPPED_MODEL = Path(__file__).with_name("model")
_GRAPHS = ("encoder", "tags", "arcs", "relations", "spans", "mentions", "antecedents")


class Model(ABC):
    """The encoder and the heads, each a graph from named arrays to arrays."""

    def __init__(self, folder: Path) -> None:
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


class OnnxModel(Model):
    def __init__(self, folder: Path = SHIPPED_MODEL, threads: int = 0) -> None:
        """`threads=0` uses every core."""
        if not (folder / "encoder.onnx").is_file():
            raise InputError(str(folder), "not an exported model: it has no encoder.onnx")
        super().__init__(folder)
        self._sessions = {}
        for graph in _GRAPHS:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads if graph == "encoder" else 1  # the heads are too small to share
            options.add_session_config_entry("session.force_spinning_stop", "1")
            options.enable_mem_pattern = False  # every window has another length
            self._sessions[graph] = onnxruntime.InferenceSession(folder / f"{graph}.onnx", options)

    def run(self, graph: str, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._sessions[graph].run(None, inputs)
        return outputs
