"""A4: nouns for professions and other roles, repeated or as synonyms and hypernyms."""

from kg_coref.knowledge.roles import is_a, related
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.phrases import lexicon_of

RULE = "A4"
_BACK = 3  # sentences
_SYNONYM, _HYPERNYM = 0.75, 0.65


def is_definite(discourse: Discourse, noun: int) -> bool:
    """A noun that can point back: no "a", "another" or "every", and nothing that says which one it is."""
    language, own = discourse.language, discourse.roles[noun][0] if noun in discourse.roles else ()
    if discourse.is_predicate(noun) or noun in discourse.described:
        return False
    for child in discourse.children(noun, "det", "amod", "nummod", "nmod", "compound", "acl", "acl:relcl", "appos"):
        word, token = discourse.words[child], discourse.tokens[child]
        if child in own or word in language.demonstratives or word in language.plain_modifiers:
            continue
        is_plain = token.upos in ("DET", "PRON") or discourse.pronoun(child) is not None
        if word in language.indefinite or token.lemma in language.indefinite or not is_plain:
            return False
    return True


def _fits(discourse: Discourse, noun: int, earlier: int) -> bool:
    own, other = discourse.tokens[noun], discourse.tokens[earlier]
    first, second = discourse.roles[noun][1], discourse.roles[earlier][1]
    if (own.number == "Plur") != (other.number == "Plur") or len({first.gender, second.gender} - {""}) > 1:
        return False
    # "The minister met the politician" speaks of two people.
    return own.head != other.head and earlier not in discourse.ancestors(noun) and related(first.role, second.role)


def link_roles(entities: Entities, beside_network: bool = False) -> None:
    """Beside the network, only a broader word for the one singular antecedent that it can have."""
    discourse = entities.discourse
    nouns = sorted(discourse.roles)
    for at, noun in enumerate(nouns):
        mention = discourse.mention_at(noun)
        if (mention is not None and entities.is_resolved(mention)) or not is_definite(discourse, noun):
            continue
        sentence, role = discourse.tokens[noun].sentence, discourse.roles[noun][1].role
        options = []
        for earlier in (nouns[index] for index in range(at - 1, -1, -1)):
            if discourse.tokens[earlier].sentence < sentence - _BACK:
                break
            if _fits(discourse, noun, earlier):
                options.append(earlier)
        if beside_network:
            if role in ("man", "woman") or discourse.tokens[noun].deprel != "nsubj":
                continue
            options = [earlier for earlier in options if is_a(discourse.roles[earlier][1].role, role)]
            if (
                len(options) != 1
                or discourse.tokens[noun].number == "Plur"
                or discourse.tokens[options[0]].sentence == sentence
            ):
                continue
        for earlier in options[:1]:
            confidence = _SYNONYM if discourse.roles[earlier][1].role == role else _HYPERNYM
            subject = discourse.subject_of(earlier) if beside_network and discourse.is_predicate(earlier) else None
            antecedent = discourse.mention_for(earlier if subject is None else subject)
            entities.join(discourse.mention_for(noun), antecedent, RULE, confidence)


def link_related_nouns(entities: Entities) -> None:
    """With a semantic base, a word that our own lists lack may reword one for a person."""
    if not entities.parameters.bases:
        return
    discourse, tokens, lexicon = entities.discourse, entities.discourse.tokens, lexicon_of(entities)
    nouns = [at for at, token in enumerate(tokens) if token.upos == "NOUN" and not discourse.name_at(at)]
    for at, noun in enumerate(nouns):
        own, mention = tokens[noun], discourse.mention_at(noun)
        if (mention is not None and entities.is_resolved(mention)) or not is_definite(discourse, noun):
            continue
        for earlier in (nouns[index] for index in range(at - 1, -1, -1)):
            other = tokens[earlier]
            if other.sentence < own.sentence - _BACK:
                break
            is_person = earlier in discourse.described or any(map(discourse.is_person_noun, (noun, earlier)))
            if (
                not is_person
                or other.sentence == own.sentence
                or other.number != own.number
                or other.lemma == own.lemma
            ):
                continue
            is_synonym = lexicon.are_synonyms(own.lemma, other.lemma)
            if is_synonym or lexicon.is_hypernym(own.lemma, other.lemma):
                confidence = _SYNONYM if is_synonym else _HYPERNYM
                entities.join(discourse.mention_for(noun), discourse.mention_for(earlier), RULE, confidence)
                break
