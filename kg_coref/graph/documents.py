"""A document's graph: its text, mentions, chains and statements, and the analysis that relinking starts from."""

import base64
import datetime
import json
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Store

from kg_coref.document import (
    NAME_CLASSES,
    Analysis,
    Annotation,
    Document,
    Kind,
    Name,
    Proposal,
    Resolution,
    Statement,
    StatementKind,
    Token,
)
from kg_coref.graph.excerpts import excerpts
from kg_coref.graph.nodes import Graph, Value, first_text, quads
from kg_coref.graph.vocabulary import CLASSES, DCTERMS, ITSRDF, KG, NIF, PROV, RDF, RDFS, SCHEMA, XSD
from kg_coref.linking.profiles import digest
from kg_coref.markup import Cluster, Markable, Markup, Word
from kg_coref.parameters import Resolver

METADATA = {
    "title": SCHEMA.headline,
    "url": SCHEMA.url,
    "source": KG.outlet,
    "author": DCTERMS.creator,
    "section": SCHEMA.articleSection,
}


def typed(name: str) -> list[tuple[NamedNode, Value]]:
    return [(RDF.type, kind) for kind in CLASSES[name]]


def fingerprint(document: Document, resolver: Resolver) -> str:
    """Equal for inputs that would be stored alike, if their languages are. Detecting that is too slow to repeat."""
    metadata = (getattr(document, field) for field in METADATA)
    return digest(
        resolver.record(),
        document.id,
        document.text,
        str(document.date),
        document.time and document.time.isoformat("seconds"),
        *metadata,
        _given(document),
    )


def _given(document: Document) -> list[Any] | None:
    """The tokens and chains that came with the text, as plain lists."""
    markup = document.markup
    return [markup.words, markup.sentences, markup.clusters] if markup else None


def _markup(words: Any, sentences: Any, clusters: Any) -> Markup:
    def mention(spans: Any, head: Any, gap: str, nodes: Any) -> Markable:
        return Markable(tuple(map(tuple, spans)), head and tuple(head), gap, tuple(nodes))

    found = (
        Cluster(tuple(mention(*m) for m in mentions), tuple(members), kind)
        for mentions, members, kind in clusters or ()
    )
    return Markup(tuple(Word(*word) for word in words), tuple(sentences), None if clusters is None else tuple(found))


def _pack(analysis: Analysis) -> Literal:
    """Tokens go by column, which compresses far better than by row, and without the text that the document has."""
    columns = [column for at, column in enumerate(zip(*analysis.tokens, strict=True)) if Token._fields[at] != "text"]
    parts = [columns, analysis.names, analysis.proposals, _given(analysis.document)]
    packed = json.dumps(parts, ensure_ascii=False, separators=(",", ":"))
    return Literal(base64.b64encode(zlib.compress(packed.encode(), 4)).decode(), datatype=XSD.base64Binary)


def read_document(store: Store, node: NamedNode) -> Document:
    """Without the tokens and chains that came with it, which its analysis has."""
    return _document(Graph(store, node).about(node))


def _document(about: dict[NamedNode, list[Any]], given: Any = None) -> Document:
    date, time = first_text(about, SCHEMA.datePublished), first_text(about, KG.timePublished)
    metadata: dict[str, Any] = {field: first_text(about, predicate) or None for field, predicate in METADATA.items()}
    return Document(
        id=first_text(about, DCTERMS.identifier),
        text=first_text(about, NIF.isString),
        language=first_text(about, SCHEMA.inLanguage),
        date=datetime.date.fromisoformat(date) if date else None,
        time=datetime.time.fromisoformat(time) if time else None,
        markup=given and _markup(*given),
        **metadata,
    )


def read_analysis(store: Store, node: NamedNode) -> Analysis:
    about = Graph(store, node).about(node)
    columns, names, proposals, given = json.loads(zlib.decompress(base64.b64decode(first_text(about, KG.analysis))))
    document = _document(about, given)
    tokens = (Token(start, end, document.text[start:end], *rest) for start, end, *rest in zip(*columns, strict=True))
    return Analysis(
        document,
        document.language or "",
        tuple(tokens),
        tuple(Name(*name) for name in names),
        tuple(Proposal(*rest, tuple(map(tuple, antecedents))) for *rest, antecedents in proposals),  # type: ignore[call-arg]
        model=first_text(about, KG.model),
    )


class DocumentNodes:
    """The IRIs within one document."""

    def __init__(self, node: NamedNode, resolution: Resolution) -> None:
        self.document = node
        self.mentions = [self.part(f"char={mention.start},{mention.end}") for mention in resolution.mentions]
        self.chains = [
            self.part(f"chain={self.mentions[c.dominant].value.rpartition('=')[2]}") for c in resolution.chains
        ]

    def part(self, fragment: str) -> NamedNode:
        return NamedNode(f"{self.document.value}#{fragment}")


