"""The network's antecedents."""

import math
from collections import defaultdict

from kg_coref.document import Kind
from kg_coref.resolution.discourse import NOBODY, Discourse
from kg_coref.resolution.entities import Entities

RULE = "model"
_LEAST_CONFIDENCE = 0.5  # a wrong link is worse than a missing one

# What moves a noun's log-odds, by logistic regression on the training sets. The network has learned those by heart,
# so they were analysed with dropout on, which brings its errors to the rate that it has on new text.
_NOUN_WEIGHTS = {"any": 0.7, "shares a modifier": 0.7, "demonstrative": 0.4, "indefinite": -0.4, "other number": -0.4}
_NOUN_WEIGHTS |= {"predicate": -1.4, "apposition": -2.0, "several words": -2.5, "same sentence": -0.4}


def link_best_antecedents(entities: Entities) -> None:
    """Each mention goes to its best antecedent, with no constraint."""
    discourse = entities.discourse
    for mention in discourse.in_order():
        choices = discourse.choices.get(mention, {NOBODY: 1})
        best = max(choices, key=choices.__getitem__)
        if best != NOBODY:
            entities.merge(mention, best, RULE, choices[best])


def _modifiers(discourse: Discourse, mention: int) -> set[str]:
    if name := discourse.names.get(mention):
        return {part.base[:4] for part in name.parts}
    children = discourse.children(discourse.mentions[mention].head, "amod", "nmod", "compound", "nummod")
    return {discourse.words[at][:4] for at in children if not discourse.pronoun(at)}


def _weighed(discourse: Discourse, mention: int, antecedent: int, probability: float) -> float:
    own, other, language = discourse.mentions[mention], discourse.mentions[antecedent], discourse.language
    if own.kind != Kind.NOUN or discourse.analysis.convention != "news":
        return probability
    words = [discourse.words[at] for at in discourse.children(own.head)]
    evidence = {
        "any": True,
        "shares a modifier": bool(_modifiers(discourse, mention) & _modifiers(discourse, antecedent)),
        "demonstrative": any(word in language.demonstratives for word in words),
        "indefinite": any(word in language.indefinite for word in words),
        "other number": bool(own.number and other.number) and own.number != other.number,
        "predicate": discourse.is_predicate(own.head),
        "apposition": own.head in discourse.described,
        "several words": " " in own.base and own.head not in discourse.roles and own.base.islower(),
        "same sentence": discourse.sentence(mention) == discourse.sentence(antecedent),
    }
    odds = probability * math.exp(sum(_NOUN_WEIGHTS[name] for name, holds in evidence.items() if holds))
    return odds / (odds + 1 - probability)


def _link_to_likeliest(entities: Entities, mention: int) -> None:
    discourse, own = entities.discourse, entities[mention]
    shares: dict[int, float] = defaultdict(float)
    best: dict[int, int] = {}
    for antecedent, share in sorted(discourse.choices[mention].items(), key=lambda choice: -choice[1]):
        if antecedent != NOBODY:
            shares[id(entities[antecedent])] += share
            best.setdefault(id(entities[antecedent]), antecedent)
    # Where a rule has tied it to a pronoun, the network's belief in that link says nothing of who they are.
    known = shares.pop(id(own), 0) * (not own.names)
    allowed = {entity: share for entity, share in shares.items() if entities.may_join(mention, best[entity])}
    if allowed:
        winner = max(allowed, key=allowed.__getitem__)
        # Half of what the network gave to forbidden entities is taken to mean "nobody".
        forbidden = sum(shares.values()) - sum(allowed.values())
        probability = min(1.0, allowed[winner] / max(1 - known - forbidden / 2, 0.02))
        if (confidence := _weighed(discourse, mention, best[winner], probability)) > _LEAST_CONFIDENCE:
            entities.join(mention, best[winner], RULE, confidence)


def link_likeliest_entities(entities: Entities) -> None:
    """Each mention goes to the entity that its antecedents together make likeliest, among those that it may join."""
    discourse, speakers = entities.discourse, []
    for mention in (mention for mention in discourse.in_order() if mention in discourse.choices):
        if mention in discourse.names or not entities.is_resolved(mention):
            _link_to_likeliest(entities, mention)
        elif (form := discourse.pronoun_of(mention)) and form.person == "1":
            speakers.append(mention)
    for mention in speakers:  # an "I" that is only known to be "he" may still tell who they both are
        if not (entities[mention].names or entities[mention].person):
            _link_to_likeliest(entities, mention)
