"""Training every head together."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.utils.data import DataLoader

from kg_coref.analysis.words import split_words
from kg_coref.reading.files import replacing
from kg_coref.training.batches import Batches, Example
from kg_coref.training.checkpoint import copy_description, open_network, save_weights, weights_of
from kg_coref.training.corpora import Corpus, Record
from kg_coref.training.gold import project
from kg_coref.training.losses import losses

SAVE_SECONDS = 120.0  # the most work that a crash can lose
_HEAD_FACTOR = 6  # the heads learn this much faster than the encoder
_SIZES = {"cuda": (24, 1400, 320), "cpu": (4, 900, 200)}  # documents a batch, pieces a document, candidate mentions
_FIXED_SHARE = 4  # on a CPU the embeddings and one layer in so many, the lowest, do not learn


def fit(
    corpora: Mapping[Corpus, Sequence[Record]],
    start: Path,
    target: Path,
    steps: int,
    rate: float,
    device: str = "cpu",
    on_step: Callable[[int, dict[str, float]], object] = lambda step, losses: None,
    seed: int = 0,
) -> None:
    """Train the model in `start`, and save a checkpoint. A run that was interrupted goes on from `target`."""
    torch.manual_seed(0)
    net, tokenizer = open_network(start).to(device).train(), Tokenizer.from_file(str(start / "tokenizer.json"))
    sets: dict[Corpus, list[Example]] = {}
    for corpus, records in corpora.items():
        texts = ((record, split_words(record["text"], tokenizer)) for record in records)
        sets[corpus] = [(words, project(record, words, net.classes)) for record, words in texts]
    styles = {corpus: tokenizer.token_to_id(f"<{corpus.convention}>") or 0 for corpus in sets if corpus.convention}
    documents, pieces, candidates = _SIZES[device]
    on_gpu, state_path, first = device == "cuda", target / "state.pt", 0
    in_bfloat = on_gpu or any(torch.cpu.get_capabilities().get(f"{unit}_bf16") for unit in ("amx", "avx512"))
    if not on_gpu:
        layers = net.encoder.encoder.layer
        for module in (net.encoder.embeddings, *layers[: len(layers) // _FIXED_SHARE]):
            module.requires_grad_(False)
    heads = [parameter for name, parameter in net.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW(
        [{"params": net.encoder.parameters()}, {"params": heads}], betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    copy_description(start, target)
    if state_path.is_file():
        state = torch.load(state_path, device)
        net.load_state_dict(state["net"])
        optimiser.load_state_dict(state["optimiser"])
        first = state["step"]
    batches = Batches(sets, styles, list(net.sizes), documents, pieces)
    loader = DataLoader(batches, batch_size=None, num_workers=8 * on_gpu, pin_memory=on_gpu)
    random.seed(seed * steps + first)
    torch.manual_seed(seed * steps + first)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every batch shape
    done, saved = first, time.monotonic()

    def save() -> None:
        with replacing(state_path) as stream:
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": done}, stream)

    try:
        for step, batch in zip(range(first, steps), loader, strict=False):
            for group, factor in zip(optimiser.param_groups, (1, _HEAD_FACTOR), strict=True):
                group["lr"] = rate * factor * min((step + 1) / steps / 0.04, 1, (1 - step / steps) / 0.8)
            with torch.autocast(device, torch.bfloat16, enabled=in_bfloat):
                parts = losses(
                    net, {name: rows.to(device, non_blocking=True) for name, rows in batch.items()}, candidates
                )
            optimiser.zero_grad()
            torch.autograd.backward(torch.stack(list(parts.values())).sum())
            torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
            optimiser.step()
            done = step + 1
            if time.monotonic() - saved > SAVE_SECONDS:
                save()
                saved = time.monotonic()
            on_step(step, {name: loss.item() for name, loss in parts.items()})
    except KeyboardInterrupt:
        save()
        raise
    save_weights(weights_of(net), target)
