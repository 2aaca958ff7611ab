"""Plural pronouns that stand for several entities: "Tom and Jim ... they"."""

from kg_coref.resolution.discourse import NOBODY, Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.syntax import NOMINAL

RULE = "group"
_COORDINATED = 0.75


def coordination(discourse: Discourse, noun: int) -> list[int]:
    """The nouns that "and" joins to this one, itself included, or nothing."""
    tokens, first = discourse.tokens, noun
    if (name := discourse.mention_at(noun)) in discourse.descriptions and tokens[noun].deprel in ("appos", "flat"):
        first = tokens[noun].head
    while tokens[first].deprel == "conj" and tokens[tokens[first].head].upos in (*NOMINAL, "X"):
        first = tokens[first].head
    nouns = [first]
    for member in nouns:
        nouns += [at for at in discourse.children(member, "conj") if tokens[at].upos in (*NOMINAL, "X")]
    joined = any(
        discourse.words[at] in discourse.language.conjunctions for m in nouns for at in discourse.children(m, "cc")
    )
    if not joined or any(discourse.is_predicate(member) for member in nouns):
        return []
    # A title and its name are one member.
    heads = {discourse.mentions[discourse.described[m]].head if m in discourse.described else m for m in nouns}
    return sorted(heads) if len(heads) > 1 and (name is not None or noun in heads) else []


def _has_other_subject(discourse: Discourse, pronoun: int) -> bool:
    """In "Europe did not have it their way", "their" need not look beyond its sentence."""
    before = range(discourse.sentence_of(pronoun).start, pronoun)
    return any(discourse.tokens[at].deprel == "nsubj" and discourse.name_at(at) for at in before)


def _last_named_pair(discourse: Discourse, pronoun: int) -> list[int]:
    """The nearest coordination of people, or of other names as a subject, in this sentence or the one before."""
    first = discourse.sentences[max(0, discourse.tokens[pronoun].sentence - 1)].start
    for at in range(pronoun - 1, first - 1, -1):
        name = discourse.mention_at(at)
        if at < discourse.sentence_of(pronoun).start and _has_other_subject(discourse, pronoun):
            break
        if name in discourse.names and discourse.mentions[name].head == at:
            nouns = [noun for noun in coordination(discourse, at) if noun < pronoun]
            names = [discourse.name_at(noun) for noun in nouns]
            people = all(
                n.type == "PER" if n else discourse.is_person_noun(m) for n, m in zip(names, nouns, strict=True)
            )
            is_subject = bool(nouns) and all(names) and discourse.tokens[nouns[0]].deprel == "nsubj"
            if len(nouns) > 1 and (people or is_subject):
                return nouns
    return []


def _has_plural_antecedent(discourse: Discourse, pronoun: int, members: list[int]) -> bool:
    """Whether something else in the plural stands closer, or the network prefers it."""
    mention = discourse.mention_at(pronoun)
    if mention in discourse.choices:
        plural = {
            other: share
            for other, share in discourse.choices[mention].items()
            if other != NOBODY and discourse.mentions[other].number == "Plur"
            if discourse.mentions[other].head not in members
            and discourse.sentence(other) >= discourse.tokens[members[0]].sentence
        }
        if sum(plural.values()) > 0.4:
            return True
    between = range(members[-1] + 1, pronoun)
    return any(
        (discourse.tokens[at].number == "Plur" or discourse.children(at, "conj"))
        and discourse.tokens[at].upos in NOMINAL
        for at in between
        if discourse.tokens[at].deprel in ("nsubj", "obj")
    )


def link_groups(entities: Entities) -> None:
    discourse = entities.discourse
    groups: dict[frozenset[int], int] = {}
    for pronoun in range(len(discourse.tokens)):
        form = discourse.pronoun(pronoun)
        if not form or (form.person, form.number) != ("3", "Plur") or form.kind == "relative":
            continue
        nouns = _last_named_pair(discourse, pronoun)
        if not nouns or _has_plural_antecedent(discourse, pronoun, nouns):
            continue
        mention, members = discourse.mention_for(pronoun), [discourse.mention_for(noun) for noun in nouns]
        who = frozenset(id(entities[member]) for member in members)
        if entities.is_resolved(mention) or len(who) < 2:
            continue
        if who in groups:
            entities.join(mention, groups[who], RULE, _COORDINATED)
        else:
            groups[who] = mention
            letter = {"personal": "p", "possessive": "o", "reflexive": "r"}[form.kind]
            entities.make_group(mention, members, f"p{letter}ag", RULE, _COORDINATED)
