"""Nouns that the thesis's scheme links and its own resolver leaves: classes of named things, and repetitions."""

from kg_coref.document import Kind
from kg_coref.knowledge.roles import lineage
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.phrases import Phrase, class_of, phrases_of

_LEAST_ODDS = -1.0
_FEATURE, _REPEATED = 0.6, 0.7
_BACK = 3  # sentences
_CLASSES = {"person", "country", "city", "body"}


def _open_nouns(entities: Entities, phrases: list[Phrase]) -> list[tuple[int, Phrase]]:
    return [
        (at, phrase)
        for at, phrase in enumerate(phrases)
        if phrase.kind == Kind.NOUN and not (phrase.is_indefinite or entities.is_resolved(phrase.mention))
    ]


def link_features(entities: Entities) -> None:
    """A5: "the company" is the name that was given that word, or else the last name of its class."""
    discourse = entities.discourse
    phrases, called = phrases_of(discourse, _LEAST_ODDS), dict[str, list[int]]()
    for mention, name in discourse.names.items():
        tokens, above = discourse.name_tokens[mention], discourse.tokens[discourse.mentions[mention].head]
        titles = [*discourse.descriptions.get(mention, ()), *[above.head] * (above.deprel in ("appos", "flat"))]
        titles += [tokens[-1 if discourse.language.head_is_last else 0]] * (name.type == "ORG" and len(tokens) > 1)
        for title in titles:
            called.setdefault(discourse.tokens[title].lemma, []).append(mention)
    for at, noun in _open_nouns(entities, phrases):
        role, bearers = discourse.role_of(noun.mention), called.get(noun.token.lemma, [])
        options = sorted(
            bearers,
            key=lambda m: (discourse.mentions[m].start > noun.start, abs(discourse.mentions[m].start - noun.start)),
        )
        if role and (wanted := _CLASSES.intersection(lineage(role.role))):
            near = (p for p in reversed(phrases[max(0, at - 30) : at]) if p.sentence >= noun.sentence - _BACK)
            options += [phrase.mention for phrase in near if wanted & class_of(phrase.name)]
        if noun.number != "Plur":
            next((m for m in options[:20] if entities.join(noun.mention, m, "A5", _FEATURE)), None)


def link_repeated_nouns(entities: Entities) -> None:
    """A4: the same noun again, unless each has modifiers and they share none."""
    phrases, earlier = phrases_of(entities.discourse, _LEAST_ODDS), dict[tuple[str, str], list[Phrase]]()
    is_open = {phrase.mention for _, phrase in _open_nouns(entities, phrases)}
    for noun in (phrase for phrase in phrases if phrase.kind == Kind.NOUN):
        same = earlier.setdefault((noun.lemma[: max(4, len(noun.lemma) - 2)], noun.number), [])
        for other in reversed(same[-5:]) if noun.mention in is_open else ():
            stems = [{word[:4] for word in phrase.modifiers} for phrase in (noun, other)]
            if (not all(stems) or stems[0] & stems[1]) and entities.join(noun.mention, other.mention, "A4", _REPEATED):
                break
        same.append(noun)
