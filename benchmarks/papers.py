"""Each resolver on each dev set beside the papers' figures, and Lima's comparison of semantic bases, as Markdown.

usage: papers.py CORPORA_FOLDER LEXICAL_FOLDER [DATA_NOUN]

LEXICAL_FOLDER has omw/ and a ConceptNet dump. DATA_NOUN is Princeton WordNet 3.0's, which gives OMW its hypernyms.
"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from kg_coref import Parameters, Resolver
from kg_coref.api.corpora import compare, read_corpus
from kg_coref.evaluation.scoring import Settings
from kg_coref.formats.records import to_corpus_document
from kg_coref.knowledge.directory import starter_directory
from kg_coref.pipeline import Network, analyse_all, annotated

RESOLVERS = ("hybrid", "model", "zitkus", "corp", "wsd")
OMW = {"lt": "data-lit", "es": "data-spa", "pt": "data-por", "pl": "data-pol", "ru": "wikt-rus", "en": "wikt-eng"}
ROWS = [  # the dev set, the metric, and the figure that a paper has for its own corpus
    ("lt_news", "conll", ""),
    ("lt_news", "thesis_macro", "70.0 (Žitkus)"),
    ("lt_news", "thesis_micro", "77.4 (Žitkus)"),
    ("lt_news", "thesis_scheme", "42.0 (Žitkus)"),
    *((f"{language}_news", "conll", "") for language in ("en", "es", "pt", "ru", "pl")),
    ("pt_correfpt", "conll", "51.9 (Lima)"),
    ("pt_summit", "conll", "47.8 (Lima)"),
    ("es_ancora", "conll", ""),
    ("es_ancora", "pairs", "28.8 (Díaz)"),
    ("ru_rucor", "conll", "76.2 (RU-EVAL)"),
    ("ru_rucor", "anaphora_soft", "77.8 (RU-EVAL)"),
    ("ru_rucor", "anaphora_strict", "69.4 (RU-EVAL)"),
    ("en_litbank", "conll", ""),
    ("en_ontogum", "conll", ""),
]
LIMA = {"None": "51.9 / 47.8", "ConceptNet": "51.8 / 47.8"}


@cache
def analysed(corpus):
    key = list(read_corpus(Path(sys.argv[1], f"{corpus}.dev.jsonl.xz")))
    texts = (replace(document, markup=None) for document in key)
    return key, list(analyse_all(texts, Network(convention=corpus.partition("_")[2])))


@cache
def results(corpus, resolver):
    key, analyses = analysed(corpus)
    response = [to_corpus_document(annotated(analysis, starter_directory(), resolver)) for analysis in analyses]
    return compare(key, response, Settings(), []).results()


def wordnet(name):
    [path] = Path(sys.argv[2], "omw").glob(f"wn-{name}.tab*")
    return str(path), sys.argv[3] if sys.argv[3:] else "/usr/share/wordnet/data.noun"


def cell(corpus, metric, name, with_interval=False, **parameters):
    score = results(corpus, Resolver(name, Parameters(**parameters)))[metric]
    low, high = score["interval"]
    return f"{100 * score['f1']:.1f}" + f" ({100 * low:.0f}–{100 * high:.0f})" * with_interval


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    print_row("Dev set", "F1", *(f"`{name}`" for name in RESOLVERS), "Paper")
    print_row(*["---"] * 8)
    for corpus, metric, published in ROWS:
        bases = {"wsd": wordnet(OMW[corpus[:2]])}
        cells = (cell(corpus, metric, name, name == "hybrid", bases=bases.get(name, ())) for name in RESOLVERS)
        print_row(corpus, metric, *cells, published)
    print()
    print_row("Base", "Window 1", "Window 3", "No window", "Lima, window 1")
    print_row(*["---"] * 5)
    conceptnet = tuple(map(str, Path(sys.argv[2]).glob("conceptnet*")))
    bases = {
        "None": (),
        "OpenWordnet-PT": wordnet("data-por"),
        "Wiktionary": wordnet("wikt-por"),
        "ConceptNet": conceptnet,
    }
    for name, paths in bases.items():
        cells = (
            " / ".join(
                cell(c, "conll", "corp", bases=paths, hypernym_window=window) for c in ("pt_correfpt", "pt_summit")
            )
            for window in (1, 3, None)
        )
        print_row(name, *cells, LIMA.get(name, ""))


if __name__ == "__main__":
    main()
