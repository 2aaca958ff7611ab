"""Build a large store without the network, from a small one's analyses with other names and dates.

usage: replay.py SMALL_STORE NEW_STORE DOCUMENTS
"""

import datetime
import gc
import random
import sys
import time
from dataclasses import replace
from itertools import count, islice

from kg_coref import KnowledgeGraph, Resolver
from kg_coref.graph.documents import read_analysis
from kg_coref.graph.nodes import Graph
from kg_coref.graph.staging import stage
from kg_coref.graph.vocabulary import KG, RDF
from kg_coref.graph.writer import writing
from kg_coref.languages import load_language
from kg_coref.languages.wording import unaccented
from kg_coref.search.index import catch_up
from kg_coref.semantics.statements import annotate

CONSONANTS = dict(zip("bdgklmnprstvz", "бдгклмнпрствз", strict=True))
VOWELS = dict(zip("aeiou", "аеиоу", strict=True))
UNCHANGED = 8  # one round in so many keeps its names, so that some individuals are in many documents
COMMIT_EVERY = 100


def varied(analysis, turn):
    """The last word of each person's and organisation's name begins otherwise, alike in every language. Places stay."""
    text, tokens = list(analysis.document.text), list(analysis.tokens)
    ends = {name.end for name in analysis.names if name.type != "LOC" and turn % UNCHANGED}
    for at, token in enumerate(tokens):
        if len(token.text) > 4 and token.text.istitle() and token.end in ends:
            chance = random.Random(
                f"{turn} {unaccented(load_language(analysis.language).romanised(token.text.lower()))[:3]}"
            )
            latin = [chance.choice(list(letters)) for letters in (CONSONANTS, VOWELS, CONSONANTS)]
            start = "".join((CONSONANTS | VOWELS)[letter] for letter in latin) if token.text >= "Ѐ" else "".join(latin)
            text[token.start : token.start + 3] = start.title()
            tokens[at] = token._replace(text=start.title() + token.text[3:], lemma=start + token.lemma[3:])
    document = analysis.document
    date = (document.date or datetime.date(2018, 1, 1)) + datetime.timedelta(30 * turn)
    document = replace(document, id=f"{document.id}~{turn}", text="".join(text), date=date)
    return replace(analysis, document=document, tokens=tuple(tokens))


def replay(source, target, size):
    store = KnowledgeGraph(source).storage.newest().store
    graph = KnowledgeGraph(target)
    if graph.storage.exists and graph.rows("SELECT (COUNT(*) AS ?n) { ?d a kg:Document }")[0]["n"] >= size:
        return
    nodes = sorted(Graph(store, None).subjects(RDF.type, KG.Document), key=str)
    analyses, started = [read_analysis(store, node) for node in nodes], time.monotonic()
    gc.freeze()
    with writing(graph.storage, catch_up) as writer:
        stream = (varied(analysis, turn) for turn in count() for analysis in analyses)
        for done, analysis in enumerate(islice(stream, size), 1):
            if not writer.stored(analysis.document.id):
                writer.put(stage(annotate(analysis, writer.directory, Resolver()), writer.iris))
            if done % COMMIT_EVERY == 0:
                writer.commit()
                print(f"{done} documents, {time.monotonic() - started:.0f} s", file=sys.stderr)
        writer.compact()  # or another server that is given a copy would compact that, and race on other files


if __name__ == "__main__":
    replay(sys.argv[1], sys.argv[2], int(sys.argv[3]))
