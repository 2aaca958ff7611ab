"""Marking each copy of a wire story with the earliest document that is like it."""

import json

from pyoxigraph import Literal, NamedNode, Store

from kg_coref.graph.nodes import Graph, quads
from kg_coref.graph.vocabulary import KG, Iris
from kg_coref.linking.copies import Sketch


class Copies:
    def __init__(self, store: Store, iris: Iris, changed: set[NamedNode]) -> None:
        self._store, self._iris, self._everywhere, self._changed = store, iris, Graph(store, None), changed

    def _sketch(self, document: NamedNode) -> Sketch:
        return Sketch(*json.loads(self._everywhere.text(document, KG.sketch)))

    def _alike(self, sketch: Sketch) -> list[Sketch]:
        near = {node for key in sketch.near_keys() for node in self._everywhere.subjects(KG.sketchKey, Literal(key))}
        return [other for other in map(self._sketch, near) if sketch.is_like(other)]

    def _mark(self, sketch: Sketch, first: Sketch) -> None:
        node, original = self._iris.document(sketch.id), self._iris.document(first.id) if first < sketch else None
        if Graph(self._store, node).replace(node, [(KG.copyOf, original)], KG.copyOf):
            self._changed.add(node)

    def add(self, sketch: Sketch) -> None:
        node, alike = self._iris.document(sketch.id), self._alike(sketch)
        facts = [(KG.sketch, json.dumps(sketch)), *((KG.sketchKey, key) for key in sketch.index_keys())]
        self._store.extend(quads(node, facts, node))
        self._mark(sketch, min([sketch, *alike]))
        for later in (other for other in alike if other > sketch):
            original = self._everywhere.object(self._iris.document(later.id), KG.copyOf)
            if original is None or sketch < self._sketch(original):
                self._mark(later, sketch)

    def forget(self, document: NamedNode) -> None:
        """After its graph has gone."""
        for sketch in map(self._sketch, self._everywhere.subjects(KG.copyOf, document)):
            self._mark(sketch, min(self._alike(sketch)))
