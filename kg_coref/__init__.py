"""News articles in, a knowledge graph out. See docs/python.md."""

from kg_coref.api.knowledge_graph import KnowledgeGraph
from kg_coref.api.reading import read
from kg_coref.api.resolving import resolve, resolve_all
from kg_coref.document import Annotation, Document
from kg_coref.errors import InputError, KgCorefError, QueryError, StoreError, UsageError
from kg_coref.formats.records import to_record
from kg_coref.parameters import Parameters, Resolver
from kg_coref.search.finder import Filters

__all__ = [
    "Annotation",
    "Document",
    "Filters",
    "InputError",
    "KgCorefError",
    "KnowledgeGraph",
    "Parameters",
    "QueryError",
    "Resolver",
    "StoreError",
    "UsageError",
    "read",
    "resolve",
    "resolve_all",
    "to_record",
]
