"""A1: relative pronouns."""

from kg_coref.resolution.discourse import NOBODY, Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.rules.groups import coordination
from kg_coref.resolution.syntax import NOMINAL

RULE = "A1"
_ADJACENT, _PARSED, _GROUP = 0.95, 0.85, 0.8
_REACH = 12


def _agrees(discourse: Discourse, pronoun: int, noun: int) -> bool:
    form, token, mention = discourse.pronoun(pronoun), discourse.tokens[noun], discourse.mention_at(noun)
    gender, number = token.gender, token.number
    if mention in discourse.names and discourse.names[mention].type == "PER":
        gender, number = discourse.mentions[mention].gender, discourse.mentions[mention].number
    if not form or (token.upos not in (*NOMINAL, "PRON") and mention not in discourse.names):
        return False
    gender, number = gender.replace("Neut", "Masc"), "Plur" if number == "Ptan" else number
    return (not gender or form.gender.replace("Neut", "Masc") in ("", gender)) and (
        not number or form.number in ("", number)
    )


def _word_before(discourse: Discourse, pronoun: int) -> int | None:
    """The thesis's pattern: noun, comma, perhaps a preposition, pronoun."""
    tokens, first = discourse.tokens, discourse.sentence_of(pronoun).start
    at = pronoun - 1
    while at >= first and tokens[at].upos in ("ADP", "DET"):
        at -= 1
    after_comma = at >= first and tokens[at].text == ","
    while at >= first and tokens[at].upos == "PUNCT":
        at -= 1
    return at if at >= first and (after_comma or not discourse.language.declension) else None


def modified_noun(discourse: Discourse, pronoun: int) -> int | None:
    for clause in discourse.ancestors(pronoun):
        if discourse.tokens[clause].deprel in ("acl", "acl:relcl"):
            return discourse.tokens[clause].head if discourse.tokens[clause].head < pronoun else None
    return None


def _group_before(discourse: Discourse, pronoun: int, last: int) -> list[int]:
    """As in "Tom, Linas and Eglė, who ran away": a plural after singular nouns means them all."""
    mention = discourse.mention_at(last)
    last = last if mention is None else discourse.mentions[mention].head
    nouns, form = coordination(discourse, last), discourse.pronoun(pronoun)
    if not nouns or nouns[-1] != last or not form or discourse.tokens[last].number == "Plur":
        return []
    if form.number:
        return nouns if form.number == "Plur" else []
    verb = discourse.tokens[pronoun].head
    finite = [verb, *discourse.children(verb, "aux", "cop")] if discourse.tokens[pronoun].deprel == "nsubj" else []
    numbers = {discourse.tokens[at].number for at in finite} - {""}
    all_named = all(discourse.mention_at(noun) in discourse.names for noun in nouns)
    return nouns if finite and (numbers == {"Plur"} or (not numbers and all_named)) else []


def _relatives(entities: Entities) -> list[int]:
    discourse = entities.discourse
    found = [at for at in range(len(discourse.tokens)) if (form := discourse.pronoun(at)) and form.kind == "relative"]
    return [at for at in found if (mention := discourse.mention_at(at)) is None or not entities.is_resolved(mention)]


def link_relatives_of_groups(entities: Entities) -> None:
    discourse = entities.discourse
    for pronoun in _relatives(entities):
        last = _word_before(discourse, pronoun)
        if last is not None and (nouns := _group_before(discourse, pronoun, last)):
            members = [discourse.mention_for(noun) for noun in nouns]
            entities.make_group(discourse.mention_for(pronoun), members, "peag", RULE, _GROUP)


def link_relatives(entities: Entities, least_odds: float | None = None) -> None:
    """Beside the network, which gives the pronoun at least `least_odds` of being a mention, only what is certain.

    Then word order and the parse must point to the same noun, and the network to no other.
    """
    discourse = entities.discourse
    for pronoun in _relatives(entities):
        adjacent, parsed = _word_before(discourse, pronoun), modified_noun(discourse, pronoun)
        if (adjacent is None and parsed is None) or (parsed is None and not discourse.language.declension):
            continue
        options = [noun for noun in (parsed, adjacent) if noun is not None and _agrees(discourse, pronoun, noun)]
        is_certain = len(options) == 2 and len({discourse.mention_at(noun) or -noun for noun in options}) == 1
        if least_odds is not None and (
            not is_certain or discourse.odds_at(pronoun) < least_odds or _is_disputed(discourse, pronoun, options[0])
        ):
            continue
        for noun in (options or _further_back(discourse, pronoun, adjacent))[:1]:
            antecedent = discourse.mention_for(_referring(discourse, noun))
            entities.join(discourse.mention_for(pronoun), antecedent, RULE, _ADJACENT if is_certain else _PARSED)


def _is_disputed(discourse: Discourse, pronoun: int, noun: int) -> bool:
    choices = discourse.choices.get(discourse.mention_for(pronoun), {})
    return sum(share for other, share in choices.items() if other not in (NOBODY, discourse.mention_at(noun))) > 0.5


def _further_back(discourse: Discourse, pronoun: int, last: int | None) -> list[int]:
    if last is None or not discourse.language.declension:
        return []
    first = max(discourse.sentence_of(pronoun).start, last - _REACH)
    return [noun for noun in range(last, first - 1, -1) if _agrees(discourse, pronoun, noun)]


def _referring(discourse: Discourse, noun: int) -> int:
    """In "Inrupt is a company which" and "Inrupt, a company which", the pronoun is Inrupt."""
    token = discourse.tokens[noun]
    owner = (
        token.head
        if token.deprel == "appos"
        else discourse.subject_of(noun)
        if discourse.children(noun, "cop")
        else None
    )
    is_named = owner is not None and discourse.mention_at(owner) in discourse.names
    return owner if owner is not None and is_named and discourse.mention_at(noun) not in discourse.names else noun
