"""Who did what to whom. Only what the article itself asserts or denies is an action."""

from collections.abc import Iterator

from kg_coref.document import Statement, StatementKind
from kg_coref.resolution.speech import is_speech_verb, source_phrases
from kg_coref.semantics.scene import Scene


def _is_hearsay(scene: Scene, sentence: range, root: int) -> bool:
    """The sentence has a source, or a word such as "allegedly"."""
    if source_phrases(scene, sentence) or any(scene.words[at] in scene.language.hearsay for at in sentence):
        return True
    # "..., police said", whichever verb the parse takes for the main one.
    return any(
        is_speech_verb(scene, at) and at != root and at not in scene.quoted and not scene.children(at, "cc")
        for at in sentence
        if scene.tokens[at].deprel in ("parataxis", "conj", "advcl", "ccomp") and scene.tokens[at].verb_form != "Ger"
    )


def _has_happened(scene: Scene, verb: int) -> bool:
    helpers = scene.children(verb, "aux")
    if scene.tokens[verb].deprel == "conj" and scene.tokens[verb].verb_form != "Fin" and not helpers:
        return _has_happened(scene, scene.tokens[verb].head)
    forms = [scene.tokens[at] for at in (verb, *helpers)]
    is_finite = any(token.verb_form == "Fin" for token in forms)
    subject = scene.subject_of(verb)
    persons = {token.person for token in forms if subject is None or scene.language.drops_subjects}
    persons |= {form.person for at in [subject] if at is not None and (form := scene.pronoun(at))}
    # "We" and "you" belong to somebody's speech, even where its quotation marks are lost.
    return (
        is_finite
        and not persons & {"1", "2"}
        and not any(token.tense == "Fut" for token in forms)
        and not scene.is_supposed(verb)
    )


def _objects(scene: Scene, verb: int) -> list[int]:
    """A denied verb takes its object in the genitive, which the parse may call oblique."""
    genitives = filter(scene.is_bare_genitive, scene.children(verb, "obl"))
    return scene.children(verb, "obj") or (list(genitives) if scene.is_negated(verb) else [])


def _participants(scene: Scene, verb: int) -> Iterator[tuple[int, int | None]]:
    """(who acts, who is acted on). A passive is turned round, and needs its agent."""

    def with_conjuncts(nouns: list[int]) -> list[int]:
        tokens = [at for noun in nouns[:1] for at in (noun, *scene.children(noun, "conj"))]
        if any(
            scene.words[word] not in scene.language.conjunctions for at in tokens for word in scene.children(at, "cc")
        ):
            return []  # "A or B", "A, but not B"
        return [mention for at in tokens if (mention := scene.mention_at(at)) is not None]

    subject = scene.subject_of(verb)
    subjects = with_conjuncts([subject]) if subject is not None else [m for m in [scene.actor(verb)] if m is not None]
    if scene.tokens[verb].voice == "Pass" or (subject is not None and scene.tokens[subject].deprel == "nsubj:pass"):
        agents = [
            noun
            for noun in scene.children(verb, "obl")
            if any(scene.words[at] in scene.language.agent_words for at in scene.children(noun, "case"))
        ]
        yield from ((agent, patient) for agent in with_conjuncts(agents) for patient in subjects)
    else:
        objects: list[int | None] = [*with_conjuncts(_objects(scene, verb))]
        yield from ((actor, patient) for actor in subjects for patient in objects or [None])


def _predicate(scene: Scene, verb: int, negated: bool) -> str:
    """The verb with its negation and its infinitive, so that "refuse sign" is never read as "sign"."""
    tokens, language = scene.tokens, scene.language
    lemma = tokens[verb].lemma
    if negated and language.negation_prefix:
        lemma = language.negation_prefix + lemma.removeprefix(language.negation_prefix)
    elif negated:
        lemma = f"{language.negation} {lemma}"
    particles = [at for at in scene.children(verb, "compound") if tokens[at].upos in ("ADP", "ADV")]
    infinitives = [at for at in scene.children(verb, "xcomp") if tokens[at].upos == "VERB"][:1]
    return " ".join([lemma, *(tokens[at].lemma for at in particles + infinitives)])


def actions(scene: Scene) -> Iterator[Statement]:
    tokens = scene.tokens
    for sentence in scene.sentences:
        root = next(at for at in sentence if tokens[at].head < 0)
        if root in scene.quoted or _is_hearsay(scene, sentence, root) or scene.is_supposed(root):
            continue
        reports = is_speech_verb(scene, root) or bool(scene.children(root, "ccomp"))
        # A verb joined to "said that ..." may well belong to what was said.
        for verb in [root] if reports else [root, *scene.children(root, "conj")]:
            if tokens[verb].upos != "VERB" or verb in scene.quoted or not _has_happened(scene, verb):
                continue
            if scene.children(verb, "ccomp") or (is_speech_verb(scene, verb) and not scene.children(verb, "obj")):
                continue
            negated = scene.is_negated(verb)
            shares_helpers = verb != root and tokens[verb].verb_form != "Fin" and not scene.children(verb, "aux")
            if shares_helpers and scene.is_negated(root) and not negated:
                continue  # "did not sign and send" leaves open which was not done
            for actor, patient in _participants(scene, verb):
                predicate = _predicate(scene, verb, negated)
                yield Statement(StatementKind.ACTION, *scene.span(sentence), actor, predicate, patient, negated)
