"""Reading and rewriting what a graph says about one node."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Store

Value = NamedNode | Literal | str | int | bool | None
Pairs = Iterable[tuple[NamedNode, Value]]


def quads(subject: NamedNode, pairs: Pairs, graph: NamedNode) -> list[Quad]:
    """None and "" are left out; other Python values become literals."""
    return [
        Quad(subject, predicate, value if isinstance(value, NamedNode | Literal) else Literal(value), graph)
        for predicate, value in pairs
        if value is not None and not (isinstance(value, str) and not value)
    ]


class Graph:
    """One named graph of a store."""

    def __init__(self, store: Store, name: NamedNode | None) -> None:
        """With no name, reading looks in every graph."""
        self.store, self.name = store, name

    def objects(self, subject: NamedNode, predicate: NamedNode) -> list[Any]:
        return [quad.object for quad in self.store.quads_for_pattern(subject, predicate, None, self.name)]

    def object(self, subject: NamedNode, predicate: NamedNode) -> Any:
        return next(iter(self.objects(subject, predicate)), None)

    def text(self, subject: NamedNode, predicate: NamedNode) -> str:
        found = self.object(subject, predicate)
        return "" if found is None else str(found.value)

    def subjects(self, predicate: NamedNode, value: NamedNode | Literal | None = None) -> list[Any]:
        return [quad.subject for quad in self.store.quads_for_pattern(None, predicate, value, self.name)]

    def about(self, subject: NamedNode) -> dict[NamedNode, list[Any]]:
        found = defaultdict(list)
        for quad in self.store.quads_for_pattern(subject, None, None, self.name):
            found[quad.predicate].append(quad.object)
        return found

    def replace(self, subject: NamedNode, pairs: Pairs, predicate: NamedNode | None = None) -> bool:
        """Make `pairs` all that is said about a node, or all with one predicate. True if that changed anything."""
        assert self.name is not None
        old = set(self.store.quads_for_pattern(subject, predicate, None, self.name))
        new = set(quads(subject, pairs, self.name))
        for quad in old - new:
            self.store.remove(quad)
        if new - old:
            self.store.extend(new - old)
        return old != new


def first_text(about: dict[NamedNode, list[Any]], predicate: NamedNode) -> str:
    return str(about[predicate][0].value) if about.get(predicate) else ""
