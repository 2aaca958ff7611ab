"""Which stretches of a text are somebody's own words."""

from kg_coref.resolution.speech import is_speech_verb
from kg_coref.resolution.syntax import Syntax

MARKS = frozenset('"„“”«»')
DASHES = frozenset(["-", "–", "—", "--", "―"])
_LONGEST_QUOTE = 15  # sentences; a mark that stays open longer was never closed
_CUE_REACH = 3  # tokens from a dash to its verb of saying


class Stretches:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax, self.tokens = syntax, syntax.tokens

    def _opens(self, index: int) -> bool:
        token, text = self.tokens[index], self.syntax.text
        if token.text in ("„", "«", "»"):
            return token.text != "»"
        before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
        if before.strip() in ("", "(", "[") or before in DASHES:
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
            is_mark = token.text in MARKS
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
        if self.tokens[index].text not in DASHES or not index or index in self.syntax.paragraph_firsts:
            return False
        stop = min(index + 1 + _CUE_REACH, len(self.tokens))
        after_punctuation = self.tokens[index - 1].upos == "PUNCT"
        reach = range(index + 1, stop if after_punctuation else min(index + 2, stop))
        if after_punctuation and self.tokens[index - 1].text == ",":
            reach = range(index + 1, self._clause_end(index + 1))
        return (
            any(is_speech_verb(self.syntax, at) and self.tokens[at].person not in ("1", "2") for at in reach)
            and not self.tokens[index + 1].text[0].isupper()
        )

    def _clause_end(self, first: int) -> int:
        sentence = self.syntax.sentence_of(min(first, len(self.tokens) - 1))
        is_dash = (at for at in range(first, sentence.stop) if self._is_free_dash(at))
        return next(is_dash, sentence.stop)

    def _is_free_dash(self, index: int) -> bool:
        token = self.tokens[index]
        return token.text in DASHES and not self.syntax.text[token.start - 1 : token.start].isalnum()

    def _cut_at_cues(self, tokens: range) -> list[range]:
        """„A, – said X. – B“ holds the narrator's words inside its marks."""
        pieces, first = [], tokens.start
        for index in tokens:
            if index >= first and self._dash_cue(index):
                pieces.append(range(first, index))
                first = self._clause_end(index + 1)
                first += first < len(self.tokens) and self.tokens[first].text in DASHES
        return [piece for piece in [*pieces, range(first, tokens.stop)] if piece]

    def _dialogue(self, quoted: set[int]) -> list[range]:
        """Paragraphs that open with a dash and have a verb of saying after another."""
        firsts = sorted(self.syntax.paragraph_firsts)
        paragraphs = map(range, firsts, [*firsts[1:], len(self.tokens)])
        return [
            tokens[1:]
            for tokens in paragraphs
            if tokens and self.tokens[tokens[0]].text in DASHES and tokens[0] not in quoted
            if any(self._dash_cue(index) and index not in quoted for index in tokens)
        ]

    def find(self) -> list[range]:
        marked = self.marked()
        dialogue = self._dialogue({index for tokens in marked for index in tokens})
        in_dialogue = {index for tokens in dialogue for index in tokens}
        whole = sorted(dialogue + [tokens for tokens in marked if tokens[0] not in in_dialogue], key=lambda r: r.start)
        return [piece for tokens in whole for piece in self._cut_at_cues(tokens)]
