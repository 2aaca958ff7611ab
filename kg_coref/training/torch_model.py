"""A checkpoint behind the interface that analysis runs, to score it or to label text before it is exported."""

from pathlib import Path

import torch

from kg_coref.analysis.runtime import Model
from kg_coref.analysis.words import Array
from kg_coref.training.checkpoint import open_network
from kg_coref.training.heads import heads


class TorchModel(Model):
    def __init__(self, folder: Path, dropout: float = 0) -> None:
        """`dropout` stays on in the encoder, to make it err."""
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._net = open_network(folder).to(self._device)
        for module in self._net.encoder.train(dropout > 0).modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = dropout
        self._heads = heads(self._net)
        super().__init__(folder)

    @torch.no_grad()
    def run(self, graph: str, **inputs: Array) -> list[Array]:
        tensors = {name: torch.tensor(values, device=self._device) for name, values in inputs.items()}
        if graph == "encoder":
            return [self._net.pieces(tensors["ids"][None]).cpu().numpy()]
        head = self._heads[graph]
        return [output.cpu().numpy() for output in head.run(self._net, *(tensors[name] for name in head.example))]
