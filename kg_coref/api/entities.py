"""Inspecting individuals, and correcting who is who."""

from collections.abc import Sequence
from typing import Any

from pyoxigraph import Literal, NamedNode, Store

from kg_coref.api.ingesting import relink
from kg_coref.errors import InputError, UsageError
from kg_coref.graph.corrections import decode, for_document
from kg_coref.graph.individuals import document_of
from kg_coref.graph.nodes import Graph
from kg_coref.graph.storage import Storage
from kg_coref.graph.summaries import describe_individual
from kg_coref.graph.vocabulary import DCTERMS, KG, OWL, SCHEMA, Iris, last_segment
from kg_coref.graph.writer import Writer, writing
from kg_coref.linking.clusters import readable_id
from kg_coref.linking.profiles import Profile
from kg_coref.search.index import catch_up


def find_individual(store: Store, iris: Iris, reference: str) -> NamedNode:
    """By IRI, by the end of its IRI, or by a name that only one has. A retired IRI leads to its successor."""
    graph = Graph(store, iris.individuals)
    node = iris.entity(reference.removeprefix(f"{iris.base}entity/"))
    node = graph.object(node, DCTERMS.isReplacedBy) or node
    found: list[NamedNode] = (
        [node] if graph.object(node, SCHEMA.name) else graph.subjects(KG.lookup, Literal(reference))
    )
    if len(found) != 1:
        choices = ", ".join(sorted(map(last_segment, found))[:10])
        raise InputError(
            reference, f"names {len(found)} individuals; choose one of {choices}" if found else "names no individual"
        )
    return found[0]


def _chains(store: Store, node: NamedNode) -> list[tuple[NamedNode, str, NamedNode]]:
    """(document, its id, profile) for each of an individual's chains."""
    graph = Graph(store, None)
    chains = graph.subjects(KG.refersTo, node)
    return [
        (document_of(c), graph.text(document_of(c), DCTERMS.identifier), graph.object(c, KG.profile)) for c in chains
    ]


def _pin(writer: Writer, assignments: Sequence[tuple[NamedNode, str, Profile, str, bool]]) -> None:
    """Each is (document, its id, profile, individual, whether only that document's chain is meant)."""
    individuals, documents, profiles = writer.individuals, set(), set()
    for document, document_id, profile, individual, only_there in assignments:
        is_shared = individuals.graph.object(individuals.node_of(profile), KG.individual) is not None
        if only_there or profile.document or profile.echo or not is_shared:
            individuals.corrections.pin(for_document(profile, document_id), individual)
            documents.add(document)
        else:
            individuals.corrections.pin(profile, individual)
        profiles.add(profile)
    individuals.reassign(sorted(profiles))
    relink(writer, documents)


class Individuals:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def show(self, reference: str) -> dict[str, Any]:
        """An individual's names, and each form merged into it, with the basis and the documents."""
        snapshot, iris = self._storage.newest(), self._storage.iris()
        node, graph = find_individual(snapshot.store, iris, reference), Graph(snapshot.store, iris.individuals)
        documents: dict[NamedNode, list[str]] = {}
        for _, document_id, profile_node in _chains(snapshot.store, node):
            documents.setdefault(profile_node, []).append(document_id)
        forms = []
        for profile_node, ids in documents.items():
            profile = decode(graph.text(profile_node, KG.evidence))
            evidence = [
                *profile.echo[1:],
                *profile.walks,
                *profile.acronyms,
                *[profile.scope] * profile.scope.startswith("Q"),
            ]
            basis = graph.text(profile_node, KG.mergeBasis)
            forms.append(
                {
                    "name": profile.name,
                    "language": profile.language,
                    "basis": basis,
                    "evidence": evidence,
                    "documents": sorted(ids),
                }
            )
        forms.sort(key=lambda form: (-len(form["documents"]), str(form)))
        return describe_individual(snapshot.store, iris, node) | {"forms": forms}

    def merge(self, references: Sequence[str]) -> str:
        """Make these one individual, for good. Returns its IRI: a known one's, or else the first one's."""
        with writing(self._storage, catch_up, create=False) as writer:
            nodes = list(dict.fromkeys(find_individual(writer.store, writer.iris, name) for name in references))
            graph = writer.individuals.graph
            items = [node for node in nodes if graph.object(node, OWL.sameAs)]
            if len(nodes) < 2:
                raise UsageError("name two different individuals to merge")
            if len(items) > 1:
                raise UsageError(f"{' and '.join(map(last_segment, items))} are two Wikidata items; split instead")
            kept = next(iter(items or [node for node in nodes if graph.object(node, KG.knownAs)] or nodes))
            chains = (chain for node in nodes for chain in _chains(writer.store, node))
            _pin(
                writer,
                [(*chain[:2], writer.individuals.profile(chain[2]), last_segment(kept), False) for chain in chains],
            )
        return kept.value

    def split(self, reference: str, documents: Sequence[str] = (), names: Sequence[str] = ()) -> str:
        """Move the chains in these documents, or with these names, to a new individual, for good. Returns its IRI."""
        with writing(self._storage, catch_up, create=False) as writer:
            node = find_individual(writer.store, writer.iris, reference)
            chains = [(*chain[:2], writer.individuals.profile(chain[2])) for chain in _chains(writer.store, node)]
            if unknown := {*documents} - {chain[1] for chain in chains} | {*names} - {
                chain[2].name for chain in chains
            }:
                raise InputError(min(unknown), f"is no document and no name of {reference}")
            moved = {chain for chain in chains if chain[1] in documents or chain[2].name in names}
            if not moved or len(moved) == len(set(chains)):
                raise UsageError("name some, but not all, of the individual's documents or names to split off")
            first = min(profile for _, _, profile in moved)
            new = readable_id(first, last_segment(node), sorted(documents), sorted(names))
            # What stays is pinned too, so that it keeps its IRI and never rejoins what left.
            staying = [(*chain, last_segment(node), False) for chain in chains if chain not in moved]
            _pin(writer, staying + [(*chain, new, chain[2].name not in names) for chain in moved])
        return self._storage.iris().entity(new).value
