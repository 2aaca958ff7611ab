"""Annotating documents without storing them."""

import datetime
from collections.abc import Iterable, Iterator
from pathlib import Path

from kg_coref.document import Annotation, Document
from kg_coref.errors import InputError
from kg_coref.knowledge.directory import Directory, starter_directory
from kg_coref.parameters import Resolver


def resolve_all(
    documents: Iterable[Document | InputError],
    *,
    resolver: str | Resolver = "hybrid",
    convention: str = "news",
    persons: Directory | None = None,
    jobs: int | None = None,
    model: Path | None = None,
    device: str = "cpu",
) -> Iterator[Annotation | InputError]:
    """Each document's annotation or error, in input order. `persons` defaults to the starter table."""
    from kg_coref.pipeline import Network, analyse_all, annotated
    from kg_coref.resolution.resolvers import as_resolver

    chosen = as_resolver(resolver)
    for analysis in analyse_all(documents, Network(model, convention, device), jobs, chosen):
        yield (
            analysis
            if isinstance(analysis, InputError)
            else annotated(analysis, persons or starter_directory(), chosen)
        )


def resolve(
    text: str,
    language: str | None = None,
    date: datetime.date | None = None,
    *,
    resolver: str | Resolver = "hybrid",
    convention: str = "news",
    persons: Directory | None = None,
) -> Annotation:
    """Annotate one text. Raises InputError if it is too long or in none of our languages."""
    document = Document("text", text, language, date)
    [result] = resolve_all([document], resolver=resolver, convention=convention, persons=persons)
    if isinstance(result, InputError):
        raise result
    return result
