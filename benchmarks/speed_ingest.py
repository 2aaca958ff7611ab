"""Whole `ingest` commands, beside encoders alone and beside smaller jobs."""

import os
import time
from dataclasses import replace
from functools import partial
from itertools import cycle, islice

from loky import ProcessPoolExecutor
from timing import COMMAND, copy_store, save, seconds_and_megabytes

from kg_coref import KnowledgeGraph
from kg_coref.analysis.runtime import OnnxModel
from kg_coref.analysis.words import split_words, window_input, windows

CORES = os.cpu_count()
ARTICLES = 738
PEERS = {(12, 768): 5, (6, 768): 5, (24, 1024): 17}  # layers and width: one article in so many is timed
NAME = "Žygimantas Barzdaitis"


def words_in(documents):
    return sum(len(document.text.split()) for document in documents)


def encoder_seconds(shape, inputs):
    """Weights do not change the time, so a peer's are random."""
    if shape is None:
        model = OnnxModel(threads=1)

        def encode(ids):
            model.run("encoder", ids=ids)
    else:
        import torch
        from transformers import BertConfig, BertModel

        layers, width = shape
        sizes = {"hidden_size": width, "intermediate_size": 4 * width, "num_attention_heads": width // 64}
        network = BertModel(
            BertConfig(vocab_size=50_000, num_hidden_layers=layers, **sizes), add_pooling_layer=False
        ).eval()
        torch.set_num_threads(1)

        @torch.inference_mode()
        def encode(ids):
            network(torch.from_numpy(ids)[None])

    encode(max(inputs, key=len))
    started = time.perf_counter()
    for ids in inputs:
        encode(ids)
    return time.perf_counter() - started


def encoder_rate(shape, documents):
    """Words a second with a process a core, which is faster than threads. Loading and tokenising are not counted."""
    model, inputs = OnnxModel(), []
    for words in (split_words(document.text, model.tokenizer) for document in documents):
        inputs += [window_input(words, *window, model.style("news"))[0] for window in windows(words, 0, len(words))]
    shares = [sorted(inputs, key=len)[at::CORES] for at in range(CORES)]
    with ProcessPoolExecutor(CORES) as pool:
        return words_in(documents) * CORES / sum(pool.map(partial(encoder_seconds, shape), shares))


def ingest(bench, documents, *options, into=None, check=lambda graph: None):
    """Words a second, start-up included, and megabytes."""
    with bench.scratch() as folder:
        store = copy_store(into, folder / "store") if into else folder / "store"
        file = save(documents, folder / "articles.jsonl")
        seconds, megabytes = seconds_and_megabytes(COMMAND, "ingest", file, "--store", store, *options)
        check(KnowledgeGraph(store))
    return words_in(documents) / seconds, megabytes


def rates(work, own, against, other):
    return work, f"{own:,.0f} words/s", against, f"{other:,.0f} words/s", f"{own / other:.2f}"


def peers(bench):
    articles = list(islice(cycle(bench.articles), ARTICLES))
    own, megabytes = ingest(bench, articles)
    for (layers, width), step in PEERS.items():
        peer = encoder_rate((layers, width), articles[::step])
        yield rates("`ingest`", own, f"PyTorch float32 encoder alone, {layers} × {width}", peer)
    yield rates("`ingest`", own, "Our encoder alone", encoder_rate(None, articles))
    two, megabytes = (own, megabytes) if CORES == 2 else ingest(bench, articles, "--jobs", 2)
    yield rates(f"`--jobs 2`, {megabytes:.0f} MB a process", two, "`--jobs 1`", ingest(bench, articles, "--jobs", 1)[0])


def long_text(articles, size):
    texts, parts = cycle(articles), []
    while words_in(parts) < size:
        parts.append(next(texts))
    return replace(parts[0], text="\n\n".join([f"Kalbėjo {NAME}.", *(d.text for d in parts), f"Atsisveikino {NAME}."]))


def growth(bench):
    def joins_its_ends(graph):
        query = f'SELECT DISTINCT ?chain {{ ?m nif:anchorOf "{NAME}" ; kg:inChain ?chain }}'
        assert len(graph.rows(query)) == 1

    lithuanian = [article for article in bench.articles if article.language == "lt"]
    (long, most), (short, least) = (
        ingest(bench, [long_text(lithuanian, size)], check=joins_its_ends) for size in (200_000, 20_000)
    )
    yield rates(f"One text of 200,000 words, {most:,.0f} MB", long, f"One of 20,000, {least:,.0f} MB", short)
    articles = list(islice(cycle(bench.articles), 0, ARTICLES, 3))
    late, early = (ingest(bench, articles, into=store)[0] for store in (bench.large, bench.small))
    yield rates(f"{len(articles)} articles into a store of {bench.size:,}", late, "Into a store of 100", early)
