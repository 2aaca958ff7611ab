"""A2, which takes a pronoun to the nearest person who agrees with it, and pronouns bound to their subject."""

from collections import defaultdict

from kg_coref.document import Kind
from kg_coref.languages.language import Pronoun
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.phrases import phrases_of
from kg_coref.resolution.syntax import NOMINAL

_BACK, _FORWARD = 2, 1  # sentences
_LEAST_ODDS = -2.0
_NEAREST, _ONLY, _BOUND = 0.7, 0.75, 0.85


def _unresolved(entities: Entities, *kinds: str) -> list[tuple[int, Pronoun]]:
    discourse = entities.discourse
    return [
        (token, form)
        for token in range(len(discourse.tokens))
        if (form := discourse.pronoun(token)) and form.kind in kinds
        if (mention := discourse.mention_at(token)) is None
        or (mention not in discourse.names and not entities.is_resolved(mention))
    ]


def _persons_by_sentence(discourse: Discourse) -> dict[int, list[int]]:
    found = defaultdict(list)
    for mention, name in discourse.names.items():
        if name.type == "PER":
            found[discourse.sentence(mention)].append(mention)
    return found


def _agrees(entities: Entities, form: Pronoun, name: int) -> bool:
    mention = entities.discourse.mentions[name]
    genders = entities[name].genders or {mention.gender}
    return (form.number or "Sing") == mention.number and (not form.gender or genders <= {form.gender, ""})


def separate_clause_mates(entities: Entities) -> None:
    """In "Ann saw her" and "She ignored Sam", the subject is not the object."""
    discourse = entities.discourse
    for token, form in _unresolved(entities, "personal", "possessive"):
        own = discourse.tokens[token]
        if form.person != "3" or own.deprel not in ("nsubj", "obj") or discourse.tokens[own.head].upos != "VERB":
            continue
        for mate in discourse.children(own.head, "obj" if own.deprel == "nsubj" else "nsubj"):
            other = discourse.pronoun(mate)
            if other is None or other.kind == "personal":
                entities.keep_apart(discourse.mention_for(token), discourse.mention_for(mate))


def separate_owners(entities: Entities) -> None:
    """ "Juliet's nurse" is not Juliet, and "his lawyer" is not he."""
    discourse, tokens = entities.discourse, entities.discourse.tokens
    for at, token in enumerate(tokens):
        owner, owned = discourse.mention_at(at), discourse.mention_at(token.head)
        if token.deprel not in ("nmod", "det") or owner is None or owned is None or owner == owned:
            continue
        name, form = discourse.names.get(owner), discourse.pronoun(at)
        is_person = name is not None and name.type == "PER" and discourse.described.get(token.head) != owner
        is_title = bool(discourse.language.declension) and token.case == tokens[token.head].case
        if (is_person and not is_title) or (form and form.kind in ("possessive", "own")):
            entities.keep_apart(owner, owned)


def link_to_nearest_person(entities: Entities) -> None:
    """The thesis's order: back within the sentence, two sentences back, then on within it and one forward."""
    discourse = entities.discourse
    persons = _persons_by_sentence(discourse)
    for token, form in _unresolved(entities, "personal", "possessive", "own", "reflexive"):
        if form.person == "2" or (form.kind in ("own", "reflexive") and discourse.odds_at(token) < _LEAST_ODDS):
            continue
        sentence = discourse.tokens[token].sentence
        near = [name for at in range(sentence - _BACK, sentence + _FORWARD + 1) for name in persons.get(at, ())]
        before = [name for name in reversed(near) if discourse.mentions[name].head < token]
        after = [name for name in near if discourse.mentions[name].head > token]
        if form.person == "1":  # a speaker is usually named after his words
            same = [name for name in after if discourse.sentence(name) == sentence]
            before, after = same + before, after[len(same) :]
        for name in before + after:
            if _agrees(entities, form, name) and entities.join(discourse.mention_for(token), name, "A2", _NEAREST):
                break


