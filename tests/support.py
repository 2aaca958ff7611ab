"""Helpers that tests in several folders share."""

import datetime
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from pathlib import Path

import pytest

import kg_coref
from kg_coref import Document
from kg_coref.formats.building import clusters_of
from kg_coref.graph.writer import writing
from kg_coref.markup import Markable, Markup, Reference
from kg_coref.search.index import catch_up

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "kg_coref"]
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the outside corpora and suites are not at hand")


def day(text):
    return text and datetime.date.fromisoformat(text)


def article(id, text, language="lt", date=None, **fields):
    return Document(id, text, language, day(date), **fields)


@cache
def resolved(text, language, date=None, resolver="hybrid"):
    return kg_coref.to_record(kg_coref.resolve(text, language, day(date), resolver=resolver))


def span_of(record, words):
    """The second "He" is "He#2"."""
    text, _, nth = words.partition("#")
    return list(re.finditer(rf"(?<!\w){re.escape(text)}(?!\w)", record["text"]))[int(nth or 1) - 1].span()


def mention_of(record, words):
    """(entity, mention) for the shortest mention that covers the words."""
    start, end = span_of(record, words)
    found = [(e, m) for e in record["entities"] for m in e["mentions"] if m["start"] <= start and end <= m["end"]]
    return min(found, key=lambda pair: pair[1]["end"] - pair[1]["start"], default=(None, None))


def entity_of(record, words):
    return mention_of(record, words)[0]


def individual(graph, document, words):
    """The IRI that the first mention with these words refers to."""
    query = """SELECT ?entity { VALUES ?words { "" }
      ?mention nif:anchorOf ?words ; itsrdf:taIdentRef ?entity ; nif:beginIndex ?start } ORDER BY ?start"""
    return graph.rows(query, {"words": words}, document=document)[0]["entity"]


def quads(graph):
    """The whole store, less the redirects from retired IRIs."""
    return {str(quad) for quad in graph.storage.newest().store if not quad.predicate.value.endswith("isReplacedBy")}


@contextmanager
def tampering(graph):
    """The Oxigraph store itself, to put in what the product never would."""
    with writing(graph.storage, catch_up) as writer:
        writer.set_facts(writer.register.facts())  # so that there is something to commit
        yield writer.store


def run(*arguments, stdin="", env=None, cwd=None):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("KG_COREF")} | (env or {})
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", env=environment, cwd=cwd
    )


@contextmanager
def serving(store, *options, token=""):
    """A real server on loopback. Yields its URL and its process."""
    command = [*COMMAND, "serve", "--store", str(store), "--port", "0", *options]
    environment = os.environ | {"KG_COREF_TOKEN": token}
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=environment) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Serving"), line + process.stderr.read()
            yield line.split()[-1].rstrip("/"), process
        finally:
            process.terminate()


def marked(text, id="a", language="en", links=()):
    """A corpus document from "[Eva]1 sang. [She]1 left". `links` are (mention, antecedent, code), by number."""
    plain, mentions, opened = "", [], []
    for part in re.split(r"(\[|\]\d+)", text):
        if part == "[":
            opened.append(len(plain))
        elif part.startswith("]"):
            mentions.append((part[1:], Markable.at(opened.pop(), len(plain))))
        else:
            plain += part
    references = tuple(Reference(mentions[a][1], (mentions[b][1],), code) for a, b, code in links)
    return Document(id, plain, language, markup=Markup(clusters=clusters_of(mentions), references=references))


def chains_of(document):
    """Each chain of several mentions. Offsets count letters only, since tokenised formats do not keep spaces."""
    letters = [0, *accumulate(not char.isspace() and char != "_" for char in document.text)]
    chains = (
        frozenset(tuple((letters[start], letters[end]) for start, end in mention.spans) for mention in cluster.mentions)
        for cluster in document.markup.clusters
    )
    return {chain for chain in chains if len(chain) > 1}
