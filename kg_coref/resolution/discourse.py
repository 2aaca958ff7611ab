"""A document's mentions, and what the rules need to know about each."""

import math
import re
from collections import defaultdict
from functools import cached_property

from kg_coref.document import Analysis, Kind, Mention, Name, Quotation
from kg_coref.knowledge.name_forms import NameForm, name_parts
from kg_coref.knowledge.places import find_place
from kg_coref.knowledge.roles import is_a
from kg_coref.languages.language import Pronoun, RoleWord
from kg_coref.languages.wording import plain
from kg_coref.resolution.base_forms import BaseForms
from kg_coref.resolution.quotations import find_quotations
from kg_coref.resolution.syntax import NOMINAL, SUBJECT, Syntax

NOBODY = -1  # stands for "no antecedent" among a mention's choices
_QUOTED_TITLE = re.compile(r'[„“«"](\w[\w \u00a0\'’-]{1,50}\w)[“”»"]')
_APPOSITION = ("appos", "flat", "compound", "nmod", "amod")


class Discourse(Syntax):
    """Mentions are numbered as they are found. Rules may ask for more."""

    def __init__(self, analysis: Analysis, with_proposals: bool = True) -> None:
        super().__init__(analysis)
        self.mentions: list[Mention] = []
        self.names: dict[int, NameForm] = {}
        self.name_spans: list[Name] = []
        self.name_tokens: dict[int, range] = {}
        self._at_token: dict[int, int] = {}  # each token of a name or title, and the head of any other mention
        self._at_span: dict[tuple[int, int], int] = {}
        self.roles: dict[int, tuple[range, RoleWord]] = {}  # by head token
        self._minimal = analysis.convention == "news" and with_proposals
        self._claimed: set[int] = set()  # mentions that a span has been found for
        self._add_names()
        self._find_roles()
        self.works = self._add_works() if self._minimal else []
        self.work_mentions = {mention for mentions in self.works for mention in mentions}
        self.odds: dict[int, float] = {}
        self.choices: dict[int, dict[int, float]] = {}  # the network's probability for each antecedent
        if with_proposals:
            self._add_proposals()

    def _add(self, mention: Mention) -> int:
        index = self._at_span.setdefault(mention[:2], len(self.mentions))
        if index == len(self.mentions):
            self.mentions.append(mention)
        return index

    def _name_form(self, name: Name, forms: BaseForms) -> NameForm:
        written, restored = self.text[name.start : name.end], forms.restore(name)
        text, item = restored.text, ""
        if name.type != "PER":
            words = [self.language.declension.bases(word.plain) for word in forms.words(name)]
            known = find_place(words, self.language.code)
            # "Us" and "Who" are not the US and the WHO.
            if known and (written.isupper() or not known.name.isupper()):
                text, item = known.name, known.place.item * known.sure
        parts = name_parts(text, name.type, self.language, written)
        return NameForm(name.type, text, parts, restored.gender, restored.gender_is_sure, restored.number, item)

    def _without_title(self, name: Name) -> Name | None:
        """The tagger may take "the", "Mr" or a capitalised "President" for a name, or for a part of one."""
        tokens, language = self.covering(name.start, name.end), self.language
        first = self.tokens[tokens.start].text
        is_honorific = name.type == "PER" and first in language.honorifics and len(first.rstrip(".")) > 1
        if len(tokens) > 1 and (is_honorific or (first.islower() and first in language.articles)):
            tokens = tokens[1:]
            name = name._replace(start=self.tokens[tokens.start].start)
        found = self.phrase_at(self.language.roles, tokens.start, inflected=True) if name.type == "PER" else None
        if not found or not is_a(found[1].role, "politician") or found[1].role == "monarch":  # King is a surname too
            return name
        return name._replace(start=self.tokens[found[0].stop].start) if found[0].stop in tokens else None

    def _add_names(self) -> None:
        forms = BaseForms(self)
        for name in filter(None, map(self._without_title, self.analysis.names)):
            form = self._name_form(name, forms)
            if form.parts:
                self.name_spans.append(name)
                tokens = self.covering(name.start, name.end)
                head = self.head_of(tokens)
                index = self._add(
                    Mention(*name[:2], Kind.NAME, head, form.text, name.type, form.gender, form.number, form.item)
                )
                self.names[index], self.name_tokens[index] = form, tokens
                self._at_token.update(dict.fromkeys(tokens, index))

    def _add_works(self) -> list[list[int]]:
        """The mentions of each short title that stands in quotation marks more than once, such as „Sostų karai“."""
        found = defaultdict(list)
        for match in _QUOTED_TITLE.finditer(self.text):
            tokens = self.covering(*match.span(1))
            if (
                match[1][0].isupper()
                and tokens
                and not any(at in self._at_token or self.tokens[at].upos in ("VERB", "ADV") for at in tokens)
            ):
                found[tuple(self.words[at][:4] for at in tokens)].append((match.span(1), tokens))
        works = []
        for uses in (uses for uses in found.values() if len(uses) > 1):
            works.append([self._add(self._describe(*span, self.head_of(tokens))) for span, tokens in uses])
            self._at_token |= {
                at: mention for mention, (_, tokens) in zip(works[-1], uses, strict=True) for at in tokens
            }
        return works

    def _find_roles(self) -> None:
        stop = 0
        for index, token in enumerate(self.tokens):
            if index < stop or token.upos not in (*NOMINAL, "ADJ", "X"):
                continue
            if matches := list(self.phrases_at(self.language.roles, index, inflected=True)):
                # "Žaidėją" is a form of the man's word and of the woman's.
                readings = [role for tokens, role in matches if tokens == matches[0][0]]
                role = min(readings, key=lambda role: (role.gender != token.gender, role.phrase != token.lemma))
                found = matches[0][0], role if len({r.gender for r in readings}) == 1 else role._replace(gender="")
                head = self.head_of(found[0])
                if head not in self._at_token and (self.tokens[head].upos in NOMINAL or len(found[0]) > 1):
                    self.roles[head], stop = found, found[0].stop

    def _add_proposals(self) -> None:
        proposals = self.analysis.proposals
        placed = [NOBODY] * len(proposals)
        for at in sorted(range(len(proposals)), key=lambda at: -proposals[at].odds):
            placed[at] = self._place(proposals[at].start, proposals[at].end)
            if placed[at] != NOBODY:
                self.odds.setdefault(placed[at], proposals[at].odds)
        for proposal, mention in zip(proposals, placed, strict=True):
            if mention != NOBODY and self.odds[mention] == proposal.odds:
                weights: dict[int, float] = defaultdict(float, {NOBODY: 1.0})
                for antecedent, score in proposal.antecedents:
                    if placed[antecedent] not in (NOBODY, mention):
                        weights[placed[antecedent]] += math.exp(min(score, 50))
                total = sum(weights.values())
                self.choices[mention] = {other: weight / total for other, weight in weights.items()}

    def _place(self, start: int, end: int) -> int:
        """The mention that a proposed span stands for. Likelier spans come first, and take their head."""
        if not self._minimal:
            return self.mention_over(start, end)
        tokens = self.covering(start, end)
        head = self.head_of(tokens)
        inside = [self._at_token[token] for token in (head, *tokens) if token in self._at_token]
        if inside:
            return inside[0]
        if self.tokens[head].upos == "PUNCT":
            return NOBODY
        if len(tokens) > 1 and self.words[tokens[0]] in self.language.articles and head != tokens[0]:
            tokens, start = tokens[1:], self.tokens[tokens[1]].start
        is_noun = head in self.roles or self.tokens[head].upos == "NOUN"
        is_title = head in self.roles and set(tokens) <= set(self.roles[head][0])
        if is_title or (is_noun and len(self.text[start:end].split()) > 1 and not self.is_proper(tokens)):
            tokens = self._minimal_tokens(head)
            start, end = self.span(tokens)
        index = self._add(self._describe(*self.without_clitic(start, end), head))
        self._at_token.update(dict.fromkeys(tokens, index))
        return index

    def is_proper(self, tokens: range) -> bool:
        """Capitals within a sentence mark a name of a kind that is not tagged: a work, a law, an event."""
        word = self.head_of(tokens) if self.language.title_case else tokens.start
        return self.tokens[word].text[0].isupper() and word != self.sentence_of(word).start

    def _minimal_tokens(self, head: int) -> range:
        """The head alone, or a fixed term such as "prime minister". In "head of state", each noun is a mention."""
        term = self.roles[head][0] if head in self.roles else range(head, head + 1)
        owners = [at for at in term if at != head and self.tokens[at].deprel == "nmod"]
        is_fixed = all(
            self.tokens[at].case == self.tokens[head].case and not self.children(at, "case") for at in owners
        )
        return term if is_fixed else range(head, head + 1)

    def mention_over(self, start: int, end: int) -> int:
        """A corpus's mention of a name is the whole phrase around it, title and all, so the name takes that span."""
        tokens = self.covering(start, end)
        head = self.head_of(tokens)
        name = self.described.get(head, NOBODY)
        name = name if name != NOBODY and self.mentions[name].head in tokens else self._at_token.get(head, NOBODY)
        if name in self.names and name not in self._claimed and self._at_span.setdefault((start, end), name) == name:
            if self.mentions[name][:2] != (start, end):
                del self._at_span[self.mentions[name][:2]]
            self._claimed.add(name)
            self.mentions[name] = self.mentions[name]._replace(start=start, end=end)
            return name
        index = self._add(self._describe(start, end, head))
        self._at_token.setdefault(head, index)
        return index

    def _describe(self, start: int, end: int, head: int) -> Mention:
        token, pronoun, written = self.tokens[head], self.pronoun(head), " ".join(self.text[start:end].split())
        kind, base, gender, number = Kind.NOUN, token.lemma, token.gender, token.number
        if pronoun:
            kind, base, gender, number = Kind.PRONOUN, self.words[head], pronoun.gender, pronoun.number
            if not number and pronoun.kind in ("personal", "relative") and self.language.declension:
                number = token.number
        elif token.upos in ("PRON", "DET"):
            kind = Kind.PRONOUN
        elif token.upos == "ADV":
            kind = Kind.ADVERB
        elif token.upos in ("VERB", "AUX") and token.verb_form == "Fin" and self.language.drops_subjects:
            kind = Kind.ELLIPSIS
        elif head in self.roles:
            base, gender = self.roles[head][1].phrase, self.roles[head][1].gender or gender
        elif token.upos in ("PROPN", "X") or start < token.start or end > token.end:
            base = written
        return Mention(start, end, kind, head, base, "", gender, number)

    def mention_at(self, token: int) -> int | None:
        return self._at_token.get(token)

    def odds_at(self, token: int) -> float:
        """The network's log-odds that a token is a mention with a chain."""
        return self.odds.get(self._at_token.get(token, NOBODY), -math.inf)

    def name_at(self, token: int) -> NameForm | None:
        return self.names.get(self._at_token.get(token, NOBODY))

    def mention_for(self, token: int) -> int:
        """The mention that a token belongs to, made if need be. A title beside a name is that name's."""
        if token in self.described:
            return self.described[token]
        if token not in self._at_token:
            span = self.without_clitic(*self.span(self._minimal_tokens(token)))
            self._at_token[token] = self._add(self._describe(*span, token))
        return self._at_token[token]

    def phrase(self, tokens: range, kind: Kind) -> int:
        """A mention that is only the end of a link, such as a verb phrase."""
        start, end = self.span(tokens)
        return self._add(Mention(start, end, kind, self.head_of(tokens), plain(self.text[start:end])))

    def in_order(self, *kinds: Kind) -> list[int]:
        found = (index for index, mention in enumerate(self.mentions) if mention.kind in kinds or not kinds)
        return sorted(found, key=lambda index: self.mentions[index][:2])

    def sentence(self, mention: int) -> int:
        return self.tokens[self.mentions[mention].head].sentence

    def pronoun_of(self, mention: int) -> Pronoun | None:
        return self.pronoun(self.mentions[mention].head) if self.mentions[mention].kind == Kind.PRONOUN else None

    def role_of(self, mention: int) -> RoleWord | None:
        found = self.roles.get(self.mentions[mention].head)
        return found[1] if found and mention not in self.names else None

    def is_person_noun(self, token: int) -> bool:
        return token in self.roles and is_a(self.roles[token][1].role, "person")

    def is_predicate(self, token: int) -> bool:
        """The noun of "is a teacher", which describes its subject and refers to nobody."""
        return bool(self.children(token, "cop")) or self.tokens[token].deprel == "xcomp"

    def is_whole_sentence(self, tokens: range) -> bool:
        """False for a few quoted words inside the narrator's sentence."""
        return (
            tokens.start - self.sentence_of(tokens.start).start < 2
            or ":" in self.words[tokens.start - 2 : tokens.start]
        )

    @cached_property
    def quotations(self) -> list[Quotation]:
        return find_quotations(self)

    @cached_property
    def descriptions(self) -> dict[int, list[int]]:
        """The nouns in apposition to each person's name: "premjeras Saulius Skvernelis", "Luis Mora, a pilot"."""
        return {
            name: found
            for name, form in self.names.items()
            if form.type == "PER" and (found := sorted(self._appositions(name)))
        }

    @cached_property
    def described(self) -> dict[int, int]:
        return {noun: name for name, nouns in self.descriptions.items() for noun in nouns}

    def _appositions(self, name: int) -> set[int]:
        tokens, head = self.name_tokens[name], self.mentions[name].head
        own = self.tokens[head]

        def fits(noun: int, by_case: bool) -> bool:
            token = self.tokens[noun]
            if self._at_token.get(noun) in self.names or token.number == "Plur" or token.sentence != own.sentence:
                return False
            if by_case and self.language.declension and token.case != own.case and own.case and token.case:
                return False
            return noun in self.roles or token.upos == "NOUN"

        found = {
            child
            for token in tokens
            for child in self.children(token, *_APPOSITION)
            if (self.tokens[child].deprel == "appos" and fits(child, False))
            or (child < tokens[0] and fits(child, True) and not self.children(child, "case") and self._is_title(child))
        }
        if own.deprel in ("appos", "flat") and fits(own.head, False):
            found.add(own.head)
        # Where owners come first, a name that follows its head in the same case is no owner: "dietologės Dalios".
        if self.language.head_is_last and own.case and own.deprel == "nmod" and own.head == tokens[0] - 1:
            found |= {own.head} if fits(own.head, True) else set()
        for noun in range(max(0, tokens[0] - 4), tokens[0]):
            if self.is_person_noun(noun) and self.roles[noun][0].stop == tokens[0] and fits(noun, True):
                is_other_argument = self.tokens[noun].head == own.head and self.tokens[noun].deprel in SUBJECT
                if not (is_other_argument and own.deprel in ("obj", "iobj")):
                    found.add(noun)
        return found | {other for noun in found for other in self.children(noun, "conj") if self._shares(other, name)}

    def _is_title(self, noun: int) -> bool:
        """A genitive noun before a genitive name may be its owner, unless it is a word for a person."""
        token = self.tokens[noun]
        return self.is_person_noun(noun) or (token.case != "Gen" and token.deprel != "nmod") or token.case == "Nom"

    def _shares(self, noun: int, name: int) -> bool:
        """The second title of "writer and director Ann Lee"."""
        return self.is_person_noun(noun) and noun < self.name_tokens[name][0]
