"""A resolver is a list of rules. Earlier rules win, so the surest come first."""

import os
from collections.abc import Callable
from functools import partial

from kg_coref.document import Analysis, Resolution
from kg_coref.errors import UsageError
from kg_coref.knowledge.directory import Directory
from kg_coref.parameters import Resolver
from kg_coref.resolution.chains import build_resolution
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.rules import (
    adverbs,
    corp,
    ellipsis,
    features,
    given,
    groups,
    identities,
    names,
    network,
    offices,
    professions,
    pronouns,
    relatives,
    speakers,
    wsd,
)

Rule = Callable[[Entities], None]

BEFORE_RANKING: list[Rule] = [
    names.link_metonyms,
    names.link_bodies_and_places,
    names.link_bracketed_acronyms,
    names.link_works,
    names.link_persons,
    identities.identify_persons,
    names.link_bracketed_aliases,
    partial(offices.link_titles, beside_network=True),
    pronouns.separate_clause_mates,
    pronouns.separate_owners,
    speakers.link_speakers,
    relatives.link_relatives_of_groups,
    groups.link_groups,
    partial(relatives.link_relatives, least_odds=1),
]
RESOLVERS: dict[str, list[Rule]] = {
    "hybrid": [
        *BEFORE_RANKING,
        network.link_likeliest_entities,
        partial(relatives.link_relatives, least_odds=-1),
        pronouns.link_to_only_person,
        pronouns.link_bound_pronouns,
        partial(professions.link_roles, beside_network=True),
        professions.link_related_nouns,
        ellipsis.link_dropped_subjects,
        ellipsis.link_dropped_nouns,
        ellipsis.link_dropped_verbs,
        adverbs.link_place_adverbs,
        adverbs.link_clause_adverbs,
    ],
    "model": [network.link_best_antecedents],
    # The thesis's decision table (3.2). Each rule takes only the words of its column: A3 names, A1 relative pronouns,
    # A2 the pronouns that A1 left, A5 titles, and A4 the professions that A5 left.
    "zitkus": [
        names.link_bodies_and_places,
        names.link_bracketed_acronyms,
        names.link_works,
        partial(names.link_persons, guess=True),
        identities.identify_persons,
        relatives.link_relatives_of_groups,
        relatives.link_relatives,
        pronouns.separate_clause_mates,
        pronouns.separate_owners,
        offices.link_titles,
        professions.link_roles,
        features.link_features,
        features.link_repeated_nouns,
        partial(speakers.link_speakers, rule="A2", with_verbs=False),
        pronouns.link_to_salient_phrase,
        partial(pronouns.link_bound_pronouns, rule="A2"),
        pronouns.link_to_nearest_person,
        professions.link_related_nouns,
    ],
    "corp": [corp.link_by_sieves],
    "wsd": [wsd.link_pairs],
    "given": [given.link_given, identities.identify_persons],
}


def as_resolver(resolver: str | Resolver) -> Resolver:
    found = Resolver(resolver) if isinstance(resolver, str) else resolver
    if found.name not in RESOLVERS:
        raise UsageError(f"there is no resolver {found.name!r}; choose from {', '.join(RESOLVERS)}")
    for name in filter(None, (*found.parameters.bases, found.parameters.embeddings, found.parameters.classifier)):
        if not os.path.exists(name):
            raise UsageError(f"{name}: there is no such file")
    return found


def before_ranking(convention: str) -> list[Rule]:
    """The rules know the news convention. In another corpus's, what they find is only evidence."""
    return BEFORE_RANKING if convention == "news" else [*BEFORE_RANKING, Entities.only_suggest]


def resolve(analysis: Analysis, directory: Directory, resolver: Resolver) -> Resolution:
    entities = Entities(Discourse(analysis, with_proposals=resolver.name != given.RULE), directory, resolver)
    rules = RESOLVERS[resolver.name]
    if resolver.name == "hybrid" and analysis.convention != "news":
        rules = [*before_ranking(analysis.convention), network.link_likeliest_entities, identities.identify_persons]
    for rule in rules:
        rule(entities)
    return build_resolution(entities)
