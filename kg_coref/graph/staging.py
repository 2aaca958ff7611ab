"""A document made ready for the store. It needs nothing of the store, so any worker can do it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pyoxigraph import Quad, RdfFormat, serialize

from kg_coref.document import ABSTRACT, NAME_CLASSES, Annotation, Kind
from kg_coref.graph.documents import DocumentNodes, document_quads
from kg_coref.graph.nodes import Pairs, quads
from kg_coref.graph.vocabulary import ITSRDF, KG, THROUGH_MENTION, Iris
from kg_coref.linking.copies import Sketch, sketch_of
from kg_coref.linking.metonyms import with_literal_chains
from kg_coref.linking.profiles import Profile, profiles_of
from kg_coref.linking.stories import Witness, witnesses_of

_TO_INDIVIDUAL = {ITSRDF.taIdentRef, *THROUGH_MENTION.values()}


class Staged(NamedTuple):
    """Chains go by their IRIs."""

    id: str
    body: bytes  # N-Quads of all that does not depend on other documents
    slots: dict[str, list[str]]  # the subject and predicate of each quad that points to a chain's individual
    profiles: dict[str, Profile]
    witnesses: dict[str, Witness]
    sketch: Sketch | None


def _tallies(annotation: Annotation, nodes: DocumentNodes) -> Iterator[Quad]:
    """The counts that `impact` sums. Counting every mention of a large store anew would take minutes."""
    resolution, graph = annotation.resolution, nodes.document
    type_of = {mention: chain.type for chain in resolution.chains for mention in chain.mentions}
    is_name = [mention.kind == Kind.NAME for mention in resolution.mentions]
    mentions = Counter((kind, is_name[mention]) for mention, kind in type_of.items())
    for kind in (kind for kind in NAME_CLASSES.values() if mentions[kind, True] or mentions[kind, False]):
        counts: Pairs = [
            (KG.tallyOf, KG[kind]),
            (KG.nameCount, mentions[kind, True]),
            (KG.linkedCount, mentions[kind, False]),
        ]
        yield from quads(nodes.part(f"tally={kind}"), counts, graph)
    subjects = [statement.subject for statement in annotation.statements]
    totals = {
        KG.unnamedMentionCount: sum(not is_name[mention] for mention in type_of),
        KG.abstractObjectCount: sum(chain.type == ABSTRACT for chain in resolution.chains),
        KG.statementCount: len(subjects),
        KG.namedSubjectCount: sum(is_name[mention] for mention in subjects),
        KG.reachedSubjectCount: sum(type_of[mention] in NAME_CLASSES.values() for mention in subjects),
    }
    yield from quads(graph, totals.items(), graph)


def stage(annotation: Annotation, iris: Iris) -> Staged:
    resolution = with_literal_chains(annotation.resolution)
    annotation = replace(annotation, resolution=resolution)
    nodes, profiles = DocumentNodes(iris.document(resolution.document.id), resolution), profiles_of(resolution)
    body, slots = list(_tallies(annotation, nodes)), {nodes.chains[at].value: list[str]() for at in profiles}
    for quad in document_quads(annotation, nodes):
        if quad.predicate in _TO_INDIVIDUAL and (chain := getattr(quad.object, "value", "")) in slots:
            slots[chain].append(f"{quad.subject} {quad.predicate}")
        else:
            body.append(quad)
    return Staged(
        resolution.document.id,
        serialize(body, format=RdfFormat.N_QUADS) or b"",
        slots,
        {nodes.chains[at].value: profile for at, profile in profiles.items()},
        {nodes.chains[at].value: witness for at, witness in witnesses_of(resolution, profiles).items()},
        sketch_of(resolution.document),
    )
