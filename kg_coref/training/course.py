"""From a user's corpora to a model folder, in one run that can be interrupted."""

import hashlib
import json
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import torch

from kg_coref.analysis.runtime import SHIPPED_MODEL, conventions
from kg_coref.document import Document
from kg_coref.errors import InputError, UsageError
from kg_coref.formats.json_corpora import to_corpus
from kg_coref.formats.records import with_tokens
from kg_coref.markup import Markup
from kg_coref.pipeline import Network, analyse_all
from kg_coref.reading.files import replacing
from kg_coref.reading.preparing import name_of, prepare
from kg_coref.training import prepare as preparing
from kg_coref.training.corpora import Corpus, Record
from kg_coref.training.export import export
from kg_coref.training.fit import fit

_STEPS = {"cpu": 300, "cuda": 2000}
_TUNING_RATE, _NEW_RATE = 3e-5, 1.2e-4
_CALIBRATION = 24  # documents
_REPORT_SECONDS, _REPORT_DOCUMENTS = 10, 25


@dataclass(frozen=True)
class Course:
    start: str | None = None
    layers: int = 8
    steps: int | None = None
    rate: float | None = None
    convention: str | None = None


def _completed(documents: Sequence[Document], tell: Callable[[str], object]) -> Sequence[Document]:
    """Corpora with no trees or no names get the shipped model's, or training would unlearn them."""
    marks = [document.markup or Markup() for document in documents]
    has_trees = any(word.head is not None and word.upos for markup in marks for word in markup.words)
    has_names = any(markup.names is not None for markup in marks)
    if has_trees and has_names:
        return documents
    found = []
    for markup, analysis in zip(marks, analyse_all(documents, Network()), strict=True):
        if isinstance(analysis, InputError):
            raise analysis
        markup = markup if has_names else replace(markup, names=analysis.names)
        found.append(replace(analysis.document, markup=markup if has_trees else with_tokens(markup, analysis.tokens)))
        if len(found) % _REPORT_DOCUMENTS == 1:
            tell(f"labelling the layers that the corpora lack: document {len(found)} of {len(documents)}")
    return found


def _corpora(documents: Sequence[Document], convention: str | None, known: set[str]) -> dict[Corpus, list[Record]]:
    found = defaultdict(list)
    for document in documents:
        markup = document.markup or Markup()
        own = convention or (markup.convention if markup.convention in known else "news")
        if own not in known:
            raise UsageError(f"the model knows no convention {own!r}; it knows {', '.join(sorted(known))}")
        try:
            corpus = Corpus(str(document.language), markup.convention, own * (markup.clusters is not None))
            found[corpus].append(to_corpus(document))
        except ValueError as error:
            raise InputError(name_of(document), str(error)) from error
    return found


def _work_folder(output: Path, signature: str) -> Path:
    """It stays until the model is whole, and belongs to one set of corpora and options."""
    work = output / "unfinished"
    if not work.is_dir() and output.is_dir() and any(output.iterdir()):
        raise UsageError(f"{output}: is not empty; name a new folder")
    if work.is_dir() and any(path.suffix == ".run" and path.stem != signature for path in work.iterdir()):
        raise UsageError(f"{output}: holds an unfinished run with other corpora or options; name a new folder")
    work.mkdir(parents=True, exist_ok=True)
    (work / f"{signature}.run").touch()
    return work


def run_course(
    documents: Sequence[Document],
    output: Path,
    course: Course,
    device: str | None = None,
    tell: Callable[[str], object] = lambda _: None,
) -> None:
    if device == "cuda" and not torch.cuda.is_available():
        raise UsageError("PyTorch finds no GPU")
    device, start = device or ("cuda" if torch.cuda.is_available() else "cpu"), Path(course.start or SHIPPED_MODEL)
    for document in documents:
        if document.markup is None or not document.markup.has_text:
            raise InputError(name_of(document), "has no labels, or its text was not found")
    if not (documents := [prepare(document) for document in documents if document.text.strip()]):
        raise UsageError("the corpora have no text")
    is_new = not (start / "classes.json").is_file()
    known = conventions(SHIPPED_MODEL) | {course.convention or "news"} if is_new else conventions(start)
    given = list(_corpora(documents, course.convention, known).values())
    work = _work_folder(output, hashlib.sha256(json.dumps([astuple(course), given]).encode()).hexdigest()[:16])
    if not (kept := work / "corpora.json").is_file():
        completed = _corpora(_completed(documents, tell), course.convention, known)
        with replacing(kept) as stream:
            stream.write(json.dumps(list(completed.items())).encode())
    corpora = {Corpus(*corpus): records for corpus, records in json.loads(kept.read_bytes())}
    if is_new:
        start = work / "start"
        preparing.prepare(corpora, start, str(course.start), course.layers, known)
    steps, told = course.steps or _STEPS[device], 0.0

    def on_step(step: int, losses: dict[str, float]) -> None:
        nonlocal told
        if time.monotonic() - told > _REPORT_SECONDS or step + 1 == steps:
            tell(f"step {step + 1} of {steps}: " + ", ".join(f"{name} {loss:.3f}" for name, loss in losses.items()))
            told = time.monotonic()

    rate = (_NEW_RATE if is_new else _TUNING_RATE) if course.rate is None else course.rate
    fit(corpora, start, work, steps, rate, device, on_step)
    tell("exporting")
    export(work, output, (document.text for document in documents[:: len(documents) // _CALIBRATION + 1]))
    shutil.rmtree(work)
