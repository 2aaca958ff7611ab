"""Who said what: direct quotations and reported speech."""

from collections.abc import Iterator

from kg_coref.document import Statement, StatementKind
from kg_coref.resolution.quotations import is_speech_verb, source_phrases, speaker_of
from kg_coref.semantics.scene import Scene

_SHORTEST_REPORT = 3  # tokens


def _is_really_said(scene: Scene, cue: int) -> bool:
    """Not "did not say", "would say" or "if he says"."""
    if scene.tokens[cue].upos != "VERB":
        return True
    is_denied = scene.is_negated(cue) and scene.words[cue] not in scene.language.not_negated
    supposing = scene.language.supposing
    helpers = scene.children(cue, "aux", "mark", "advmod")
    is_supposed = any(scene.words[at] in supposing for at in helpers) or scene.language.conditional.search(
        scene.words[cue]
    )
    return not (is_denied or is_supposed)


def _speaker_mention(scene: Scene, speaker: int | None) -> int | None:
    return (
        scene.actor(speaker)
        if speaker is not None and scene.tokens[speaker].upos == "VERB"
        else scene.mention_at(speaker)
    )


def _clause_after(scene: Scene, verb: int) -> range | None:
    """ "X said that ..." """
    tokens = scene.tokens
    clauses = [at for at in scene.children(verb, "ccomp") if at > verb]
    # Lithuanian reports a person's own deeds with a participle: "teigė nežinantis".
    clauses = clauses or [
        at for at in scene.children(verb, "xcomp") if at > verb and tokens[at].verb_form in ("Part", "Ger")
    ]
    if not clauses:
        for at in range(verb + 1, min(verb + 4, scene.sentence_of(verb).stop - 1)):
            if scene.words[at] in scene.language.that_words and tokens[at].upos == "SCONJ" and tokens[at].head > at:
                clauses = [tokens[at].head]
                break
    if not clauses:
        return None
    words = [at for at in scene.subtree(clauses[0]) if at > verb]
    first = next((at for at in words if tokens[at].upos != "PUNCT" or tokens[at].text in '"„“«'), words[0])
    return range(
        first + (scene.words[first] in scene.language.that_words and tokens[first].upos == "SCONJ"), words[-1] + 1
    )


def _clause_before(scene: Scene, verb: int) -> tuple[range, range] | None:
    """ "..., X said." Returns what was said and the clause that says so."""
    sentence, tokens = scene.sentence_of(verb), scene.tokens
    if any(at > verb for at in scene.children(verb, "ccomp", "xcomp")) or tokens[verb].deprel in (
        "acl",
        "acl:relcl",
        "advcl",
    ):
        return None
    if (tokens[verb].verb_form == "Part" and tokens[verb].tense != "Past") or scene.children(verb, "cc", "mark"):
        return None
    own = [at for child in scene.children(verb, "nsubj") for at in scene.subtree(child) if tokens[at].upos != "PUNCT"]
    pause = min([verb, *own, *scene.children(verb, "aux")]) - 1
    if pause <= sentence.start or tokens[pause].text not in (",", "–", "—", "-"):
        return None
    content = range(sentence.start, pause)
    is_clause = any(
        tokens[at].upos in ("VERB", "AUX", "ADJ")
        and scene.children(at, "nsubj", "nsubj:pass", "cop", "obj")
        and tokens[at].deprel in ("root", "ccomp", "parataxis", "conj")
        for at in content
    )
    has_object = any(tokens[at].case == "Acc" for at in scene.children(verb, "obj"))
    return (content, range(pause, sentence.stop)) if is_clause and not has_object else None


def _beside_source(scene: Scene, cue: int, speaker: int) -> range:
    """ "According to X, ..." and "..., according to X." """
    sentence, tokens = scene.sentence_of(cue), scene.tokens
    last = max(cue, speaker)
    if cue < speaker:
        last = max(
            at for at in scene.subtree(speaker, "conj", "parataxis") if tokens[at].upos != "PUNCT" or at <= speaker
        )
    after = range(
        next((at for at in range(last + 1, sentence.stop) if tokens[at].text == ","), last) + 1, sentence.stop
    )
    first = max(
        (at for at in range(sentence.start, min(cue, speaker)) if tokens[at].text in ",–—"), default=sentence.start
    )
    before = range(sentence.start, first)
    if len(scene.trimmed(after)) < _SHORTEST_REPORT:
        return before
    # In mid-sentence, the source covers the whole of it.
    return sentence if len(before) > 1 else after


def _reports(scene: Scene, sentence: range, cues: set[int | None]) -> Iterator[tuple[range, int | None, int]]:
    for cue, source in source_phrases(scene, sentence):
        if cue not in cues and cue not in scene.quoted:
            yield _beside_source(scene, cue, source), source, cue
    for verb in sentence:
        if verb in scene.quoted or not is_speech_verb(scene, verb) or not _is_really_said(scene, verb):
            continue
        if content := _clause_after(scene, verb):
            if not (verb in cues and scene.quoted.issuperset(scene.trimmed(content)[1:-2])):
                yield content, speaker_of(scene, verb, sentence), verb
        elif verb not in cues and (found := _clause_before(scene, verb)):
            yield found[0], speaker_of(scene, verb, found[1]), verb


def sayings(scene: Scene) -> Iterator[Statement]:
    def saying(kind: StatementKind, tokens: range, speaker: int | None, cue: int | None) -> Iterator[Statement]:
        mention, tokens = _speaker_mention(scene, speaker), scene.trimmed(tokens)
        if mention is not None and tokens and (cue is None or _is_really_said(scene, cue)):
            verb = scene.tokens[cue].lemma if cue is not None and scene.tokens[cue].upos == "VERB" else ""
            yield Statement(kind, *scene.span(tokens), mention, verb)

    for quotation in scene.resolution.quotations:
        yield from saying(StatementKind.QUOTATION, *quotation)
    cues = {quotation.cue for quotation in scene.resolution.quotations}
    for sentence in scene.sentences:
        for tokens, speaker, cue in _reports(scene, sentence, cues):
            if len(tokens) >= _SHORTEST_REPORT:
                yield from saying(StatementKind.REPORT, tokens, speaker, cue)
