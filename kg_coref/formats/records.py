"""An annotation as the JSON object that `resolve --format jsonl` prints, and as a document of a corpus."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kg_coref.document import ABSTRACT, FEATURES, Annotation, Document, Link, Token
from kg_coref.formats.building import Offsets, clusters_of
from kg_coref.markup import Markable, Markup, Reference, Word


def to_record(annotation: Annotation) -> dict[str, Any]:
    resolution = annotation.resolution
    document, mentions = resolution.document, resolution.mentions
    entity_of = {mention: at for at, chain in enumerate(resolution.chains) for mention in chain.mentions}
    links = {link.referent: link for link in resolution.links if not link.joins_nothing}

    def span(mention: int) -> dict[str, Any]:
        return {"start": mentions[mention].start, "end": mentions[mention].end}

    def described(link: Link) -> dict[str, Any]:
        antecedents = [list(mentions[at][:2]) for at in link.antecedents]
        return span(link.referent) | {
            "code": link.code,
            "by": link.by,
            "confidence": link.confidence,
            "antecedents": antecedents,
        }

    entities = [
        {
            "label": chain.label,
            "type": chain.type,
            "wikidata": chain.wikidata,
            "dominant": list(mentions[chain.dominant][:2]),
            "mentions": [described(links[at]) if at in links else span(at) for at in chain.mentions],
        }
        | ({"members": list(chain.members)} if chain.members else {})
        for chain in resolution.chains
    ]
    statements = [
        {
            "type": statement.kind.value,
            "start": statement.start,
            "end": statement.end,
            "subject": entity_of[statement.subject],
            "predicate": statement.predicate or None,
            "object": None if statement.object is None else entity_of[statement.object],
            "negated": statement.negated,
        }
        for statement in annotation.statements
    ]
    return {
        "id": document.id,
        "language": document.language,
        "date": document.date and document.date.isoformat(),
        "text": document.text,
        "names": [name._asdict() for name in resolution.names],
        "entities": entities,
        "links": [described(link) for link in resolution.links if link.joins_nothing],
        "statements": statements,
    } | resolution.resolver.record()


def from_record(record: dict[str, Any], document: Document) -> Document:
    """What `resolve` printed, as a corpus. A lone noun that nothing links to is no mention there."""
    offsets, entities = Offsets(document.text), record["entities"]
    names = tuple((*offsets(name["start"], name["end"]).spans[0], name["type"]) for name in record.get("names", ()))
    entries = [(at, entry) for at, entity in enumerate(entities) for entry in entity["mentions"]]
    dropped = {(entry["start"], entry["end"]) for _, entry in entries if entry.get("code", "").startswith("ei")}

    def markable(start: int, end: int) -> Markable:
        return offsets(start, end)._replace(gap="nsubj" * ((start, end) in dropped))

    links = []
    for at, entry in [*entries, *((None, entry) for entry in record.get("links", ()))]:
        targets = entry.get("antecedents", [] if at is None else [entities[at]["dominant"]] * ("code" in entry))
        if antecedents := tuple(markable(*span) for span in targets):
            referent = markable(entry["start"], entry["end"])
            links.append(Reference(referent, antecedents, entry["code"], entry.get("by", ""), entry.get("confidence")))
    members = {at: entity.get("members", ()) for at, entity in enumerate(entities)}
    kept = {member for group in members.values() for member in group}
    kept |= {at for at, entity in enumerate(entities) if len(entity["mentions"]) > 1 or entity["type"] != ABSTRACT}
    mentions = ((at, markable(entry["start"], entry["end"])) for at, entry in entries if at in kept)
    clusters = clusters_of(mentions, members, {at: entity["type"].lower() for at, entity in enumerate(entities)})
    return replace(
        document, text=offsets.text, markup=Markup((), (), clusters, tuple(links), names, has_phrase_links=True)
    )


def _word(token: Token) -> Word:
    features = sorted((name, value) for name, value in zip(FEATURES, token[-len(FEATURES) :], strict=True) if value)
    feats = "|".join(f"{name}={value}" for name, value in features)
    return Word(token.start, token.end, token.text, token.lemma, token.upos, feats, token.head, token.deprel)


def with_tokens(markup: Markup, tokens: Sequence[Token]) -> Markup:
    firsts = (at for at, token in enumerate(tokens) if not at or token.sentence != tokens[at - 1].sentence)
    return replace(markup, words=tuple(map(_word, tokens)), sentences=tuple(firsts))


def to_corpus_document(annotation: Annotation) -> Document:
    """Words that came with the text go out as they came."""
    analysis, given = annotation.resolution.analysis, annotation.resolution.document.markup
    document = from_record(to_record(annotation), analysis.document)
    markup = replace(document.markup or Markup(), convention=analysis.convention)
    if given and given.words:
        return replace(document, markup=replace(markup, words=given.words, sentences=given.sentences))
    return replace(document, markup=with_tokens(markup, analysis.tokens))
