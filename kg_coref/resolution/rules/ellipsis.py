"""Ellipsis: a dropped subject, a dropped noun and a dropped verb."""

from kg_coref.document import Kind, Link
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.speech import is_speech_verb
from kg_coref.resolution.syntax import NOMINAL, SUBJECT

RULE = "ellipsis"
_SUBJECT, _NOUN, _VERB = 0.7, 0.6, 0.6


def root_of(discourse: Discourse, sentence: range) -> int:
    return next(at for at in sentence if discourse.tokens[at].head < 0)


def _finite(discourse: Discourse, predicate: int) -> int | None:
    words = sorted([predicate, *discourse.children(predicate, "aux", "cop")])
    return next((at for at in words if discourse.tokens[at].verb_form == "Fin"), None)


def link_dropped_subjects(entities: Entities) -> None:
    """A sentence that opens with a subjectless verb carries on about the person who was the last one's subject."""
    discourse = entities.discourse
    if not discourse.language.drops_subjects:
        return
    previous: int | None = None
    for sentence in discourse.sentences:
        root = root_of(discourse, sentence)
        subject, verb = discourse.subject_of(root), _finite(discourse, root)
        if subject is not None:
            previous = discourse.described.get(subject, discourse.mention_at(subject))
            continue
        token = discourse.tokens[verb] if verb is not None else None
        if previous is None or verb is None or token is None or not entities[previous].is_person:
            previous = None
            continue
        acts = bool(discourse.children(root, "obj")) or is_speech_verb(discourse, root)
        is_impersonal = discourse.children(root, "expl", "csubj", "xcomp") or token.number == "Plur"
        if verb == sentence.start and token.person in ("3", "") and acts and not is_impersonal:
            mention = discourse.mention_for(verb)
            if not entities.is_resolved(mention):
                entities.join(mention, previous, RULE, _SUBJECT)
        else:
            previous = None


def link_dropped_nouns(entities: Entities) -> None:
    """As in "This season is good. The next one will be too": another thing of the same kind, so nothing is joined."""
    discourse, tokens = entities.discourse, entities.discourse.tokens
    for at, token in enumerate(tokens):
        if discourse.words[at] not in discourse.language.next_words or token.deprel not in SUBJECT:
            continue
        gendered = discourse.language.gendered_nouns
        if discourse.name_at(at) or any(
            discourse.words[i] in discourse.language.indefinite
            for i in range(at - 12, at)
            if i in discourse.sentence_of(at) and gendered
        ):
            continue  # "vienas ..., o kitas" contrasts two things of its own sentence
        if discourse.children(at, "nmod") or not (gendered or discourse.children(at, "amod")) or not token.sentence:
            continue
        nouns = [
            noun
            for noun in discourse.sentences[token.sentence - 1]
            if tokens[noun].upos == "NOUN" and tokens[noun].deprel in (*SUBJECT, "obj", "root")
            if tokens[noun].gender == token.gender or not gendered
        ]
        if len(nouns) == 1:
            # Where no word fills the gap, the scheme marks the predicate.
            marked = (_finite(discourse, token.head) or token.head) if gendered else at
            referent = discourse.phrase(range(marked, marked + 1), Kind.PHRASE)
            entities.link(Link(referent, (discourse.mention_for(nouns[0]),), "eyas", RULE, _NOUN, joins_nothing=True))


def link_dropped_verbs(entities: Entities) -> None:
    """As in "John got three apples. Sarah – two": the scheme marks the subject, and links it to the verb."""
    discourse, tokens = entities.discourse, entities.discourse.tokens
    for before, sentence in zip(discourse.sentences, discourse.sentences[1:], strict=False):
        verb, name = root_of(discourse, before), discourse.mention_at(sentence.start)
        if name not in discourse.names or any(
            tokens[at].upos == "VERB" for at in sentence[len(discourse.name_tokens[name]) + 1 :]
        ):
            continue
        rest = [at for at in range(discourse.name_tokens[name].stop, sentence.stop) if tokens[at].upos != "PUNCT"]
        rest = rest[bool(rest) and tokens[rest[0]].lemma in discourse.language.pro_verbs :]
        objects = discourse.children(verb, "obj", "obl")
        if not rest or tokens[verb].upos != "VERB" or discourse.subject_of(verb) is None or not objects:
            continue
        counted = tokens[rest[0]].upos == "NUM" and any(discourse.children(noun, "nummod") for noun in objects)
        repeated = tokens[rest[-1]].upos in NOMINAL and tokens[rest[-1]].lemma == tokens[objects[0]].lemma
        if (counted or repeated) and not any(tokens[at].upos in ("VERB", "AUX") for at in rest):
            entities.link(
                Link(
                    name,
                    (discourse.phrase(range(verb, verb + 1), Kind.PHRASE),),
                    "evas",
                    RULE,
                    _VERB,
                    joins_nothing=True,
                )
            )
