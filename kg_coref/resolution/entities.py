"""Mentions joined into entities, under the constraints that no rule and no score may break."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kg_coref.document import Kind, Link
from kg_coref.knowledge.directory import Directory
from kg_coref.knowledge.name_forms import NameForm, abbreviates, contains_words, initials, may_be_one_person, same_words
from kg_coref.knowledge.persons import PublicPerson
from kg_coref.knowledge.roles import is_a
from kg_coref.parameters import Resolver
from kg_coref.resolution.discourse import Discourse


class Edge(NamedTuple):
    referent: int
    antecedent: int
    by: str
    confidence: float


@dataclass
class Entity:
    mentions: list[int]
    names: set[NameForm] = field(default_factory=set)
    genders: set[str] = field(default_factory=set)  # that names, titles and pronouns leave no doubt about
    members: tuple[int, ...] = ()  # mentions, if it is a group
    person: PublicPerson | None = None
    is_someone_else: bool = False  # described as no politician would be, whatever the name
    apart: set[int] = field(default_factory=set)  # mentions that it must not join

    @property
    def is_person(self) -> bool:
        return self.person is not None or any(name.type == "PER" for name in self.names)


class Entities:
    def __init__(self, discourse: Discourse, directory: Directory, resolver: Resolver) -> None:
        self.discourse, self.directory = discourse, directory
        self.resolver, self.parameters = resolver, resolver.parameters
        self.kept: set[int] = set()  # mentions that stay even if nothing links to them
        self.edges: list[Edge] = []
        self.other_links: list[Link] = []  # that join nothing: to a group's members, a verb phrase, a like object
        self.metonyms: set[int] = set()
        self.identified: dict[int, tuple[str, float]] = {}  # titles that a rule traced to a holder who is not named
        self._of: dict[int, Entity] = {}
        self._linked: set[int] = set()
        self.suggested: dict[int, int] = {}  # by mention, a number for the entity that the rules would put it in

    def only_suggest(self) -> None:
        """Undo what the rules have joined, and keep it as evidence."""
        joined = {mention: entity.mentions[0] for mention, entity in self._of.items() if len(entity.mentions) > 1}
        self.suggested, self._of, self._linked = joined, {}, set()
        self.edges, self.other_links, self.identified = [], [], {}

    def __getitem__(self, mention: int) -> Entity:
        if mention not in self._of:
            self._of[mention] = entity = Entity([mention], genders=self.sure_genders(mention))
            if mention in self.discourse.names and mention not in self.metonyms:
                entity.names.add(self.discourse.names[mention])
        return self._of[mention]

    def sure_genders(self, mention: int) -> set[str]:
        discourse = self.discourse
        if name := discourse.names.get(mention):
            titles = [discourse.roles[n][1] for n in discourse.descriptions.get(mention, ()) if n in discourse.roles]
            genders = {title.gender for title in titles} - {""}
            return genders if len(genders) == 1 else {name.gender} if name.gender_is_sure else set()
        source = discourse.pronoun_of(mention) or discourse.role_of(mention)
        is_singular = discourse.mentions[mention].number != "Plur"
        return {source.gender} if source and source.gender and is_singular else set()

    def is_resolved(self, mention: int) -> bool:
        """Whether a rule has already said what the mention refers to."""
        return mention in self._linked

    def settle(self, mention: int) -> None:
        """Keep later rules from linking a mention."""
        self._linked.add(mention)

    def keep_apart(self, first: int, second: int) -> None:
        self[first].apart.add(second)
        self[second].apart.add(first)

    def make_group(self, referent: int, members: list[int], code: str, by: str, confidence: float) -> None:
        self[referent].members = tuple(members)
        for member in members:
            self.keep_apart(referent, member)
        self.link(Link(referent, tuple(members), code, by, confidence))
        self.settle(referent)

    def link(self, link: Link) -> None:
        self.other_links.append(link)

    def join(self, referent: int, antecedent: int, by: str, confidence: float, trusted: bool = False) -> bool:
        """Make the two one entity, unless a constraint forbids it. `trusted` lets unlike names through."""
        allowed = self.may_join(referent, antecedent, trusted)
        if allowed:
            self.merge(referent, antecedent, by, confidence)
        return allowed

    def merge(self, referent: int, antecedent: int, by: str, confidence: float) -> None:
        self._linked.add(referent)
        added, kept = sorted((self[referent], self[antecedent]), key=lambda entity: len(entity.mentions))
        if kept is not added:
            self._of.update(dict.fromkeys(added.mentions, kept))
            kept.mentions += added.mentions
            kept.names |= added.names
            kept.genders |= added.genders
            kept.apart |= added.apart
            kept.is_someone_else |= added.is_someone_else
            kept.members, kept.person = kept.members or added.members, kept.person or added.person
            self.edges.append(Edge(referent, antecedent, by, confidence))

    def may_join(self, referent: int, antecedent: int, trusted: bool = False) -> bool:
        small, large = sorted((self[referent], self[antecedent]), key=lambda entity: len(entity.mentions))
        if small is large:
            return True
        if any(self[mention] is large for mention in small.apart):
            return False
        if small.person and large.person and small.person.id != large.person.id:
            return False
        if (small.members and (large.names or large.members)) or (large.members and small.names):
            return False
        is_person = small.is_person or large.is_person
        genders_differ = small.genders and large.genders and small.genders.isdisjoint(large.genders)
        if genders_differ and (is_person or not self.discourse.language.gendered_nouns):
            return False
        if not (self._suits(referent, self[antecedent]) and self._suits(antecedent, self[referent])):
            return False
        return trusted or (self._names_agree(small, large) and not self._is_other_name(small, large))

    def _is_other_name(self, first: Entity, second: Entity) -> bool:
        """What has a title of its own in quotation marks, such as a film, is no person."""
        works = self.discourse.work_mentions
        return bool(works) and any(
            one.is_person and not other.is_person and not works.isdisjoint(other.mentions)
            for one, other in ((first, second), (second, first))
        )

    def _suits(self, mention: int, entity: Entity) -> bool:
        """Whether a pronoun or noun can stand for an entity that has a name."""
        discourse, types = self.discourse, {name.type for name in entity.names}
        own, role = discourse.mentions[mention], discourse.role_of(mention)
        if own.kind == Kind.NAME or not types:
            return True
        if types == {"PER"}:
            plural = own.number == "Plur" and all(name.number != "Plur" for name in entity.names)
            lists = discourse.language.generic_bodies, discourse.language.place_nouns
            is_thing = own.kind == Kind.ADVERB or (own.kind == Kind.NOUN and any(own.base in words for words in lists))
            return not plural and (is_a(role.role, "person") if role else not is_thing)
        if role and is_a(role.role, "person") and own.number != "Plur":
            return "PER" in types
        return True

    def _names_agree(self, first: Entity, second: Entity) -> bool:
        items = {name.item for entity in (first, second) for name in entity.names} - {""}
        if len(items) > 1:
            return False
        pairs = [(a, b) for a in first.names for b in second.names]
        people = [(a, b) for a, b in pairs if a.type == b.type == "PER"]
        if people:
            # A lone surname fits everyone who bears it, so only the fuller names can tell people apart.
            fuller = [(a, b) for a, b in people if min(len(a.parts), len(b.parts)) > 1]
            verdicts = [may_be_one_person(a.parts, b.parts, self.discourse.language) for a, b in fuller or people]
            return all(verdicts) if fuller else any(verdicts)
        return not pairs or any(self._may_be_one(a, b) for a, b in pairs)

    @staticmethod
    def _may_be_one(first: NameForm, second: NameForm) -> bool:
        if (first.item and first.item == second.item) or same_words(first.parts, second.parts):
            return True
        short, full = sorted((first, second), key=lambda name: (len(name.parts), len(name.text)))
        if full.type != short.type and (short.item or (short.type == "LOC" and len(full.parts) > 1)):
            return False  # "Lietuva" is a part of "Lietuvos bankas", and "Portugal" of "Adalberto Portugal"
        if short.acronym and (short.acronym in initials(full) if short.item else abbreviates(short.acronym, full)):
            return True
        return (short.type != "PER" or len(short.parts) == 1) and contains_words(short.parts, full.parts)
