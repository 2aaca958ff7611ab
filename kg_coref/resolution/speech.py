"""Verbs of saying, phrases that give a source, and who speaks in each."""

from bisect import bisect_right

from kg_coref.resolution.syntax import NOMINAL, Syntax


def is_speech_verb(syntax: Syntax, index: int) -> bool:
    token, verbs = syntax.tokens[index], syntax.language.speech_verbs
    return token.upos == "VERB" and token.verb_form != "Inf" and (token.text in verbs or token.lemma in verbs)


def _source_in(syntax: Syntax, cue: int, following: range) -> int:
    """Polish sets no comma after "zdaniem X", so the words up to the next one may be the whole clause."""
    head, own = syntax.head_of(following), syntax.tokens[cue]
    if syntax.tokens[head].upos != "VERB" and not syntax.children(head, "nsubj", "cop"):
        return head
    governed = [own.head] if own.deprel == "case" else syntax.children(cue, "nmod")
    return next((at for at in governed if at in following), head)


def source_phrases(syntax: Syntax, sentence: range) -> list[tuple[int, int]]:
    """(cue, speaker) for each "according to X" and "X teigimu"."""
    found, language, tokens = [], syntax.language, syntax.tokens
    for index in sentence:
        word = syntax.words[index]
        if not language.source_before.phrases.may_begin([word]) and word not in language.source_after:
            continue
        is_owned = index > sentence.start and (form := syntax.pronoun(index - 1)) and form.kind == "possessive"
        if not is_owned and (before := syntax.phrase_at(language.source_before.phrases, index)):
            cue = before[0]
            stop = next((at for at in range(cue.stop, sentence.stop) if tokens[at].text in ",:;"), sentence.stop)
            if stop > cue.stop and tokens[cue[-1]].deprel != "amod":
                speaker = _source_in(syntax, cue[-1], range(cue.stop, stop))
                speaker += syntax.words[speaker] in language.honorifics and speaker + 1 < sentence.stop
                if tokens[speaker].upos in (*NOMINAL, "PRON", "X", "DET"):
                    found.append((cue[-1], speaker))
        elif index > sentence.start and syntax.words[index] in language.source_after:
            owners = [child for child in syntax.children(index, "nmod", "det", "obl", "flat") if child < index]
            speaker = owners[-1] if owners else index - 1
            if is_owned or (language.head_is_last and tokens[speaker].upos in (*NOMINAL, "PRON", "X", "DET")):
                found.append((index, speaker))
    return found


def _inverted_subject(syntax: Syntax, verb: int, clause: range) -> int | None:
    """A subject after its verb is often parsed as the object."""
    for child in syntax.children(verb):
        token = syntax.tokens[child]
        is_nominal = token.upos in (*NOMINAL, "PRON") and not syntax.children(child, "case")
        is_subject = token.case == "Nom" or (not token.case and token.upos == "PROPN" and verb == clause.start + 1)
        if verb < child < clause.stop and is_nominal and is_subject and token.deprel != "conj":
            return child
    return None


def _is_person(syntax: Syntax, token: int) -> bool:
    """Of two subjects, the parser has taken one from the quotation, or from who was told."""
    names = syntax.analysis.names
    at = bisect_right(names, syntax.tokens[token].start, key=lambda name: name.start) - 1
    is_name = at >= 0 and names[at].type == "PER" and syntax.tokens[token].start < names[at].end
    return is_name or syntax.pronoun(token) is not None


def _is_addressee(syntax: Syntax, verb: int, noun: int) -> bool:
    """The parser may take "a Chris Harris" in "dijo a Chris Harris" for the subject."""
    return noun > verb and (syntax.tokens[noun - 1].upos == "ADP" or bool(syntax.children(noun, "case")))


def speaker_of(syntax: Syntax, verb: int, clause: range) -> int | None:
    """The subject of a verb of saying, looked for within the tokens of its own clause."""
    tokens, language, own = syntax.tokens, syntax.language, syntax.tokens[verb]
    if own.voice == "Pass" or syntax.children(verb, "nsubj:pass") or own.text in language.relaying_verbs:
        return None
    if own.verb_form != "Fin" and language.absolute_forms.search(
        syntax.words[verb]
    ):  # "Trumpui paskelbus" has a subject of its own, in the dative
        return next((at for at in syntax.children(verb) if tokens[at].case == "Dat" and at < verb), None)
    if syntax.words[verb + 1 : verb + 2] in (["–"], ["—"]):  # in "…, powiedziała — Reuters", the outlet is no subject
        clause = range(clause.start, verb + 1)
    subjects = [at for at in syntax.children(verb, "nsubj") if at in clause]
    subjects = [at for at in subjects if not _is_addressee(syntax, verb, at)] or subjects
    subject = min(
        subjects, key=lambda at: (not _is_person(syntax, at), abs(at - verb)), default=syntax.subject_of(verb)
    )
    if subject is None and own.deprel in ("acl", "acl:relcl"):
        subject = own.head
    if subject is not None and subject in clause and not _is_addressee(syntax, verb, subject):
        # In "BNS sakė ministras", the agency that does not decline is who was told.
        is_doubtful = (
            language.declension
            and subject < verb
            and (tokens[subject].case != "Nom" or syntax.words[subject + 1] in '"“»')
        )
        inverted = _inverted_subject(syntax, verb, clause) if is_doubtful else None
        return subject if inverted is None else inverted
    if (inverted := _inverted_subject(syntax, verb, clause)) is not None:
        return inverted
    is_dropped = language.drops_subjects and not syntax.children(verb, "nsubj")
    return verb if is_dropped and own.person != "1" and own.number != "Plur" else None
