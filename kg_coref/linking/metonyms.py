"""Moscow may stand for Russia in an article's chain, and is still Moscow in the graph."""

from dataclasses import replace

from kg_coref.document import NAME_CLASSES, Chain, Resolution
from kg_coref.knowledge.places import places


def with_literal_chains(resolution: Resolution) -> Resolution:
    """Each metonym moves to its own place's chain. Its link to what it stands for stays."""
    chains = list(resolution.chains)
    by_item = {chain.known_as: at for at, chain in enumerate(chains) if chain.known_as}
    for at, chain in enumerate(resolution.chains):
        metonyms = [
            m for m in chain.mentions if resolution.mentions[m].item not in ("", chain.known_as) and m != chain.dominant
        ]
        chains[at] = replace(chains[at], mentions=tuple(sorted(set(chains[at].mentions) - set(metonyms))))
        for index in metonyms:
            mention = resolution.mentions[index]
            own = by_item.setdefault(mention.item, len(chains))
            if own == len(chains):
                chains.append(
                    Chain((), index, mention.base, NAME_CLASSES[places()[mention.item].type], known_as=mention.item)
                )
            chains[own] = replace(chains[own], mentions=tuple(sorted({*chains[own].mentions, index})))
    return replace(resolution, chains=tuple(chains))
