"""Reading, writing and scoring coreference corpora."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import TextIOWrapper
from itertools import combinations
from pathlib import Path
from typing import IO, Any

from kg_coref.api.reading import Paths, as_paths
from kg_coref.api.resolving import resolve_all
from kg_coref.document import Document
from kg_coref.errors import InputError, UsageError
from kg_coref.evaluation.alignment import Aligned, align, solid
from kg_coref.evaluation.scoring import Evaluation, Settings
from kg_coref.evaluation.thesis import count_agreement
from kg_coref.formats import catalogue
from kg_coref.formats.catalogue import FORMATS, CorpusWriter
from kg_coref.formats.records import to_corpus_document, with_tokens
from kg_coref.markup import Markup
from kg_coref.parameters import Resolver
from kg_coref.reading.files import replacing

_OWN_CONVENTIONS = {"corp": "correfpt", "wsd": "ancora"}


def read_corpus(
    paths: Paths, format: str | None = None, language: str | None = None
) -> Iterator[Document | InputError]:
    """A corpus's documents with their markup, and an error in place of each that cannot be read."""
    return catalogue.read_corpus(as_paths(paths), format, language)


@contextmanager
def corpus_writer(format: str, target: Path | IO[str]) -> Iterator[CorpusWriter]:
    """To a stream, a file or a folder, as the format has it. A file is replaced only when it is whole."""
    if isinstance(target, Path) and format in FORMATS and FORMATS[format].write:
        with replacing(target) as stream:
            text = TextIOWrapper(stream, "utf-8", newline="")
            yield CorpusWriter(format, text)
            text.detach()
    else:
        yield CorpusWriter(format, target)


def _pairs(key: Sequence[Document], response: Sequence[Document]) -> Iterator[tuple[Document, Document | None]]:
    """By id, or else by text. Two single documents are a pair whatever they are called."""
    unique = {name for name, count in Counter(document.id for document in response).items() if count == 1}
    by_id = {document.id: document for document in response if document.id in unique}
    by_text = {solid(document.text): document for document in response if document.text}
    for document in key:
        only = response[0] if len(key) == len(response) == 1 else None
        yield document, by_id.get(document.id) or by_text.get(solid(document.text)) or only


def _with_heads(documents: Sequence[Document]) -> list[Document]:
    """Our parser finds the heads of a corpus that marks none."""
    from kg_coref.pipeline import Network, analyse_all

    def lacks(markup: Markup) -> bool:
        mentions = (mention for cluster in markup.clusters or () for mention in cluster.mentions)
        has_trees = any(word.head is not None for word in markup.words)
        return markup.has_text and not has_trees and not any(mention.head for mention in mentions)

    wanted = [at for at, document in enumerate(documents) if lacks(document.markup or Markup())]
    found = list(documents)
    for at, analysis in zip(wanted, analyse_all((documents[at] for at in wanted), Network()), strict=True):
        if isinstance(analysis, InputError):
            raise analysis
        found[at] = replace(found[at], markup=with_tokens(found[at].markup or Markup(), analysis.tokens))
    return found


def labelled(documents: Iterable[Document | InputError], errors: list[InputError]) -> list[Document]:
    """Those that have chains. What is wrong with the others goes into `errors`."""
    found = []
    for document in documents:
        if isinstance(document, InputError):
            errors.append(document)
        elif document.markup is None or document.markup.clusters is None:
            errors.append(InputError(document.origin or document.id, "has no coreference marked"))
        else:
            found.append(document)
    return found


def compare(
    key: Sequence[Document], response: Sequence[Document], settings: Settings, errors: list[InputError]
) -> Evaluation:
    """A document that the response lacks counts as all missed. One that cannot be compared is left out."""
    if settings.matching != "exact":
        key, response = _with_heads(key), _with_heads(response) if settings.matching == "head" else response
    aligned: list[Aligned] = []
    pairs = list(_pairs(key, response))
    for expected, given in pairs:
        if given is None:
            errors.append(InputError(expected.id, "is not in the response, and counts as all missed"))
            given = replace(expected, markup=Markup(clusters=()))
        try:
            if given.markup and given.markup.problems:
                raise InputError(given.origin, f"is left out, as RU-EVAL has it: {given.markup.problems[0]}")
            aligned.append(align(expected, given, settings.matching, settings.singletons))
        except InputError as error:
            errors.append(error)
    paired = {id(given) for _, given in pairs}
    errors += (InputError(d.id, "is not in the key, and is left out") for d in response if id(d) not in paired)
    return Evaluation(aligned, settings)


def convention_of(key: Sequence[Document], resolver: Resolver, model: Path | None) -> str:
    """The one that the corpus names if the model knows it, or else that of the resolver's own paper."""
    from kg_coref.analysis.runtime import SHIPPED_MODEL, conventions

    named = {document.markup.convention for document in key if document.markup} & conventions(model or SHIPPED_MODEL)
    return named.pop() if len(named) == 1 else _OWN_CONVENTIONS.get(resolver.name, "news")


def respond(
    key: Sequence[Document], resolver: Resolver, convention: str, keep_tokens: bool = False, **running: Any
) -> Iterator[Document | InputError]:
    """What a resolver makes of a corpus's texts. It sees none of the labels; with `keep_tokens`, the tokens' edges."""

    def hidden(document: Document) -> Document | InputError:
        markup = document.markup or Markup()
        if not markup.has_text:
            return InputError(document.origin, "its text was not found, so it cannot be resolved")
        words = tuple(word._replace(lemma="", upos="", feats="", head=None) for word in markup.words)
        return replace(document, markup=Markup(words, markup.sentences) if keep_tokens else None)

    results = resolve_all(map(hidden, key), resolver=resolver, convention=convention, **running)
    return (result if isinstance(result, InputError) else to_corpus_document(result) for result in results)


def agreement(annotators: Sequence[Sequence[Document]], errors: list[InputError]) -> dict[tuple[int, ...], float]:
    """The share of links on which each two annotators agree, and all of them, over the documents that all have."""
    if len(annotators) < 2:
        raise UsageError("name the files of at least two annotators")
    numbers = range(len(annotators))
    totals = {group: [0, 0] for group in (*combinations(numbers, 2), tuple(numbers))}
    for row in zip(*(_pairs(annotators[0], other) for other in annotators), strict=True):
        try:
            if any(given is None for _, given in row):
                raise InputError(row[0][0].id, "is not labelled by every annotator, and is left out")
            sides = [align(first, given).response for first, given in row if given]
        except InputError as error:
            errors.append(error)
            continue
        for group, total in totals.items():
            total[:] = map(sum, zip(total, count_agreement([sides[at] for at in group]), strict=True))
    return {group: agreed / (marked or 1) for group, (agreed, marked) in totals.items()}
