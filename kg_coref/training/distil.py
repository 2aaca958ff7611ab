"""Labelling text with a large teacher, in the news convention, for a small network to learn from."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kg_coref.analysis.analyser import analyse
from kg_coref.document import Annotation, Document
from kg_coref.formats.json_corpora import json_line, to_corpus
from kg_coref.formats.records import to_corpus_document
from kg_coref.knowledge.directory import starter_directory
from kg_coref.parameters import Resolver
from kg_coref.reading.files import replacing
from kg_coref.reading.preparing import prepare
from kg_coref.resolution.resolvers import resolve
from kg_coref.training.minimal import in_news_convention
from kg_coref.training.torch_model import TorchModel


def distil(documents: Iterable[Document], teacher: Path, target: Path) -> None:
    """Write the documents in the `corpus` format, with every layer as the teacher has it, or not at all."""
    model = TorchModel(teacher)
    with replacing(target) as stream:
        for document in (prepare(replace(document, markup=None)) for document in documents):
            analysis = analyse(model, document, str(document.language))
            labelled = to_corpus_document(Annotation(resolve(analysis, starter_directory(), Resolver("model")), ()))
            if record := in_news_convention(to_corpus(labelled)):
                stream.write(json_line(record | {"source": "silver", "labelled_by": "model"}).encode())
