"""Validating a store against the SHACL shapes and the ontology."""

import io
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import owlready2
import pyshacl
import rdflib
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, Triple, parse, serialize

from kg_coref.graph.export import with_individuals
from kg_coref.graph.nodes import Graph
from kg_coref.graph.saved import data_folder
from kg_coref.graph.vocabulary import KG, OWL, RDF, XSD, Iris

_DOCUMENTS_AT_ONCE = 20
_ONTOLOGY, _SHAPES = (data_folder("ontology") / name for name in ("kg-coref.ttl", "shapes.ttl"))
_OWL_DATATYPES = (XSD.string, XSD.integer, XSD.decimal, XSD.boolean)
Feature = tuple[str, NamedNode, NamedNode | None]  # "type", "out" or "in"; a class or property; a literal's datatype


@dataclass
class CheckReport:
    documents: int = 0
    violations: list[str] = field(default_factory=list)
    reasoner_skipped: str = ""  # why, if it did not run


def to_rdflib(quads: Iterable[Quad]) -> rdflib.Graph:
    return rdflib.Graph().parse(
        data=serialize((quad.triple for quad in quads), format=RdfFormat.N_TRIPLES), format="nt"
    )


def _shape_violations(quads: list[Quad], shapes: rdflib.Graph) -> Iterator[str]:
    _, report, _ = pyshacl.validate(to_rdflib(quads), shacl_graph=shapes, inplace=True)
    for result in report.subjects(rdflib.RDF.type, rdflib.SH.ValidationResult):
        node, path, message = (
            report.value(result, rdflib.SH[key]) for key in ("focusNode", "resultPath", "resultMessage")
        )
        yield f"{node} {path or ''}: {message}"


class _Kinds:
    """One node for each combination of classes and properties in use.

    The ontology's axioms are disjointness, domains and ranges, so these few nodes are consistent exactly when the whole
    store is, and the reasoner's work does not grow with the store.
    """

    def __init__(self) -> None:
        self.examples: dict[frozenset[Feature], object] = {}
        self._literals: dict[NamedNode, Literal] = {}

    def add(self, quads: list[Quad]) -> None:
        features: dict[object, set[Feature]] = defaultdict(set)
        for subject, predicate, value, _ in quads:
            if predicate == RDF.type:
                features[subject].add(("type", value, None))
            elif not predicate.value.startswith(KG.iri):
                continue
            elif not isinstance(value, Literal):
                features[subject].add(("out", predicate, None))
                features[value].add(("in", predicate, None))
            else:
                datatype = value.datatype if value.datatype in _OWL_DATATYPES else XSD.string
                self._literals.setdefault(datatype, Literal(value.value, datatype=datatype))
                features[subject].add(("out", predicate, datatype))
        for node, found in features.items():
            self.examples.setdefault(frozenset(found), node)

    def triples(self, kinds: list[frozenset[Feature]]) -> Iterator[Triple]:
        for number, kind in enumerate(kinds):
            node = NamedNode(f"urn:kind:{number}")
            yield Triple(node, RDF.type, OWL.NamedIndividual)
            for at, (way, term, datatype) in enumerate(kind):
                other = NamedNode(f"urn:kind:{number}:{at}")
                if way == "type":
                    yield Triple(node, RDF.type, term)
                else:
                    yield (
                        Triple(other, term, node)
                        if way == "in"
                        else Triple(node, term, self._literals[datatype] if datatype else other)
                    )

    def are_consistent(self, kinds: list[frozenset[Feature]]) -> bool:
        triples = [*(quad.triple for quad in parse(path=_ONTOLOGY)), *self.triples(kinds)]
        world = owlready2.World()
        data = io.BytesIO(serialize(triples, format=RdfFormat.N_TRIPLES) or b"")
        world.get_ontology(KG.iri).load(fileobj=data, format="ntriples")
        try:
            owlready2.sync_reasoner(world, debug=0)
        except owlready2.OwlReadyInconsistentOntologyError:
            return False
        return True

    def contradiction(self) -> str | None:
        """A node that contradicts the ontology, found by halving."""
        kinds = list(self.examples)
        if self.are_consistent(kinds):
            return None
        while len(kinds) > 1:
            half = kinds[: len(kinds) // 2]
            kinds = kinds[len(half) :] if self.are_consistent(half) else half
        return f"{getattr(self.examples[kinds[0]], 'value', '')}: its classes and properties contradict the ontology"


def check_store(store: Store, iris: Iris, on_progress: Callable[[int], object] = lambda _: None) -> CheckReport:
    shapes, kinds = rdflib.Graph().parse(_SHAPES), _Kinds()
    shared = (iris.individuals, iris.persons, iris.corrections)
    documents = [graph for graph in store.named_graphs() if isinstance(graph, NamedNode) and graph not in shared]
    report, individuals = CheckReport(len(documents)), Graph(store, iris.individuals)

    def batches() -> Iterator[list[Quad]]:
        for at in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            batch = documents[at : at + _DOCUMENTS_AT_ONCE]
            yield list(with_individuals(store, iris, batch))
            on_progress(at + len(batch))
        yield list(store.quads_for_pattern(None, None, None, iris.persons))

    for quads in batches():
        report.violations += _shape_violations(quads, shapes)
        kinds.add(quads)
    report.violations += [
        f"{individual.value}: no chain refers to this individual"
        for individual in individuals.subjects(RDF.type, KG.Entity)
        if next(store.quads_for_pattern(None, KG.refersTo, individual), None) is None
    ]
    if shutil.which(owlready2.JAVA_EXE) is None:
        report.reasoner_skipped = "the OWL reasoner needs Java, and no `java` is on PATH"
    elif contradiction := kinds.contradiction():
        report.violations.append(contradiction)
    report.violations = sorted(set(report.violations))
    return report
