"""The chains that came with a document."""

from itertools import pairwise

from kg_coref.resolution.codes import code_of
from kg_coref.resolution.entities import Entities

RULE = "given"


def link_given(entities: Entities) -> None:
    discourse = entities.discourse
    clusters = (markup.clusters if (markup := discourse.analysis.document.markup) else None) or ()
    # The tightest span around a name is the one that becomes the name's mention.
    every = sorted((m for cluster in clusters for m in cluster.mentions), key=lambda m: (m.end - m.start, m.start))
    placed = {mention: discourse.mention_over(mention.start, mention.end) for mention in every}
    owner = {placed[mention]: at for at, cluster in enumerate(clusters) for mention in cluster.mentions}
    chains = [[placed[m] for m in c.mentions if owner[placed[m]] == at] for at, c in enumerate(clusters)]
    for chain in chains:
        entities.kept.update(chain)
        for earlier, later in pairwise(chain):
            entities.merge(later, earlier, RULE, 1.0)
    for cluster, chain in zip(clusters, chains, strict=True):
        members = [chains[at][0] for at in cluster.members if chains[at]]
        if chain and members and not entities[chain[0]].names:
            entities.make_group(chain[0], members, code_of(entities, chain[0], members[0], True)[:3] + "g", RULE, 1.0)