def link_to_salient_phrase(entities: Entities) -> None:
    """A2 beyond the thesis, for "he", "it" and "they": the agreeing phrase that is nearest, a subject or a person."""
    discourse, by_sentence = entities.discourse, defaultdict(list)
    for phrase in phrases_of(discourse, _LEAST_ODDS):
        by_sentence[phrase.sentence].append(phrase)
    for token, form in _unresolved(entities, "personal", "possessive"):
        own = discourse.tokens[token]
        if form.person != "3" or discourse.odds_at(token) < _LEAST_ODDS:
            continue
        speaks = own.head >= 0 and discourse.words[own.head] in discourse.language.speech_verbs
        options = []
        for phrase in (p for at in range(own.sentence - _BACK, own.sentence + 1) for p in by_sentence[at]):
            is_person = entities[phrase.mention].is_person
            agrees = all(
                len({*pair} - {""}) < 2 for pair in ((form.gender, phrase.gender), (form.number, phrase.number))
            )
            if not discourse.language.gendered_nouns and form.gender in ("Masc", "Fem"):
                agrees = agrees and (is_person or phrase.head in discourse.roles)
            if phrase.head < token and agrees and (phrase.is_nominal or entities.is_resolved(phrase.mention)):
                salience = (
                    2 * (phrase.token.deprel == "nsubj")
                    + is_person * (1 + 6 * speaks)
                    - (phrase.token.deprel == "nmod")
                )
                options.append(
                    (salience - 2 * (own.sentence - phrase.sentence) - (token - phrase.head) / 30, phrase.mention)
                )
        for _, mention in sorted(options, reverse=True):
            if entities.join(discourse.mention_for(token), mention, "A2", _NEAREST):
                break


def link_to_only_person(entities: Entities) -> None:
    """A2 where it is safe beside the network: a "he" or "she" with just one person in reach who fits."""
    discourse = entities.discourse
    by_sentence = defaultdict(list)
    for mention in discourse.in_order():
        by_sentence[discourse.sentence(mention)].append(mention)
    for token, form in _unresolved(entities, "personal", "possessive"):
        if form.person != "3" or form.gender not in ("Masc", "Fem") or form.number == "Plur":
            continue
        pronoun, sentence = discourse.mention_for(token), discourse.tokens[token].sentence
        if entities[pronoun].names or (discourse.language.gendered_nouns and not _speaks(discourse, token)):
            continue
        options = {
            id(entities[mention]): mention
            for at in range(sentence - _BACK, sentence + 1)
            for mention in by_sentence[at]
            if discourse.mentions[mention].head < token and entities[mention].is_person
            if discourse.mentions[mention].number != "Plur" and entities.may_join(pronoun, mention)
        }
        if len(options) == 1:
            entities.join(pronoun, options.popitem()[1], "A2", _ONLY)


def _speaks(discourse: Discourse, token: int) -> bool:
    """Where things are "he" and "she" too, only a verb of saying shows that a person is meant."""
    head, language = discourse.tokens[token].head, discourse.language
    return head >= 0 and any(discourse.words[head] in words for words in (language.speech_verbs, language.source_after))


def link_bound_pronouns(entities: Entities, rule: str = "binding") -> None:
    """Words like "savo", "свой" and "himself" mean the subject of their clause."""
    discourse = entities.discourse
    for token, form in _unresolved(entities, "own", "reflexive"):
        own = discourse.tokens[token]
        if own.head < 0 or (form.kind == "reflexive" and discourse.tokens[own.head].upos in (*NOMINAL, "ADJ", "PRON")):
            continue
        subject = discourse.subject_of(discourse.clause_of(token))
        if discourse.odds_at(token) < _LEAST_ODDS:  # "tas pats", "savo ruožtu"
            continue
        if subject is None or subject == token or discourse.children(subject, "conj"):
            continue
        antecedent = discourse.mention_for(subject)
        is_specific = entities[antecedent].names or len(entities[antecedent].mentions) > 1
        if is_specific or discourse.mentions[antecedent].kind == Kind.NOUN:
            entities.join(discourse.mention_for(token), antecedent, rule, _BOUND)
