"""Who said what: direct quotations and reported speech."""

from collections.abc import Iterator

from kg_coref.document import Statement, StatementKind
from kg_coref.resolution.speech import is_speech_verb, source_phrases, speaker_of
from kg_coref.semantics.scene import Scene

_SHORTEST_REPORT = 3  # tokens
_PAUSES = (",", "–", "—")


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
    """As in "X said that ..." """
    tokens = scene.tokens
    clauses = [at for at in scene.children(verb, "ccomp") if at > verb]
    # Lithuanian reports a person's own deeds with a participle: "teigė nežinantis".
    if not clauses and scene.language.reports_by_participle:
        clauses = [at for at in scene.children(verb, "xcomp") if at > verb and tokens[at].verb_form in ("Part", "Ger")]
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


def _inner_clause(scene: Scene, aside: range) -> range | None:
    """The rest of a clause that "which" or "but" opens just before an aside, which then speaks of that clause alone."""
    sentence, tokens = scene.sentence_of(aside.start), scene.tokens
    opener = aside.start - 1 - (tokens[aside.start - 1].text in _PAUSES)
    if opener <= sentence.start or aside.stop >= sentence.stop:
        return None
    form = scene.pronoun(opener)
    if tokens[opener].upos not in ("CCONJ", "SCONJ") and not (form and form.kind == "relative"):
        return None
    stop = scene.subtree(scene.clause_of(opener))[-1] + 1
    return range(
        aside.stop, stop if stop >= aside.stop + _SHORTEST_REPORT else _aside(scene, aside.stop, aside.stop).stop
    )


def _rest_of_sentence(scene: Scene, aside: range) -> range:
    """What an aside such as ", he said," or "according to X," is about."""
    if inner := _inner_clause(scene, aside):
        return inner
    sentence = scene.sentence_of(aside.start)
    before, after = range(sentence.start, aside.start), range(aside.stop, sentence.stop)
    if len(scene.trimmed(after)) < _SHORTEST_REPORT:
        return before
    return sentence if len(scene.trimmed(before)) > 1 else after


def _aside(scene: Scene, first: int, last: int) -> range:
    """From the comma or dash before these tokens to the one after them."""
    sentence, tokens = scene.sentence_of(first), scene.tokens
    start = max((at for at in range(sentence.start, first) if tokens[at].text in _PAUSES), default=sentence.start)
    return range(
        start, next((at + 1 for at in range(last + 1, sentence.stop) if tokens[at].text in _PAUSES), sentence.stop)
    )


def _around_verb(scene: Scene, verb: int) -> tuple[range, int | None] | None:
    """As in "..., X said" and "As X said, ...": what was said, and by whom."""
    tokens, sentence = scene.tokens, scene.sentence_of(verb)
    aside = _aside(scene, verb, verb)
    opener = scene.trimmed(aside)[0]
    is_as = opener != verb and scene.words[opener] in scene.language.as_said
    form = scene.pronoun(opener)
    is_joined = tokens[opener].upos in ("CCONJ", "SCONJ") or (form and form.kind == "relative")
    has_content = any(at > verb for at in scene.children(verb, "xcomp")) or any(
        tokens[at].case == "Acc" and tokens[at].upos == "NOUN" for at in scene.children(verb, "obj")
    )
    if has_content or (tokens[verb].verb_form != "Fin" and tokens[verb].tense != "Past"):
        return None
    if not is_as and (is_joined or aside.start == sentence.start or tokens[verb].deprel in ("acl", "acl:relcl")):
        return None
    speaker = speaker_of(scene, verb, aside)
    if speaker is None or (speaker == verb and not is_as):
        return None
    # Appositions after the speaker still belong to the aside.
    last = max(
        at for at in scene.subtree(speaker, "conj", "parataxis", "ccomp") if tokens[at].upos != "PUNCT" or at == speaker
    )
    content = _rest_of_sentence(scene, _aside(scene, verb, max(verb, last if speaker != verb else verb)))
    is_clause = any(
        tokens[at].verb_form == "Fin" or scene.children(at, "nsubj", "nsubj:pass") for at in content if at not in aside
    )
    return (content, speaker) if is_clause else None


def _phrase_start(scene: Scene, cue: int) -> int:
    """Of "according to", whose cue is its last word."""
    starts = range(max(scene.sentence_of(cue).start, cue - 2), cue)
    return next((at for at in starts if scene.phrase_at(scene.language.source_before.phrases, at)), cue)


def _around_source(scene: Scene, cue: int, speaker: int) -> range:
    words = [at for at in scene.subtree(speaker, "conj", "parataxis") if scene.tokens[at].upos != "PUNCT"]
    last = max(cue, speaker, *words) if cue < speaker else cue
    aside = _aside(scene, min(cue, speaker), last)
    if cue < speaker and (inner := _inner_clause(scene, range(_phrase_start(scene, cue), last + 1))):
        return inner
    # Without a comma after it, the source ends with its own words.
    runs_on = aside.stop == scene.sentence_of(cue).stop and aside.start == scene.sentence_of(cue).start
    return _rest_of_sentence(scene, range(aside.start, last + 1) if runs_on else aside)


def _reports(scene: Scene, sentence: range, cues: set[int | None]) -> list[tuple[range, int | None, int]]:
    """(content, speaker, cue). What a reported speaker reports in turn is no saying of its own."""
    sources = dict(source_phrases(scene, sentence))
    found: list[tuple[range, int | None, int]] = []
    for cue in sentence:
        if cue in scene.quoted or any(cue in content for content, _, _ in found):
            continue
        if is_speech_verb(scene, cue) and _is_really_said(scene, cue):
            if content := _clause_after(scene, cue):
                if not (cue in cues and scene.quoted.issuperset(scene.trimmed(content)[1:-2])):
                    found.append((content, speaker_of(scene, cue, sentence), cue))
            # Nor does the outlet say them in "“...”, she said, Reuters reported".
            elif cues.isdisjoint(range(sentence.start, cue + 1)) and (around := _around_verb(scene, cue)):
                found.append((*around, cue))
        # In "..., she said, according to Reuters", the words are hers.
        elif cue in sources and not found and cues.isdisjoint(range(sentence.start, cue + 1)):
            opens_verb = cue + 1 in sentence and is_speech_verb(scene, cue + 1)  # "según informó"
            found += [] if opens_verb else [(_around_source(scene, cue, sources[cue]), sources[cue], cue)]
    return found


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
