"""Corpora with a JSON object a line: the jsonlines of neural resolvers, and the format that training reads."""

import json
from dataclasses import replace
from typing import Any

from kg_coref.document import Document
from kg_coref.formats.building import Offsets, TextBuilder, clusters_of, cycles, with_references
from kg_coref.formats.tokens import Tokens
from kg_coref.markup import Markable, Markup, Word

Record = dict[str, Any]
_TAGS = {"lemmas": "lemma", "upos": "upos", "feats": "feats", "heads": "head", "deprels": "deprel"}


def json_line(record: Record) -> str:
    """Some readers split lines at these three too."""
    return json.dumps(record, ensure_ascii=False).translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)}) + "\n"


def from_jsonlines(record: Record, document: Document) -> Document:
    text = TextBuilder()
    for sentence in record["sentences"]:
        for at, form in enumerate(sentence):
            text.add(form, not at)
    chains = record.get("predicted_clusters", record.get("clusters"))
    mentions = ((at, text.markable(*span[:2])) for at, chain in enumerate(chains or ()) for span in chain)
    markup = text.markup(None if chains is None else clusters_of(mentions))
    return replace(document, id=str(record.get("doc_key", document.id)), text=text.text, markup=markup)


def to_jsonlines(document: Document) -> Record:
    tokens, clusters = Tokens(document), (document.markup or Markup()).clusters or ()
    sentences = [[tokens.words[at].form for at in sentence] for sentence in tokens.sentences]
    return {
        "doc_key": document.id,
        "sentences": sentences,
        "speakers": [["-"] * len(sentence) for sentence in sentences],
        "clusters": [list(dict.fromkeys(map(tokens.bounds, cluster.mentions))) for cluster in clusters],
    }


def from_corpus(record: Record, document: Document) -> Document:
    offsets = Offsets(document.text)
    layers = {field: record[key] for key, field in _TAGS.items() if key in record}
    words = []
    for at, given in enumerate(record["words"]):
        [(start, end)], tags = offsets(*given).spans, {field: values[at] for field, values in layers.items()}
        words.append(Word(start, end, offsets.text[start:end], **{k: v for k, v in tags.items() if v != "_"}))
    if record.get("auto_heads"):
        words = [word._replace(head=None, deprel="") for word in words]
    for at in cycles(words):  # a parser's labels may have them
        words[at] = words[at]._replace(head=-1, deprel="root")

    def span(first: int, stop: int) -> tuple[int, int]:
        if not 0 <= first < stop <= len(words):
            raise ValueError(f"a span on words {first} to {stop} lies outside the text")
        return words[first].start, words[stop - 1].end

    mentions = [
        (at, Markable((span(first, stop),), None if head in ([], [None]) else span(head[0], head[0] + 1)))
        for at, cluster in enumerate(record.get("clusters", ()))
        for first, stop, *head in cluster
    ]
    mentions += [(at, Markable((span(verb, verb + 1),), gap="nsubj")) for at, verb in record.get("zeros", ())]
    codes = {span(first, stop): code for first, stop, code in record.get("codes", ())}
    markup = Markup(
        tuple(words),
        tuple(record["sentences"]),
        clusters_of(mentions, dict(record.get("splits", ()))) if "clusters" in record else None,
        names=tuple((*span(first, stop), kind) for first, stop, kind in record["names"]) if "names" in record else None,
        name_types=tuple(record.get("name_labels", Markup().name_types)),
        convention=record.get("source") or "",
    )
    coded = {mention: codes[mention.spans[0]] for _, mention in mentions if mention.spans[0] in codes}
    return replace(document, text=offsets.text, source=None, markup=with_references(markup, coded))


def to_corpus(document: Document) -> Record:
    tokens, markup = Tokens(document), document.markup or Markup()

    def edges(mention: Markable) -> list[int]:
        first, last = tokens.bounds(mention)
        return [first, last + 1]

    record: Record = {"id": document.id, "lang": document.language, "text": document.text}
    record |= {"source": markup.convention or None, "date": document.date and document.date.isoformat()}
    record |= {"words": [word[:2] for word in tokens.words], "sentences": [s.start for s in tokens.sentences]}
    for key, field in _TAGS.items():
        values = [getattr(word, field) for word in tokens.words]
        if any(value not in ("", None) for value in values) and None not in values:
            record[key] = ["_" if value == "" else value for value in values]
    if markup.names is not None:
        record["names"] = [[*edges(Markable.at(start, end)), kind] for start, end, kind in markup.names]
        record["name_labels"] = markup.name_types
    if (clusters := markup.clusters) is not None:
        record["clusters"] = [[[*edges(m), tokens.head(m)] for m in c.mentions if not m.gap] for c in clusters]
        record["zeros"] = [[at, edges(m)[0]] for at, c in enumerate(clusters) for m in c.mentions if m.gap]
        record["splits"] = [[at, cluster.members] for at, cluster in enumerate(clusters) if cluster.members]
        chained = {mention for cluster in clusters for mention in cluster.mentions}
        links = [link for link in markup.references if link.code and link.referent in chained]
        if links := [link for link in links if not link.code.startswith(("ey", "ev"))]:
            record["codes"] = [[*edges(link.referent), link.code] for link in links]
    return record
