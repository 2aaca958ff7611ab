"""Direct speech and its speakers."""

from kg_coref.document import Quotation
from kg_coref.resolution.quoted import DASHES, Stretches
from kg_coref.resolution.speech import is_speech_verb, source_phrases, speaker_of
from kg_coref.resolution.syntax import SUBJECT, Syntax

_SHORTEST_QUOTE = 3  # words; anything less in quotation marks is a name or a term


class _Attributor:
    def __init__(self, syntax: Syntax, stretches: list[range]) -> None:
        self.syntax, self.tokens = syntax, syntax.tokens
        self._names = set(syntax.analysis.names)
        self.quoted = {index for tokens in stretches for index in tokens}

    def _narration(self, start: int, step: int) -> range:
        """The narrator's words from `start` on, within one sentence and up to the next quotation."""
        if not 0 <= start < len(self.tokens) or start in self.quoted:
            return range(0)
        sentence, index = self.syntax.sentence_of(start), start
        while index + step in sentence and index + step not in self.quoted:
            index += step
        return range(min(start, index), max(start, index) + 1)

    def _cue_in(self, clause: range, nearest_first: bool, any_verb: bool = False) -> tuple[int, int | None] | None:
        syntax = self.syntax
        verbs = [index for index in clause if is_speech_verb(syntax, index)]
        sources = [found for found in source_phrases(syntax, clause) if found[1] not in self.quoted]
        any_verb = any_verb and not sources
        if not verbs and any_verb:
            verbs = [i for i in clause if self.tokens[i].upos == "VERB" and syntax.children(i, *SUBJECT)][:1]
        if not verbs and any_verb and nearest_first and syntax.language.drops_subjects:
            verbs = [at for at in clause[1:2] if self.tokens[at].upos == "VERB" and self.tokens[at].verb_form == "Fin"]
        for verb in verbs if nearest_first else verbs[::-1]:
            if self.tokens[verb].verb_form != "Part" or self.tokens[verb].deprel not in ("acl", "amod"):
                whole = range(min(clause.start, syntax.sentence_of(verb).start), clause.stop)
                speaker = speaker_of(syntax, verb, clause if nearest_first else whole)
                return verb, None if speaker in self.quoted else speaker
        return sources[0] if sources else None

    def after(self, tokens: range) -> tuple[int, int | None] | None:
        """The cue and speaker of "...," said X."""
        index, saw_pause = (
            tokens.stop,
            any(self.tokens[at].text[0] in ",?!…" for at in tokens[-2:] if self.tokens[at].upos == "PUNCT"),
        )
        while index < len(self.tokens) and self.tokens[index].upos == "PUNCT" and index not in self.quoted:
            if index in self.syntax.paragraph_firsts or self.tokens[index].text == ".":
                return None
            saw_pause = saw_pause or self.tokens[index].text == "," or self.tokens[index].text in DASHES
            index += 1
        if index >= len(self.tokens) or index in self.syntax.paragraph_firsts:
            return None
        is_new_sentence = self.tokens[index].sentence != self.tokens[tokens[-1]].sentence
        if is_new_sentence and self.tokens[tokens[-1]].text != "," and self.tokens[index].text[0].isupper():
            return None
        clause = self._narration(index, 1)
        if not clause or not (saw_pause or is_speech_verb(self.syntax, index)):
            return None
        return self._cue_in(range(clause.start - 1, clause.stop), True, any_verb=saw_pause and self._is_whole(tokens))

    def before(self, tokens: range) -> tuple[int, int | None] | None:
        """The cue and speaker of X said: "...", or of X: "..."."""
        index = tokens.start - 2
        if index < 0:
            return None
        introduced = self.tokens[index].text == ":"
        if not introduced and self.tokens[index].sentence != self.tokens[tokens[0]].sentence:
            return None
        sentence = self.syntax.sentence_of(index)
        clause = range(sentence.start, index + 1)
        narrated = [i for i in clause if i not in self.quoted]
        for verb in reversed(narrated):
            if is_speech_verb(self.syntax, verb) and self.tokens[verb].deprel not in ("acl", "amod"):
                speaker = speaker_of(self.syntax, verb, clause)
                return verb, None if speaker in self.quoted else speaker
        is_label = introduced and 0 < len(clause) < 5 and self._is_person(clause[:-1])
        if is_label:  # Jack Ross: "..."
            return index, clause.start
        return self._cue_in(self._narration(index, -1), False, any_verb=introduced)

    def _is_person(self, tokens: range) -> bool:
        return bool(tokens) and (*self.syntax.span(tokens), "PER") in self._names

    def _is_whole(self, tokens: range) -> bool:
        """The quotation begins its sentence."""
        return tokens.start - self.syntax.sentence_of(tokens.start).start < 2

    def stands_alone(self, tokens: range) -> bool:
        rest = range(tokens.stop, self.syntax.sentence_of(tokens[-1]).stop)
        return self._is_whole(tokens) and all(self.tokens[index].upos == "PUNCT" for index in rest)

    def last_speaker(self, tokens: range) -> int | None:
        """Who the narrator says was speaking in the sentence before."""
        number = self.tokens[tokens[0]].sentence - 1
        if number < 0:
            return None
        sentence = self.syntax.sentences[number]
        sources = [speaker for _, speaker in source_phrases(self.syntax, sentence)]
        for verb in sentence:
            if is_speech_verb(self.syntax, verb) and self.tokens[verb].deprel in ("root", "parataxis", "conj"):
                sources.append(speaker_of(self.syntax, verb, sentence) or -1)
        speakers = {speaker for speaker in sources if speaker not in self.quoted}
        return speakers.pop() if len(speakers) == 1 and -1 not in speakers else None


