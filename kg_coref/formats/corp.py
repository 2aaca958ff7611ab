"""CORP's XML and HTML, as Figures 4.1 and 4.2 of Lima's dissertation show them."""

import re
from collections import defaultdict
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from kg_coref.document import Document
from kg_coref.formats.tokens import Tokens
from kg_coref.markup import Markable, Markup

_TAGS = {"NOUN": "n", "PROPN": "prop", "VERB": "v", "AUX": "v", "DET": "art", "ADP": "prp", "PRON": "pron"}
_TAGS |= {"CCONJ": "conj-c", "SCONJ": "conj-s", "PUNCT": "punc"}
_CATEGORIES = {"person": "PES", "organization": "ORG|LOC", "location": "ORG|LOC", "place": "ORG|LOC"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _word(parent: Element, tokens: Tokens, at: int) -> None:
    word = tokens.words[at]
    features = "=".join(re.findall(r"\b(?:Gender|Number)=(\w)", word.feats))
    tag = _TAGS.get(word.upos, word.upos.lower() or word.xpos)
    SubElement(parent, f"word_{at}", token=word.form, lemma=word.lemma, pos=tag, features=features)


def write_xml(document: Document) -> dict[str, str]:
    tokens, text, root = Tokens(document), document.text, Element("ConteudoXML")
    SubElement(root, "Texto", conteudo=text)
    sentences, words, chains, unique = (
        SubElement(root, n) for n in ("Sentencas", "Tokens", "Cadeias", "Mencoes_Unicas")
    )
    sentence_of = {}
    for number, sentence in enumerate(tokens.sentences, 1):
        content = text[tokens.words[sentence[0]].start : tokens.words[sentence[-1]].end]
        SubElement(sentences, f"Sentenca_{number}", conteudo=content)
        for at in sentence:
            sentence_of[at] = number
            _word(words, tokens, at)
    count = 0
    for number, cluster in enumerate((document.markup or Markup()).clusters or ()):
        parent = SubElement(chains, f"Cadeia_{number}") if len(cluster.mentions) > 1 else unique
        for mention in cluster.mentions:
            (first, last), head, count = tokens.bounds(mention), tokens.head(mention), count + 1
            attributes = {
                "id": str(count),
                "tokens": f"{first}...{last}",
                "nucleo": "" if head is None else tokens.words[head].form,
                "sintagma": text[mention.start : mention.end],
                "Categoria": _CATEGORIES.get(cluster.type.lower(), "OUTRO"),
                "sentenca": str(sentence_of[first]),
            }
            phrase = SubElement(parent, "sn", attributes)
            for at in range(first, last + 1):
                _word(phrase, tokens, at)
    indent(root)
    return {
        "{}.xml": '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_IN_XML.sub(" ", tostring(root, "unicode")) + "\n"
    }


def write_html(document: Document) -> dict[str, str]:
    Tokens(document)  # refuses a document that has no text
    text, opening, closing = document.text, defaultdict[int, str](str), defaultdict[int, str](str)
    chains = [cluster for cluster in (document.markup or Markup()).clusters or () if len(cluster.mentions) > 1]
    numbered = [(mention, number) for number, chain in enumerate(chains) for mention in chain.mentions]

    def colour(number: int) -> str:
        return f'style="color: hsl({number * 137 % 360} 70% 32%)"'

    def words(mention: Markable) -> str:
        return escape(" … ".join(text[start:end] for start, end in mention.spans))

    for mention, number in sorted(numbered, key=lambda pair: (pair[0].start, -pair[0].end)):
        opening[mention.start] += f"<b {colour(number)}>["
        closing[mention.end] = f' <a href="#cadeia-{number}">[{number}]</a>]</b>' + closing[mention.end]
    body = "".join(opening.get(at, "") + escape(char) + closing.get(at + 1, "") for at, char in enumerate(text))
    lists = "".join(
        f'<section id="cadeia-{number}"><h3 {colour(number)}>CADEIA: [{number}]</h3><ul>'
        + "".join(f"<li>{words(mention)}</li>" for mention in chain.mentions)
        + "</ul></section>\n"
        for number, chain in enumerate(chains)
    )
    page = f"""<!doctype html>
<html lang="{escape(document.language or "pt")}"><meta charset="utf-8"><title>{escape(document.id)}</title>
<body style="max-width: 50em; margin: 2em auto; font-family: sans-serif; line-height: 1.6">
<p style="white-space: pre-wrap">{body}</p>
<h2 lang="pt">Cadeias de Correferência</h2>
{lists}</body></html>
"""
    return {"{}.html": page}