def _statement(
    statement: Statement, resolution: Resolution, nodes: DocumentNodes, entity_of: Mapping[int, NamedNode]
) -> Iterator[tuple[NamedNode, Value]]:
    yield from typed(statement.kind)
    yield from ((PROV.wasDerivedFrom, nodes.document), (KG.start, statement.start), (KG.end, statement.end))
    is_saying = statement.kind in (StatementKind.QUOTATION, StatementKind.REPORT)
    part = "speaker" if is_saying else "subject"
    for name, mention in ((part, statement.subject), ("object", statement.object)):
        if mention is not None:
            yield from ((KG[name], entity_of[mention]), (KG[f"{name}Mention"], nodes.mentions[mention]))
    yield KG.predicate, statement.predicate
    if statement.kind == StatementKind.ACTION:
        yield KG.negated, statement.negated
    yield KG.content, resolution.document.text[statement.start : statement.end]


def document_quads(annotation: Annotation, nodes: DocumentNodes) -> Iterator[Quad]:
    """The chain of a person, organisation or place stands in for its individual, which only the store knows."""
    resolution, graph = annotation.resolution, nodes.document
    document, language = resolution.document, resolution.analysis.language
    about: list[tuple[NamedNode, Value]] = [
        (DCTERMS.identifier, document.id),
        (NIF.isString, document.text),
        (NIF.beginIndex, 0),
        (NIF.endIndex, len(document.text)),
        (SCHEMA.inLanguage, language),
        (SCHEMA.datePublished, Literal(document.date.isoformat(), datatype=XSD.date) if document.date else None),
        (KG.timePublished, Literal(document.time.isoformat("seconds"), datatype=XSD.time) if document.time else None),
        (KG.resolver, resolution.resolver.name),
        (KG.parameters, resolution.resolver.parameters_text()),
        (KG.model, resolution.analysis.model),
        (KG.fingerprint, fingerprint(document, resolution.resolver)),
        (KG.analysis, _pack(resolution.analysis)),
        *((predicate, getattr(document, field)) for field, predicate in METADATA.items()),
    ]
    yield from quads(graph, [*typed("Document"), *about], graph)

    entities = nodes.chains
    entity_of = {mention: entities[at] for at, chain in enumerate(resolution.chains) for mention in chain.mentions}
    for chain, node in zip(resolution.chains, nodes.chains, strict=True):
        label = Literal(chain.label, language=language)
        about = [(KG.dominantMention, nodes.mentions[chain.dominant])]
        if chain.type in NAME_CLASSES.values():
            about += [
                (RDF.type, KG.Chain),
                (PROV.wasDerivedFrom, graph),
                (KG.baseForm, label),
                (KG.entityClass, KG[chain.type]),
            ]
            about += [(KG.namedClass, KG[chain.type])] * (resolution.mentions[chain.dominant].kind == Kind.NAME)
            yield from (Quad(nodes.mentions[mention], KG.inChain, node, graph) for mention in chain.mentions)
        else:
            about += [*typed(chain.type), (RDFS.label, label)]
        for member in chain.members:
            about += [
                (KG.member, entities[member]),
                (KG.memberMention, nodes.mentions[resolution.chains[member].dominant]),
            ]
        yield from quads(node, about, graph)

    for at, (mention, node) in enumerate(zip(resolution.mentions, nodes.mentions, strict=True)):
        about = [(NIF.referenceContext, graph), (NIF.anchorOf, resolution.text_of(at))]
        about += [(NIF.beginIndex, mention.start), (NIF.endIndex, mention.end)]
        if at in entity_of:
            about += [*typed("Mention"), (KG.kind, mention.kind.value), (ITSRDF.taIdentRef, entity_of[at])]
        else:
            about.append((RDF.type, NIF.Phrase))
        yield from quads(node, about, graph)

    for at, link in enumerate(resolution.links):
        node, about = nodes.mentions[link.referent], []
        if link.joins_nothing:  # its referent may have a link of its own within a chain
            node, about = nodes.part(f"link={at}"), [(RDF.type, KG.PhraseLink), (KG.referent, node)]
        about += [(KG.antecedent, nodes.mentions[mention]) for mention in link.antecedents]
        confidence = Literal(f"{link.confidence:g}", datatype=XSD.decimal)
        about += [(KG.linkCode, link.code), (KG.linkedBy, link.by), (KG.confidence, confidence)]
        yield from quads(node, about, graph)

    cut = excerpts(document.text, annotation.statements)
    for at, statement in enumerate(annotation.statements):
        about = [*_statement(statement, resolution, nodes, entity_of), (KG.excerpt, cut.get(at))]
        yield from quads(nodes.part(f"statement={at}"), about, graph)
