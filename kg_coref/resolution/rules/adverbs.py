"""Adverbs that point to a place, a cause or a whole action."""

from kg_coref.document import Kind, Link
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.rules.ellipsis import root_of
from kg_coref.resolution.syntax import SUBJECT

RULE = "adverb"
_PLACE, _CAUSE, _ALSO = 0.6, 0.7, 0.7
_LONGEST_PHRASE = 40


def link_place_adverbs(entities: Entities) -> None:
    """A "there" that opens a sentence means the one place that the sentence before went to or dealt with."""
    discourse, tokens = entities.discourse, entities.discourse.tokens
    for before, sentence in zip(discourse.sentences, discourse.sentences[1:], strict=False):
        adverb = sentence.start
        if discourse.words[adverb] not in discourse.language.place_adverbs or tokens[adverb].deprel == "expl":
            continue
        if tokens[adverb].head < 0 or tokens[tokens[adverb].head].upos != "VERB":
            continue
        places = [at for at in before if tokens[at].deprel in ("obj", "obl") and _is_place(discourse, at)]
        if len(places) == 1 and not entities.is_resolved(mention := discourse.mention_for(adverb)):
            entities.join(mention, discourse.mention_for(places[0]), RULE, _PLACE)


def _is_place(discourse: Discourse, token: int) -> bool:
    if (mention := discourse.mention_at(token)) in discourse.names:
        return discourse.names[mention].type == "LOC"
    return discourse.tokens[token].upos == "NOUN" and any(
        f in discourse.language.place_nouns for f in discourse.forms(token)
    )


def _verb_phrases(discourse: Discourse, sentence: range) -> tuple[int, ...]:
    """The main verb with what follows it, and each verb joined to it."""
    tokens, root = discourse.tokens, root_of(discourse, sentence)
    found = []
    for verb in (root, *discourse.children(root, "conj")):
        words = discourse.subtree(verb, *SUBJECT, "conj", "punct", "cc", "parataxis", "advcl")
        if tokens[verb].upos == "VERB" and words[-1] - verb < _LONGEST_PHRASE:
            found.append(discourse.phrase(range(verb, words[-1] + 1), Kind.PHRASE))
    return tuple(found)


def link_clause_adverbs(entities: Entities) -> None:
    """The adverbs of "because of that" and "Sarah too" point to verb phrases, so nothing is joined."""
    discourse, language, tokens = entities.discourse, entities.discourse.language, entities.discourse.tokens
    for before, sentence in zip(discourse.sentences, discourse.sentences[1:], strict=False):
        found, confidence = discourse.phrase_at(language.cause_adverbs.phrases, sentence.start), _CAUSE
        words = [at for at in sentence if tokens[at].upos != "PUNCT"]
        has_verb = any(tokens[at].upos == "VERB" and tokens[at].lemma not in language.pro_verbs for at in words)
        if not found and 1 < len(words) < 7 and not has_verb:
            ends = (discourse.phrase_at(language.also_adverbs.phrases, at) for at in words[-2:])
            found, confidence = next((end for end in ends if end and end[0][-1] == words[-1]), None), _ALSO
        if found and (phrases := _verb_phrases(discourse, before)):
            code = "a-ig" if len(phrases) > 1 else "a-is"
            entities.link(
                Link(discourse.phrase(found[0], Kind.PHRASE), phrases, code, RULE, confidence, joins_nothing=True)
            )
