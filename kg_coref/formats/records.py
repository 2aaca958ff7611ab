"""An annotation as the JSON object that `resolve --format jsonl` prints."""

from typing import Any

from kg_coref.document import Annotation, Link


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
    }