def find_quotations(syntax: Syntax) -> list[Quotation]:
    def is_speech(tokens: range) -> bool:
        words = [syntax.tokens[index] for index in tokens if syntax.tokens[index].upos != "PUNCT"]
        closes_a_clause = any(token.text in ",!?" for token in syntax.tokens[tokens[-1] : tokens.stop + 2])
        has_verb = any(word.upos in ("VERB", "AUX") for word in words)
        begins = tokens.start - syntax.sentence_of(tokens.start).start < 2
        return bool(words) and (
            (begins and closes_a_clause) or (len(words) >= _SHORTEST_QUOTE and has_verb) or len(words) > 5
        )

    stretches = [tokens for tokens in Stretches(syntax).find() if is_speech(tokens)]
    attributor = _Attributor(syntax, stretches)
    found: list[Quotation] = []
    for tokens in stretches:
        cue = attributor.after(tokens)
        if (
            cue is None
            or syntax.tokens[cue[0]].upos != "VERB"
            or syntax.phrase_at(syntax.language.source_before.phrases, cue[0] - 1)
        ):
            cue = attributor.before(tokens) or cue  # a verb of saying outranks an "according to" that follows
        previous = found[-1] if found else None
        gap = syntax.tokens[tokens[0]].sentence - syntax.tokens[previous.tokens[-1]].sentence if previous else 99
        if cue:
            found.append(Quotation(tokens, cue[1], cue[0]))
        elif previous and (gap == 0 or (attributor.stands_alone(tokens) and _follows(syntax, previous, tokens))):
            found.append(Quotation(tokens, previous.speaker, None))
        else:
            speaker = attributor.last_speaker(tokens) if attributor.stands_alone(tokens) else None
            found.append(Quotation(tokens, speaker, None))
    return found


def _follows(syntax: Syntax, previous: Quotation, tokens: range) -> bool:
    last = max(previous.tokens[-1], previous.cue or 0)
    return syntax.tokens[tokens[0]].sentence - syntax.tokens[last].sentence <= 1
