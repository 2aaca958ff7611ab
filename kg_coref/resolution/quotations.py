"""Direct speech and its speakers."""

from kg_coref.document import Quotation
from kg_coref.resolution.syntax import NOMINAL, SUBJECT, Syntax

_MARKS = frozenset('"„“”«»')
_DASHES = frozenset(["-", "–", "—", "--", "―"])
_LONGEST_QUOTE = 15  # sentences; a mark that stays open longer was never closed
_SHORTEST_QUOTE = 3  # words; anything less in quotation marks is a name or a term
_CUE_REACH = 3  # tokens from a dash to its verb of saying


def is_speech_verb(syntax: Syntax, index: int) -> bool:
    token, verbs = syntax.tokens[index], syntax.language.speech_verbs
    return token.upos == "VERB" and token.verb_form != "Inf" and (token.text in verbs or token.lemma in verbs)


def source_phrases(syntax: Syntax, sentence: range) -> list[tuple[int, int]]:
    """(cue, speaker) for each "according to X" and "X teigimu"."""
    found, language, tokens = [], syntax.language, syntax.tokens
    for index in sentence:
        if before := syntax.phrase_at(language.source_before.phrases, index):
            cue = before[0]
            stop = next((at for at in range(cue.stop, sentence.stop) if tokens[at].text in ",:;."), sentence.stop)
            if stop > cue.stop and tokens[cue[-1]].deprel != "amod":
                speaker = syntax.head_of(range(cue.stop, stop))
                if tokens[speaker].upos in (*NOMINAL, "PRON", "X", "DET"):
                    found.append((cue[-1], speaker))
        elif index > sentence.start and syntax.words[index] in language.source_after:
            owners = [child for child in syntax.children(index, "nmod", "det", "obl", "flat") if child < index]
            speaker = owners[-1] if owners else index - 1
            if tokens[speaker].upos in (*NOMINAL, "PRON", "X", "DET"):
                found.append((index, speaker))
    return found


def speaker_of(syntax: Syntax, verb: int, clause: range) -> int | None:
    """The subject of a verb of saying, looked for within the tokens of its own clause."""
    tokens = syntax.tokens
    if tokens[verb].voice == "Pass" or syntax.children(verb, "nsubj:pass"):
        return None
    subject = syntax.subject_of(verb)
    if subject is None and tokens[verb].deprel in ("acl", "advcl", "acl:relcl"):
        above = tokens[verb].head
        subject = syntax.subject_of(above) if tokens[verb].deprel == "advcl" else above
    if subject is not None and subject in clause:
        return subject
    # An inverted subject is often parsed as the verb's object.
    following = [child for child in syntax.children(verb) if verb < child < clause.stop]
    for child in following:
        token = tokens[child]
        if token.upos in (*NOMINAL, "PRON") and not syntax.children(child, "case"):
            if token.case == "Nom" or (not token.case and token.upos == "PROPN" and verb == clause.start + 1):
                return child
    drops = syntax.language.drops_subjects and tokens[verb].person != "1"
    return verb if drops and tokens[verb].number != "Plur" else None


