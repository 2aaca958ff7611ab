"""What a corpus or another pipeline says of a text. Offsets count code points, and `end` is exclusive."""

from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]


class Word(NamedTuple):
    """A CoNLL-U node. What is not given is "" or None.

    The parts of a multiword token share its offsets, unless they spell it out. An empty node has no length.
    """

    start: int
    end: int
    form: str
    lemma: str = ""
    upos: str = ""
    feats: str = ""
    head: int | None = None  # a word of the document; -1 for a root. An empty node's is the word that it belongs to
    deprel: str = ""
    xpos: str = ""
    deps: str = ""
    misc: str = ""
    continues_token: bool = False  # a later part of a multiword token

    @property
    def is_empty(self) -> bool:
        return self.start == self.end


class Markable(NamedTuple):
    """A mention. One that the text leaves out, such as a dropped subject, stands on the word that it belongs to."""

    spans: tuple[Span, ...]  # several if it is discontinuous
    head: Span | None = None
    gap: str = ""  # the relation of a mention that is left out
    words: tuple[int, ...] = ()  # exactly which, where offsets cannot tell

    @classmethod
    def at(cls, start: int, end: int) -> "Markable":
        return cls(((start, end),))

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


class Cluster(NamedTuple):
    mentions: tuple[Markable, ...]  # in text order
    members: tuple[int, ...] = ()  # the clusters that make up a group
    type: str = ""


class Reference(NamedTuple):
    """A typed link. Several antecedents make a group, or leave a choice if the code ends in "a"."""

    referent: Markable
    antecedents: tuple[Markable, ...]
    code: str
    by: str = ""
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Markup:
    words: tuple[Word, ...] = ()  # none if the format has only offsets
    sentences: tuple[int, ...] = ()  # each one's first word
    clusters: tuple[Cluster, ...] | None = None  # None if coreference is not marked
    references: tuple[Reference, ...] = ()
    names: tuple[tuple[int, int, str], ...] | None = None
    name_types: tuple[str, ...] = ("PER", "ORG", "LOC")  # those that the corpus marks
    convention: str = ""  # the corpus, if the file names it
    has_phrase_links: bool = False  # whether it can hold links that join no cluster
    has_text: bool = True  # False for offsets that came without their text
    problems: tuple[str, ...] = ()  # for which RU-EVAL leaves a file out
    warnings: tuple[str, ...] = ()

    def dominants(self) -> list[Markable]:
        """For each cluster, the mention that points to no other of its own."""
        found = []
        cluster_of = {mention: at for at, cluster in enumerate(self.clusters or ()) for mention in cluster.mentions}
        pointing = {
            link.referent
            for link in self.references
            if any(cluster_of.get(antecedent, -1) == cluster_of.get(link.referent) for antecedent in link.antecedents)
        }
        for cluster in self.clusters or ():
            found.append(next((m for m in cluster.mentions if m not in pointing), cluster.mentions[0]))
        return found
