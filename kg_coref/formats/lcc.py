"""The stand-off JSON of the Lithuanian Coreference Corpus. The text is in a .txt file of the same name.

The thesis spells it two ways: `[start, length]` under "Referant" (Tables 3.3 and 3.4), and `{"start", "end"}` under
"Referent" (2.4), where "end" is a length too.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from kg_coref.document import Document
from kg_coref.formats.building import CorpusFile, Offsets, clusters_of, with_references
from kg_coref.markup import Markable, Markup, Reference

_POINTS_ELSEWHERE = ("ey", "ev")  # to another thing of the same kind, or to a verb


def _markables(value: Any, offsets: Offsets) -> tuple[Markable, ...]:
    spans = [value] if isinstance(value, dict) or (value and isinstance(value[0], int)) else value
    pairs = ((span["start"], span["end"]) if isinstance(span, dict) else span for span in spans)
    return tuple(offsets(start, start + length) for start, length in pairs)


def _roots(links: Sequence[Reference]) -> dict[Markable, Markable]:
    """The mention that each other one leads to, by links that have one antecedent."""
    above: dict[Markable, Markable] = {}

    def root(mention: Markable) -> Markable:
        while (parent := above.setdefault(mention, mention)) != mention:
            above[mention] = above[parent]
            mention = above[parent]
        return mention

    for link in links:
        tops = [root(mention) for mention in link.antecedents]
        if len(tops) == 1:
            above[root(link.referent)] = tops[0]
        elif tops:
            root(link.referent)
    return {mention: root(mention) for mention in above}


def dominants(links: Sequence[Reference]) -> list[Markable]:
    """The thesis's list (3.5), in the order in which the links first reach each."""
    links = [link for link in links if not link.code.startswith(("a", *_POINTS_ELSEWHERE))]
    roots, groups = _roots(links), {link.referent for link in links if len(link.antecedents) > 1}
    found = dict.fromkeys(roots[mention] for link in links for mention in link.antecedents)
    return [mention for mention in found if mention not in groups]


def read(file: CorpusFile) -> Iterator[Document]:
    content, offsets = json.loads(file.text), Offsets(file.beside(file.path.with_name(f"{file.stem}.txt")))
    links = []
    for given in content["coreferences"] if isinstance(content, dict) else content:
        entry = {key.lower(): value for key, value in given.items()}
        [referent] = _markables(entry.get("referant") or entry["referent"], offsets)
        links.append(Reference(referent, _markables(entry["mentions"], offsets), entry.get("type", "")))
    joining = [link for link in links if not link.code.startswith(_POINTS_ELSEWHERE)]
    roots, members = _roots(joining), dict[Markable, list[Markable]]()
    for link in joining:
        if len(link.antecedents) > 1 and not link.code.endswith("a"):
            members.setdefault(roots[link.referent], []).extend(roots[mention] for mention in link.antecedents)
    clusters = clusters_of(((root, mention) for mention, root in roots.items()), members)
    markup = Markup(clusters=clusters, references=tuple(links), has_phrase_links=True, has_text=offsets.has_text)
    yield Document(file.stem, offsets.text, origin=file.name, markup=markup)


def _links(markup: Markup) -> list[Reference]:
    """Chains that came without links get them, with no type."""
    linked = {link.referent for link in markup.references if not link.code.startswith(_POINTS_ELSEWHERE)}
    codes: dict[Markable, str] = {}
    for cluster, dominant in zip(markup.clusters or (), markup.dominants(), strict=True):
        codes |= {mention: "" for mention in cluster.mentions if mention != dominant or cluster.members}
    return [
        *markup.references,
        *(link for link in with_references(markup, codes).references if link.referent not in linked),
    ]


def _files(document: Document, content: object) -> dict[str, str]:
    text = {"{}.txt": document.text} if document.markup and document.markup.has_text else {}
    return {"{}.json": json.dumps(content) + "\n"} | text


def write(document: Document) -> dict[str, str]:
    def pair(mention: Markable) -> list[int]:
        return [mention.start, mention.end - mention.start]

    links = _links(document.markup or Markup())
    entries = [
        {"Mentions": list(map(pair, link.antecedents)), "Referant": pair(link.referent), "Type": link.code}
        for link in links
    ]
    return _files(document, {"coreferences": entries, "dominants": list(map(pair, dominants(links)))})


def write_objects(document: Document) -> dict[str, str]:
    def spans(*mentions: Markable) -> list[dict[str, int]]:
        return [{"start": mention.start, "end": mention.end - mention.start} for mention in mentions]

    entries = [
        {"Mentions": spans(*link.antecedents), "Referent": spans(link.referent), "Type": link.code}
        for link in _links(document.markup or Markup())
    ]
    return _files(document, entries)
