"""Entities to chains: each one's dominant mention and label, and a typed link for every other mention."""

from collections import Counter, defaultdict
from dataclasses import replace

from kg_coref.document import ABSTRACT, GROUP, NAME_CLASSES, Chain, Description, Kind, Link, Resolution
from kg_coref.knowledge.name_forms import same_words
from kg_coref.knowledge.persons import best_name
from kg_coref.knowledge.places import places
from kg_coref.resolution.codes import code_of
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Edge, Entities, Entity
from kg_coref.resolution.speech import source_phrases
from kg_coref.resolution.syntax import NOMINAL, SUBJECT
from kg_coref.resolution.titles import title_words

FULL_NAME, ABBREVIATED_NAME, PARTIAL_NAME, METONYM, NOUN, ELLIPSIS, EMPTY = range(7)
_LIKELY = 0.7
_LONGEST_MONOGRAM = 4  # letters, as in AMLO


def _ranks(entities: Entities, entity: Entity) -> dict[int, int]:
    """The thesis's order of dominance (2.2)."""
    discourse, ranks = entities.discourse, {}
    longest = max((name.full_parts for name in entity.names if not name.acronym), default=0)
    for mention in entity.mentions:
        name, kind = discourse.names.get(mention), discourse.mentions[mention].kind
        if name is None:
            ranks[mention] = {Kind.NOUN: NOUN, Kind.ELLIPSIS: ELLIPSIS}.get(kind, EMPTY)
        elif mention in entities.metonyms:
            ranks[mention] = METONYM
        elif name.is_abbreviated:
            ranks[mention] = ABBREVIATED_NAME
        else:
            is_full = name.full_parts >= (2 if name.type == "PER" else 1 if name.item else longest)
            ranks[mention] = FULL_NAME if is_full else PARTIAL_NAME
    return ranks


def _edges_from(dominant: int, edges: dict[int, list[Edge]]) -> dict[int, Edge]:
    """The joins form a tree. Hung from the dominant mention, it gives every other mention one edge.

    A mention reaches the dominant one only if the joins above it hold too, so the weakest lowers its confidence.
    """
    found: dict[int, Edge] = {}
    weakest = {dominant: 1.0}
    queue = [dominant]
    for parent in queue:
        for edge in edges[parent]:
            child = edge.referent + edge.antecedent - parent
            if child != dominant and child not in found:
                found[child] = Edge(child, parent, edge.by, edge.confidence * weakest[parent])
                weakest[child] = min(weakest[parent], edge.confidence)
                queue.append(child)
    return found


def _links(entities: Entities, mentions: list[int], ranks: dict[int, int], edges: dict[int, list[Edge]]) -> list[Link]:
    discourse = entities.discourse
    dominant = min(mentions, key=ranks.__getitem__)
    tree = _edges_from(dominant, edges)
    first_name = next((m for m in mentions if ranks[m] <= METONYM), dominant)
    links, last_noun, is_backward = [], None, False
    last_of_form: dict[str, int] = {}
    for mention in mentions:
        own = discourse.mentions[mention]
        if mention != dominant:
            antecedent, backward = dominant, is_backward
            if own.kind == Kind.NOUN:
                backward = discourse.mentions[first_name].start < own.start
                if ranks[dominant] == NOUN:
                    antecedent = last_of_form.get(own.base, dominant if last_noun is None else last_noun)
            code = code_of(entities, mention, antecedent, backward or ranks[dominant] == EMPTY)
            links.append(Link(mention, (antecedent,), code, tree[mention].by, round(tree[mention].confidence, 2)))
        is_backward = is_backward or ranks[mention] <= NOUN
        if own.kind == Kind.NOUN:
            last_of_form[own.base] = last_noun = mention
    return links


def _label(entities: Entities, entity: Entity, dominant: int) -> str:
    """The dominant name, spelled as its mentions in the nominative spell it, or else as most of them restore it."""
    discourse = entities.discourse
    name = discourse.names.get(dominant)
    if name is None:
        return (
            best_name(entity.person.names, discourse.language.code)
            if entity.person
            else discourse.mentions[dominant].base
        )
    votes: Counter[str] = Counter({name.text: 0})
    for mention in entity.mentions:
        if (other := discourse.names.get(mention)) and same_words(name.parts, other.parts):
            own = discourse.mentions[mention]
            is_shouted = other.text.isupper() and not other.acronym
            votes[other.text] += 1 if is_shouted else 20 if discourse.tokens[own.head].case == "Nom" else 10
    [(label, _)] = votes.most_common(1)
    return label.title() if name.type == "PER" and label.isupper() and len(label) > _LONGEST_MONOGRAM else label


