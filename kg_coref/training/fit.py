"""Training every head together."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.utils.data import DataLoader

from kg_coref.analysis.words import split_words
from kg_coref.errors import InputError
from kg_coref.training import corpora
from kg_coref.training.batches import Batches, Example
from kg_coref.training.checkpoint import copy_description, open_network, save_weights, weights_of
from kg_coref.training.gold import project
from kg_coref.training.losses import losses

_HEAD_RATE = 7e-4
_SIZES = {"cuda": (24, 1400, 320), "cpu": (2, 500, 100)}  # documents a batch, pieces a document, candidate mentions


def fit(
    corpus_folder: Path,
    start: Path,
    target: Path,
    steps: int,
    encoder_rate: float = 1.2e-4,
    on_step: Callable[[int, dict[str, float]], object] = lambda step, losses: None,
) -> None:
    """Train the model in `start` on the folder's `*.train.jsonl` files, on any GPU, and save a checkpoint."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    net, tokenizer = open_network(start).to(device).train(), Tokenizer.from_file(str(start / "tokenizer.json"))
    sets: dict[str, list[Example]] = {}
    for name, path in corpora.files(corpus_folder, "train").items():
        texts = (
            (record, split_words(record["text"], tokenizer)) for record in corpora.records(path) if record["words"]
        )
        sets[name] = [(words, project(record, words, net.classes)) for record, words in texts]
    if not sets:
        raise InputError(str(corpus_folder), "has no file named like lt_news.train.jsonl")
    styles = {name: style for name in sets if (style := tokenizer.token_to_id(corpora.style_token(name)))}
    documents, pieces, candidates = _SIZES[device]
    on_gpu = device == "cuda"
    batches = Batches(sets, styles, list(net.sizes), documents, pieces)
    loader = DataLoader(batches, batch_size=None, num_workers=8 * on_gpu, pin_memory=on_gpu)
    heads = [parameter for name, parameter in net.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW(
        [{"params": net.encoder.parameters()}, {"params": heads}], betas=(0.9, 0.98), weight_decay=0.05, fused=on_gpu
    )
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every batch shape
    for step, batch in enumerate(islice(loader, steps)):
        done = step / steps
        for group, rate in zip(optimiser.param_groups, (encoder_rate, _HEAD_RATE), strict=True):
            group["lr"] = rate * min(done / 0.04 + 0.01, 1, (1 - done) / 0.8)
        with torch.autocast(device, torch.bfloat16, enabled=on_gpu):
            parts = losses(
                net, {name: values.to(device, non_blocking=True) for name, values in batch.items()}, candidates
            )
        optimiser.zero_grad()
        torch.autograd.backward(torch.stack(list(parts.values())).sum())
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimiser.step()
        on_step(step, {name: loss.item() for name, loss in parts.items()})
    copy_description(start, target)
    save_weights(weights_of(net), target)
