"""The four-letter code of a link (Table 2.1 of the thesis)."""

from kg_coref.document import Kind
from kg_coref.knowledge.name_forms import same_words
from kg_coref.knowledge.roles import is_a, related
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities

_PRONOUN_LETTERS = {"personal": "p", "possessive": "o", "own": "o", "reflexive": "r", "relative": "e"}


def _pronoun_letter(discourse: Discourse, mention: int) -> str:
    form, token = discourse.pronoun_of(mention), discourse.tokens[discourse.mentions[mention].head]
    if form is None:
        return "e" if "Rel" in token.pron_type else "o" if token.poss else "p"
    # "jo", "его" and "her" are possessive only before a noun.
    if form.kind == "possessive" and form.person == "3" and token.deprel in ("obj", "obl", "iobj", "nsubj"):
        return "p"
    return _PRONOUN_LETTERS[form.kind]


def _name_letter(discourse: Discourse, mention: int, antecedent: int, is_metonym: bool) -> str:
    own, other = discourse.names[mention], discourse.names.get(antecedent)
    if is_metonym:
        return "m"
    if other is None or same_words(own.parts, other.parts):
        return "t"
    if own.is_abbreviated or other.is_abbreviated:
        return "b"
    return "a" if len(own.parts) < len(other.parts) else "t" if own.type == "PER" or own.item else "m"


def _noun_letter(discourse: Discourse, mention: int, antecedent: int) -> str:
    own, other = discourse.mentions[mention], discourse.mentions[antecedent]
    forms = discourse.forms(own.head)
    if antecedent in discourse.names:
        return "f"
    if own.base.lower() == other.base.lower() or forms & discourse.forms(other.head):
        return "t"
    first, second = discourse.role_of(mention), discourse.role_of(antecedent)
    if first and second and first.role != second.role:
        return "h" if related(first.role, second.role) else "f"
    if discourse.tokens[other.head].upos in ("PROPN", "X") or (first and not second and is_a(first.role, "person")):
        return "f"
    return "s"


def code_of(entities: Entities, mention: int, antecedent: int, is_backward: bool) -> str:
    discourse = entities.discourse
    own, is_metonym = discourse.mentions[mention], mention in entities.metonyms
    direction = "a" if is_backward else "p"
    number = "g" if entities[mention].members else "s"  # one plural noun is a single antecedent
    if own.kind == Kind.PRONOUN:
        return f"p{_pronoun_letter(discourse, mention)}{direction}{number}"
    if own.kind == Kind.ELLIPSIS:
        return f"ei{direction}{number}"
    if own.kind == Kind.NAME:
        return f"d{_name_letter(discourse, mention, antecedent, is_metonym)}is"
    if own.kind == Kind.NOUN:
        letter = _noun_letter(discourse, mention, antecedent)
        is_title = own.head not in discourse.roles and discourse.is_proper(discourse.covering(own.start, own.end))
        if letter == "t" and is_title:
            return "dtis"
        return f"g{letter}{direction if letter in 'fh' else 'i'}{number}"
    return "a-is"