def _type(entities: Entities, entity: Entity) -> str:
    names = [entities.discourse.names.get(m) for m in entity.mentions if m not in entities.metonyms]
    votes = Counter(places()[name.item].type if name.item else name.type for name in names if name)
    if entity.person or votes:
        return NAME_CLASSES["PER" if entity.person else votes.most_common(1)[0][0]]
    return GROUP if entity.members else ABSTRACT


def _gender(entities: Entities, entity: Entity, links: list[Link]) -> str:
    """A person's sex tells namesakes apart, so a pronoun shows it only if its link is likely right."""
    discourse = entities.discourse
    if entity.person or len(entity.genders) != 1 or not entity.is_person:
        return entity.person.gender if entity.person else ""
    sure = [mention for mention in entity.mentions if mention in discourse.names]
    for link in links:
        form = discourse.pronoun_of(link.referent)
        if link.confidence >= _LIKELY and not (form and form.kind == "relative"):
            sure.append(link.referent)
    return min((gender for mention in sure for gender in entities.sure_genders(mention)), default="")


def _participants(entities: Entities) -> set[int]:
    """Nouns and pronouns that act or are acted on. They are entities even if nothing else refers to them."""
    discourse, found = entities.discourse, set()
    for at, token in enumerate(discourse.tokens):
        form = discourse.pronoun(at)
        is_pronoun = form is not None and form.kind == "personal" and token.deprel != "expl"
        is_argument = token.upos in NOMINAL and (token.deprel in (*SUBJECT, "obj") or discourse.is_bare_genitive(at))
        if is_pronoun or is_argument:
            found.add(discourse.mention_for(at))
    speakers = [quotation.speaker for quotation in discourse.quotations]
    speakers += [speaker for sentence in discourse.sentences for _, speaker in source_phrases(discourse, sentence)]
    return found | {
        discourse.mention_for(at) for at in speakers if at is not None and discourse.tokens[at].upos != "VERB"
    }


def _descriptions(discourse: Discourse, number: dict[int, int]) -> tuple[Description, ...]:
    found = []
    for noun, name in sorted(discourse.described.items()):
        words, role = title_words(discourse, noun), discourse.roles.get(noun)
        base, kind = (role[1].phrase, role[1].role) if role else (discourse.tokens[noun].lemma, "")
        found.append(Description(number[name], noun, range(min([noun, *words]), max([noun, *words]) + 1), base, kind))
    return tuple(found)


def build_resolution(entities: Entities) -> Resolution:
    discourse = entities.discourse
    ends = {mention for link in entities.other_links for mention in (link.referent, *link.antecedents)}
    kept = ends | entities.kept | set(discourse.names) | set(entities.identified) | _participants(entities)
    kept |= {mention for edge in entities.edges for mention in edge[:2]}
    order = [mention for mention in discourse.in_order() if mention in kept]
    number = {mention: at for at, mention in enumerate(order)}
    edges: dict[int, list[Edge]] = defaultdict(list)
    for edge in entities.edges:
        edges[edge.referent].append(edge)
        edges[edge.antecedent].append(edge)

    found = {id(entities[m]): entities[m] for m in order if discourse.mentions[m].kind != Kind.PHRASE}
    chain_of = {key: at for at, key in enumerate(found)}
    chains, links = [], list(entities.other_links)
    for entity in found.values():
        mentions, ranks = sorted(entity.mentions, key=number.__getitem__), _ranks(entities, entity)
        dominant = min(mentions, key=ranks.__getitem__)
        own_links = _links(entities, mentions, ranks, edges)
        links += own_links
        if dominant in entities.identified:
            links.append(Link(dominant, (), "gfis", *entities.identified[dominant]))
        items = [name.item for name in entity.names if name.item]
        chains.append(
            Chain(
                mentions=tuple(number[mention] for mention in mentions),
                dominant=number[dominant],
                label=_label(entities, entity, dominant),
                type=_type(entities, entity),
                gender=_gender(entities, entity, own_links),
                known_as=entity.person.id if entity.person else min(items, default=""),
                members=tuple(dict.fromkeys(chain_of[id(entities[member])] for member in entity.members)),
            )
        )
    for at, chain in enumerate(chains):
        if chain.members:
            chains[at] = replace(chain, label=", ".join(chains[member].label for member in chain.members))
    renumbered = (
        link._replace(referent=number[link.referent], antecedents=tuple(number[m] for m in link.antecedents))
        for link in links
    )
    return Resolution(
        analysis=discourse.analysis,
        names=tuple(discourse.name_spans),
        mentions=tuple(discourse.mentions[mention] for mention in order),
        links=tuple(sorted(renumbered)),
        chains=tuple(chains),
        quotations=tuple(discourse.quotations),
        descriptions=_descriptions(discourse, number),
        resolver=entities.resolver,
    )
