"""What the papers' resolvers need besides text: a wordnet, and Díaz's classifier."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from kg_coref.document import Analysis, Document
from kg_coref.errors import InputError, UsageError, needing
from kg_coref.knowledge.directory import starter_directory
from kg_coref.knowledge.lexicons.bases import Wanted, read_bases
from kg_coref.markup import Markup
from kg_coref.parameters import Parameters, Resolver
from kg_coref.pipeline import Network, analyse_all
from kg_coref.reading.files import replacing
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.rules import wsd


def _download(name: str, seen: set[str]) -> list[Path]:
    """A wordnet and those that it takes its hierarchy from, in the wn library's cache."""
    with needing("papers"):
        import wn
        from wn.project import iterpackages
    seen.add(name)
    try:
        path, required = wn.download(name, add=False), []
        for package in iterpackages(path):
            for _, node in ElementTree.iterparse(package.resource_file(), ("start",)):
                if node.tag == "LexicalEntry":
                    break
                required += [f"{node.get('ref') or node.get('id')}:{node.get('version')}"] * (node.tag == "Requires")
    except (wn.Error, SyntaxError) as error:
        raise InputError(name, f"is no file, and the wn library cannot get it: {error}") from error
    return [path, *(found for other in required if other not in seen for found in _download(other, seen))]


def save_wordnet(sources: Sequence[str], language: str, target: Path) -> int:
    """Merge local files and what the wn library downloads into one base. Returns its number of nouns."""
    seen: set[str] = set()
    paths = [path for name in sources for path in ([Path(name)] if Path(name).exists() else _download(name, seen))]
    lexicon = read_bases(paths, Wanted(language))
    if not lexicon.words:
        raise InputError(", ".join(sources), f"has no nouns in the language {language!r}")
    with replacing(target) as stream:
        stream.write(json.dumps({"language": language} | lexicon.record(), ensure_ascii=False).encode())
    return len({word for words in lexicon.words.values() for word in words})


def labelled_pairs(analysis: Analysis, key: Markup, parameters: Parameters) -> list[tuple[tuple[float, ...], bool]]:
    entities = Entities(Discourse(analysis), starter_directory(), Resolver("wsd", parameters))
    cluster_of = {(m.start, m.end): at for at, cluster in enumerate(key.clusters or ()) for m in cluster.mentions}
    return [
        (
            pair.features,
            cluster_of.get((pair.earlier.start, pair.earlier.end), -1)
            == cluster_of.get((pair.later.start, pair.later.end)),
        )
        for pair in wsd.candidate_pairs(entities)
        if pair.earlier is not pair.later
    ]


def fit_wsd(corpus: Iterable[Document], target: Path, convention: str, parameters: Parameters) -> int:
    """Fit the Naive Bayes classifier to a corpus. Returns the number of pairs that it saw."""
    documents, pairs = list(corpus), []
    for key, analysis in zip(
        documents,
        analyse_all((replace(d, markup=None) for d in documents), Network(convention=convention)),
        strict=True,
    ):
        if isinstance(analysis, InputError):
            raise analysis
        pairs += labelled_pairs(analysis, key.markup or Markup(), parameters)
    if len({corefer for _, corefer in pairs}) < 2:
        raise UsageError("the corpus must give both pairs that corefer and pairs that do not")
    with replacing(target) as stream:
        stream.write(json.dumps(wsd.fit_classifier(*map(list, zip(*pairs, strict=True)))).encode() + b"\n")
    return len(pairs)
