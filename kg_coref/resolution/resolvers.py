"""A resolver is a list of rules. Earlier rules win, so the surest come first."""

from collections.abc import Callable
from functools import partial

from kg_coref.document import Analysis, Resolution
from kg_coref.errors import UsageError
from kg_coref.knowledge.directory import Directory
from kg_coref.resolution.chains import build_resolution
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.rules import (
    adverbs,
    ellipsis,
    groups,
    identities,
    names,
    network,
    offices,
    professions,
    pronouns,
    relatives,
    speakers,
)

Rule = Callable[[Entities], None]

RESOLVERS: dict[str, list[Rule]] = {
    "hybrid": [
        names.link_metonyms,
        names.link_bodies_and_places,
        names.link_bracketed_acronyms,
        names.link_works,
        names.link_persons,
        identities.identify_persons,
        partial(offices.link_titles, beside_network=True),
        pronouns.separate_clause_mates,
        speakers.link_speakers,
        relatives.link_relatives_of_groups,
        groups.link_groups,
        partial(relatives.link_relatives, least_odds=-2, only_if_certain=True),
        network.link_likeliest_entities,
        partial(relatives.link_relatives, least_odds=-4),
        pronouns.link_to_only_person,
        pronouns.link_bound_pronouns,
        partial(professions.link_roles, beside_network=True),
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
        pronouns.link_to_nearest_person,
        offices.link_titles,
        professions.link_roles,
    ],
}


def rules_of(resolver: str) -> list[Rule]:
    if resolver not in RESOLVERS:
        raise UsageError(f"there is no resolver {resolver!r}; choose from {', '.join(RESOLVERS)}")
    return RESOLVERS[resolver]


def resolve(analysis: Analysis, directory: Directory, resolver: str = "hybrid") -> Resolution:
    entities = Entities(Discourse(analysis), directory)
    for rule in rules_of(resolver):
        rule(entities)
    return build_resolution(entities)
