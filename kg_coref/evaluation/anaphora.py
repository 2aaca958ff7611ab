"""The metrics that ask what each mention refers to (thesis 1.2.3, RU-EVAL 4.2)."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

from kg_coref.document import Kind
from kg_coref.evaluation.alignment import Aligned
from kg_coref.evaluation.metrics import Ratios, Tally, tally
from kg_coref.markup import Markable

Chain = Sequence[Markable]
Antecedents = dict[Markable, Markable]
KindOf = Callable[[Markable], Kind]
NAMES = ("arcs_immediate", "arcs_nominal", "arcs_anchor", "prague", "parent", "anaphora_soft", "anaphora_strict")
_NOMINAL = (Kind.NAME, Kind.NOUN)


def _immediate(chains: Iterable[Chain]) -> Antecedents:
    return {later: earlier for chain in chains for earlier, later in pairwise(chain)}


def _nominal(chains: Iterable[Chain], kind: KindOf, anchor: bool) -> Antecedents:
    """The closest earlier noun phrase, or with `anchor` the chain's first."""
    found: Antecedents = {}
    for chain in chains:
        target = None
        for mention in chain:
            found |= {mention: target} if target else {}
            target = mention if kind(mention) in _NOMINAL and not (anchor and target) else target
    return found


def arcs(key: Antecedents, response: Antecedents) -> Ratios:
    """A wrong link counts against both precision and recall."""
    right = sum(key.get(mention) == antecedent for mention, antecedent in response.items())
    return Ratios(right, len(key), right, len(response))


def prague(key: Sequence[Chain], response: Sequence[Chain], kind: KindOf) -> Ratios:
    """Any antecedent of the right entity will do. So will a dropped subject that the key lacks, if it is unlinked."""
    chain_of = {mention: at for at, chain in enumerate(key) for mention in chain}
    anaphors, links = _immediate(key), _immediate(response)
    right = sum(mention in anaphors and chain_of.get(other) == chain_of[mention] for mention, other in links.items())
    spurious = sum(kind(chain[0]) == Kind.ELLIPSIS and chain[0] not in chain_of for chain in response)
    return Ratios(right, len(anaphors), right + spurious, len(links) + spurious)


def parent(key: Sequence[Chain], response: Sequence[Chain], kind: KindOf, defining: Collection[str]) -> Ratios:
    """Pairs of a referring mention and an entity of the key that a defining mention in its chain belongs to."""
    entity_of = {mention: at for at, chain in enumerate(key) for mention in chain}

    def relations(chains: Iterable[Chain]) -> set[tuple[Markable, int | Markable]]:
        return {
            (mention, entity)
            for chain in chains
            for entity in {entity_of.get(mention, mention) for mention in chain if kind(mention) in defining}
            for mention in chain
            if kind(mention) not in defining
        }

    ours, theirs = relations(key), relations(response)
    return Ratios(len(ours & theirs), len(ours), len(ours & theirs), len(theirs))


def ru_eval(key: Sequence[Chain], response: Sequence[Chain], pronouns: Collection[Markable]) -> tuple[Ratios, Ratios]:
    """Soft, where any earlier mention of the chain is right, and strict, where only the closest is."""
    place = {mention: (number, at) for number, chain in enumerate(key) for at, mention in enumerate(chain)}
    closest, given = _immediate(key), _immediate(response)
    asked = [mention for mention in pronouns if mention in closest]
    answers = {mention: given[mention] for mention in asked if mention in given}
    soft = sum(a in place and place[a][0] == place[m][0] and place[a] < place[m] for m, a in answers.items())
    strict = sum(closest[mention] == antecedent for mention, antecedent in answers.items())
    return Ratios(soft, len(asked), soft, len(answers)), Ratios(strict, len(asked), strict, len(answers))


def count_anaphora(aligned: Aligned, defining: Collection[str]) -> Tally:
    key, response = aligned.key.chains(singletons=True), aligned.response.chains(singletons=True)
    kinds = {mention: side.kind(mention) for side in aligned[::-1] for mention in side.given}
    kind, pronoun = kinds.__getitem__, aligned.key.pronoun
    third = [
        m for m in aligned.key.given if (p := pronoun(m)) and p.person == "3" and p.kind in ("personal", "possessive")
    ]
    found = [
        arcs(_immediate(key), _immediate(response)),
        *(arcs(_nominal(key, kind, anchor), _nominal(response, kind, anchor)) for anchor in (False, True)),
        prague(key, response, kind),
        parent(key, response, kind, defining),
        *ru_eval(key, response, third),
    ]
    return {part: n for name, ratios in zip(NAMES, found, strict=True) for part, n in tally(name, ratios).items()}


def count_names(aligned: Aligned) -> Tally:
    """Names, and whether each pronoun, title or dropped subject reaches the right person's name and nobody else's."""
    names = [{name for name in side.names if name[2] in ("PER", "ORG", "LOC")} for side in aligned]
    reached = []
    for side, own in zip(aligned, names, strict=True):
        named = {Markable.at(start, end): kind for start, end, kind in own}
        chains = ((chain, {m for m in chain if named.get(m) == "PER"}) for chain in side.chains(singletons=True))
        reached.append(
            {mention: people for chain, people in chains for mention in chain if people and mention not in named}
        )
    persons = {Markable.at(start, end) for start, end, kind in names[0] if kind == "PER"}
    right = sum(set() < people & persons <= reached[0].get(mention, set()) for mention, people in reached[1].items())
    found = len(names[0] & names[1])
    return tally("names", Ratios(found, len(names[0]), found, len(names[1]))) | tally(
        "persons", Ratios(right, len(reached[0]), right, len(reached[1]))
    )
