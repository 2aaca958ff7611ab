"""AnCora's XML: constituents, some of which name an entity."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kg_coref.document import Document
from kg_coref.formats.building import CorpusFile, TextBuilder, clusters_of
from kg_coref.markup import Markable

_NAME_TYPES = {"person": "PER", "organization": "ORG", "location": "LOC"}


def _verb_of(clause: Element) -> Element:
    """A dropped subject is marked on this."""
    verbs = [verb for child in clause if child.tag not in ("sn", "S", "sp") for verb in child.iter("v")]
    return verbs[-1] if verbs else clause


def read(file: CorpusFile) -> Iterator[Document]:
    root, text, words = ElementTree.fromstring(file.text), TextBuilder(), dict[Element, range]()
    for sentence in root.iter("sentence"):
        first = len(text.words)
        for leaf in (node for node in sentence.iter() if node.get("wd")):
            start, forms = len(text.words), leaf.attrib["wd"].replace("_", " ").split() or ["_"]
            for form in forms:
                lemma = leaf.get("lem", "") * (len(forms) == 1)
                text.add(form, len(text.words) == first, lemma=lemma, xpos=leaf.get("pos", ""))
            words[leaf] = range(start, len(text.words))

    def markable(node: Element) -> Markable | None:
        leaves = [leaf for leaf in node.iter() if leaf in words]
        leaves = [leaf for leaf in leaves if leaf.tag != "f"] or leaves
        return text.markable(words[leaves[0]][0], words[leaves[-1]][-1]) if leaves else None

    mentions = []
    for parent in root.iter():
        for node in (child for child in parent if child.get("entity") and child.get("coreftype") != "pred"):
            if mention := markable(node):
                mentions.append((node.attrib["entity"], mention))
            elif verb := markable(_verb_of(parent)):
                word = next(word for word in text.words if word.start == verb.start)
                mentions.append((node.attrib["entity"], Markable((word[:2],), gap="nsubj")))
    names = tuple(
        (name.start, name.end, _NAME_TYPES[leaf.attrib["ne"]])
        for leaf in words
        if leaf.get("ne") in _NAME_TYPES and (name := markable(leaf))
    )
    clusters = clusters_of(mentions, {entity: entity.split("+") for entity, _ in mentions})
    markup = text.markup(clusters, names=names, convention="ancora")
    yield Document(file.stem, text.text, root.get("lng"), origin=file.name, markup=markup)