class _Finder:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax, self.tokens = syntax, syntax.tokens
        self.spoken: list[range] = []

    def _opens(self, index: int) -> bool:
        token, text = self.tokens[index], self.syntax.text
        if token.text in ("„", "«", "»"):
            return token.text != "»"
        before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
        if before.strip() in ("", "(", "[") or before in _DASHES:
            return bool(after.strip()) and after not in ",.;:"
        return before in ':,"' and after.isalnum()

    def marked(self) -> list[range]:
        """The outermost stretches in quotation marks."""
        found: list[range] = []
        opened: list[int] = []
        firsts, paragraph = self.syntax.paragraph_firsts, 0
        for index, token in enumerate(self.tokens):
            if index in firsts:
                paragraph = index
            is_mark = token.text in _MARKS
            if opened and index in firsts:
                runs_on = token.sentence - self.tokens[opened[0]].sentence > _LONGEST_QUOTE
                # Each paragraph of a long quotation may open with a mark, and only the last one close.
                if is_mark and self._opens(index) and not runs_on and self._is_one_paragraph(opened[0], index):
                    found.append(range(opened[0] + 1, index))
                if runs_on or (is_mark and self._opens(index)):
                    opened = []
            if is_mark and self._opens(index):
                opened.append(index)
            elif is_mark and opened:
                first = opened.pop()
                if not opened:
                    found.append(range(first + 1, index))
            elif is_mark and not (found and found[-1].stop >= paragraph) and self.tokens[index - 1].text in ",.!?":
                found.append(range(paragraph, index))  # its opening mark is lost
        return [tokens for tokens in found if tokens]

    def _is_one_paragraph(self, first: int, stop: int) -> bool:
        return not any(index in self.syntax.paragraph_firsts for index in range(first + 1, stop))

    def _dash_cue(self, index: int) -> bool:
        """A dash that opens ", – said X"."""
        if self.tokens[index].text not in _DASHES or not index or index in self.syntax.paragraph_firsts:
            return False
        stop = min(index + 1 + _CUE_REACH, len(self.tokens))
        after_punctuation = self.tokens[index - 1].upos == "PUNCT"
        reach = range(index + 1, stop if after_punctuation else min(index + 2, stop))
        if after_punctuation and self.tokens[index - 1].text == ",":
            reach = range(index + 1, self._clause_end(index + 1))
        return any(is_speech_verb(self.syntax, at) for at in reach) and not self.tokens[index + 1].text[0].isupper()

    def _clause_end(self, first: int) -> int:
        sentence = self.syntax.sentence_of(min(first, len(self.tokens) - 1))
        is_dash = (at for at in range(first, sentence.stop) if self._is_free_dash(at))
        return next(is_dash, sentence.stop)

    def _is_free_dash(self, index: int) -> bool:
        token = self.tokens[index]
        return token.text in _DASHES and not self.syntax.text[token.start - 1 : token.start].isalnum()

    def _cut_at_cues(self, tokens: range) -> list[range]:
        """„A, – said X. – B“ holds the narrator's words inside its marks."""
        pieces, first = [], tokens.start
        for index in tokens:
            if index >= first and self._dash_cue(index):
                pieces.append(range(first, index))
                first = self._clause_end(index + 1)
                first += first < len(self.tokens) and self.tokens[first].text in _DASHES
        return [piece for piece in [*pieces, range(first, tokens.stop)] if piece]

    def _dialogue(self, quoted: set[int]) -> list[range]:
        """Paragraphs that open with a dash and have a verb of saying after another."""
        firsts = sorted(self.syntax.paragraph_firsts)
        paragraphs = map(range, firsts, [*firsts[1:], len(self.tokens)])
        return [
            tokens[1:]
            for tokens in paragraphs
            if tokens and self.tokens[tokens[0]].text in _DASHES and tokens[0] not in quoted
            if any(self._dash_cue(index) and index not in quoted for index in tokens)
        ]

    def stretches(self) -> list[range]:
        marked = self.marked()
        dialogue = self._dialogue({index for tokens in marked for index in tokens})
        in_dialogue = {index for tokens in dialogue for index in tokens}
        whole = sorted(dialogue + [tokens for tokens in marked if tokens[0] not in in_dialogue], key=lambda r: r.start)
        return [piece for tokens in whole for piece in self._cut_at_cues(tokens)]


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
        if not verbs and any_verb:
            verbs = [i for i in clause if self.tokens[i].upos == "VERB" and syntax.children(i, *SUBJECT)][:1]
        if not verbs and any_verb and nearest_first and syntax.language.drops_subjects:
            verbs = [at for at in clause[1:2] if self.tokens[at].upos == "VERB" and self.tokens[at].verb_form == "Fin"]
        for verb in verbs if nearest_first else verbs[::-1]:
            if self.tokens[verb].verb_form != "Part" or self.tokens[verb].deprel not in ("acl", "amod"):
                whole = range(min(clause.start, syntax.sentence_of(verb).start), clause.stop)
                speaker = speaker_of(syntax, verb, clause if nearest_first else whole)
                return verb, None if speaker in self.quoted else speaker
        sources = [found for found in source_phrases(syntax, clause) if found[1] not in self.quoted]
        return sources[0] if sources else None

    def after(self, tokens: range) -> tuple[int, int | None] | None:
        """ "...," said X"""
        index, saw_pause = tokens.stop, self.tokens[tokens[-1]].text in ",?!…"
        while index < len(self.tokens) and self.tokens[index].upos == "PUNCT" and index not in self.quoted:
            if index in self.syntax.paragraph_firsts or self.tokens[index].text == ".":
                return None
            saw_pause = saw_pause or self.tokens[index].text == "," or self.tokens[index].text in _DASHES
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
        """X said: "..." """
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
        closes_a_clause = any(
            syntax.tokens[i].text in ",!?" for i in (tokens[-1], tokens.stop) if i < len(syntax.tokens)
        )
        has_verb = any(word.upos in ("VERB", "AUX") for word in words)
        begins = tokens.start - syntax.sentence_of(tokens.start).start < 2
        return bool(words) and (
            (begins and closes_a_clause) or (len(words) >= _SHORTEST_QUOTE and has_verb) or len(words) > 5
        )

    stretches = [tokens for tokens in _Finder(syntax).stretches() if is_speech(tokens)]
    attributor = _Attributor(syntax, stretches)
    found: list[Quotation] = []
    for tokens in stretches:
        cue = attributor.after(tokens) or attributor.before(tokens)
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
