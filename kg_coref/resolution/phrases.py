"""Noun phrases as Lima's and Díaz's resolvers compare them."""

from functools import cached_property

from kg_coref.document import Kind
from kg_coref.knowledge.lexicons.bases import Wanted, load_bases
from kg_coref.knowledge.lexicons.lexicon import Lexicon
from kg_coref.knowledge.name_forms import NameForm
from kg_coref.knowledge.places import places
from kg_coref.languages.wording import plain
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities

_FUNCTION_WORDS = ("DET", "ADP", "PUNCT", "CCONJ", "SCONJ", "PRON", "AUX", "PART")


def class_of(name: NameForm | None) -> set[str]:
    """The widest roles that a name may be called by."""
    if name is None or name.type != "LOC":
        return {"person" if name.type == "PER" else "body"} if name else set()
    return {"place", "country" if name.item and places()[name.item].kind == "country" else "city"}


class Phrase:
    def __init__(self, discourse: Discourse, mention: int) -> None:
        own = discourse.mentions[mention]
        self._discourse, self.mention, self.start, self.end = discourse, mention, own.start, own.end
        self.kind, self.head, self.token = own.kind, own.head, discourse.tokens[own.head]
        self.gender, self.number, self.name = own.gender, own.number, discourse.names.get(mention)
        self.sentence, self.tokens = self.token.sentence, discourse.covering(own.start, own.end)
        self.lemma = plain(self.name.text if self.name else self.token.lemma)
        self.forms = {self.lemma} if self.name else {self.lemma, discourse.words[self.head]}
        self.odds = discourse.odds[mention]
        self.is_nominal = self.kind in (Kind.NAME, Kind.NOUN)

    def _content(self, tokens: range | list[int]) -> tuple[str, ...]:
        discourse = self._discourse
        return tuple(discourse.words[at] for at in tokens if discourse.tokens[at].upos not in _FUNCTION_WORDS)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Without articles, prepositions and punctuation. A mention that is only a head takes in its modifiers."""
        discourse = self._discourse
        if discourse.analysis.convention != "news" or self.name:
            return self._content(self.tokens)
        return self._content(
            sorted({*self.tokens, *discourse.children(self.head, "amod", "nmod", "compound", "nummod")})
        )

    @cached_property
    def modifiers(self) -> set[str]:
        own = self._discourse.name_tokens.get(self.mention, [self.head])
        return set(self.words) - set(self._content(own))

    @cached_property
    def is_indefinite(self) -> bool:
        discourse = self._discourse
        determiners = discourse.children(self.head, "det", "amod")
        return any(discourse.words[at] in discourse.language.indefinite for at in determiners)

    def overlaps(self, other: "Phrase") -> bool:
        return self.start < other.end and other.start < self.end


def phrases_of(discourse: Discourse, least_odds: float) -> list[Phrase]:
    """The papers take phrases from a chunker or a treebank. Ours are the network's likely spans, and no link of its."""
    likely = [m for m in discourse.in_order() if discourse.odds.get(m, least_odds) > least_odds]
    best_with_head = {discourse.mentions[m].head: m for m in sorted(likely, key=discourse.odds.__getitem__)}
    return [Phrase(discourse, m) for m in likely if best_with_head[discourse.mentions[m].head] == m]


def lexicon_of(entities: Entities) -> Lexicon:
    given = entities.parameters
    wanted = Wanted(entities.discourse.language.code, given.synonym_cutoff, given.hypernym_cutoff)
    return load_bases(given.bases, wanted)
