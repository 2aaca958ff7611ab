"""In a quotation, "I" and "my" are its speaker."""

from kg_coref.document import Kind
from kg_coref.resolution.entities import Entities

RULE = "speaker"
_CUED, _CONTINUED = 0.95, 0.88


def is_first_person_verb(entities: Entities, token: int) -> bool:
    """A verb that stands for a dropped "I", where the labelling convention marks it."""
    discourse = entities.discourse
    own = discourse.tokens[token]
    if (own.person, own.number, own.verb_form) != ("1", "Sing", "Fin") or not discourse.language.drops_subjects:
        return False
    predicate = own.head if own.deprel in ("aux", "cop") else token
    opens_sentence = discourse.tokens[predicate].deprel in ("root", "ccomp", "parataxis") and not any(
        discourse.tokens[at].verb_form == "Fin" for at in range(discourse.sentence_of(token).start, token)
    )
    return discourse.subject_of(predicate) is None and (opens_sentence or discourse.odds_at(token) > -1)


def _is_quotation_mark(entities: Entities, token: int) -> bool:
    own, text = entities.discourse.tokens[token], entities.discourse.text
    if own.text[0] in "'‘’":  # and not an apostrophe
        return not text[own.start - 1 : own.start].isalnum()
    return own.text in '"„“”«»'


def link_speakers(entities: Entities, rule: str = RULE, with_verbs: bool = True) -> None:
    discourse = entities.discourse
    for quotation in discourse.quotations:
        depth, selves, nested, others = 0, list[int](), list[int](), []
        for token in quotation.tokens:
            depth ^= _is_quotation_mark(entities, token)  # an "I" within a nested quotation may be someone else's
            form = discourse.pronoun(token)
            if (form and (form.person, form.number) == ("1", "Sing")) or (
                with_verbs and is_first_person_verb(entities, token)
            ):
                (nested if depth else selves).append(discourse.mention_for(token))
            elif not depth and form and form.person == "3" and form.kind in ("personal", "possessive") and form.gender:
                others.append(discourse.mention_at(token))
        speaker = None if quotation.speaker is None else discourse.mention_for(quotation.speaker)
        if speaker is not None and not _speaks_alone(entities, speaker):
            continue
        confidence = _CONTINUED if quotation.cue is None else _CUED
        for at, mention in enumerate(selves):
            if speaker is not None:
                entities.join(mention, speaker, rule, confidence)
            elif at:
                entities.join(mention, selves[0], rule, _CUED)
        if speaker is not None and not depth:
            for mention in nested:
                entities.keep_apart(mention, speaker)
        if speaker is not None and len(quotation.tokens) > 8 and discourse.is_whole_sentence(quotation.tokens):
            for other in others:
                if other is not None:
                    entities.keep_apart(other, speaker)


def _speaks_alone(entities: Entities, speaker: int) -> bool:
    """A cue such as "police said" or "the statement read" does not tell who "I" is."""
    discourse = entities.discourse
    mention = discourse.mentions[speaker]
    if mention.kind == Kind.NOUN and not discourse.is_person_noun(mention.head):
        return mention.number != "Plur" and discourse.odds.get(speaker, -9) > 0
    return mention.number != "Plur" and mention.type in ("", "PER") and mention.gender != "Neut"
