"""The immutable records that pass from stage to stage. Offsets count code points; `end` and `stop` are exclusive."""

import datetime
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from kg_coref.markup import Markup
from kg_coref.parameters import Resolver

NAME_CLASSES = {"PER": "Person", "ORG": "Organization", "LOC": "Location"}
ABSTRACT, GROUP = "AbstractObject", "Group"
FEATURES = (  # Universal Dependencies' names for the last fields of a Token
    *("Gender", "Number", "Case", "Person", "PronType", "Poss", "Reflex"),
    *("Definite", "VerbForm", "Tense", "Voice", "Polarity", "Abbr"),
)


@dataclass(frozen=True, slots=True)
class Document:
    """An article. Its `id` is its identity: ingesting another document with the same id replaces it."""

    id: str
    text: str
    language: str | None = None  # detected when absent
    date: datetime.date | None = None
    title: str | None = None
    url: str | None = None
    source: str | None = None
    author: str | None = None
    section: str | None = None
    origin: str = field(default="", compare=False)  # the file and line, for messages; it is not stored
    time: datetime.time | None = None  # of publication, with its zone if that is known
    markup: Markup | None = field(default=None, repr=False)  # tokens and chains that came with the text


class Token(NamedTuple):
    """A word with its Universal Dependencies analysis. A feature that does not apply is ""."""

    start: int
    end: int
    text: str
    lemma: str  # lower case
    sentence: int
    head: int  # a token index in the document; -1 for a root
    deprel: str
    upos: str
    gender: str = ""
    number: str = ""
    case: str = ""
    person: str = ""
    pron_type: str = ""
    poss: str = ""
    reflex: str = ""
    definite: str = ""
    verb_form: str = ""
    tense: str = ""
    voice: str = ""
    polarity: str = ""
    abbr: str = ""


class Name(NamedTuple):
    start: int
    end: int
    type: str  # PER, ORG or LOC


class Proposal(NamedTuple):
    """A span that the network takes for a mention."""

    start: int
    end: int
    odds: float  # log-odds that it is a mention
    antecedents: tuple[tuple[int, float], ...]  # (earlier proposal, score), best first; "none" scores 0


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that the network says of a document. Every later stage can be redone from it."""

    document: Document
    language: str
    tokens: tuple[Token, ...]
    names: tuple[Name, ...]
    proposals: tuple[Proposal, ...]
    convention: str = "news"
    model: str = ""  # its digest


class Kind(StrEnum):
    NAME = "name"
    NOUN = "noun"
    PRONOUN = "pronoun"
    ELLIPSIS = "ellipsis"  # a verb that stands for its dropped subject
    ADVERB = "adverb"
    PHRASE = "phrase"  # a verb phrase or clause that an adverb or a gap points to


class Mention(NamedTuple):
    start: int
    end: int
    kind: Kind
    head: int  # token index
    base: str  # the dictionary form
    type: str = ""  # PER, ORG or LOC for a name
    gender: str = ""
    number: str = ""
    item: str = ""  # of the name of a well-known place or body


class Link(NamedTuple):
    """A referent and what it points to, as indexes of mentions. Several antecedents make a group.

    A title whose holder the article never names has no antecedent.
    """

    referent: int
    antecedents: tuple[int, ...]
    code: str  # the four letters of the annotation scheme
    by: str  # the rule that made the link
    confidence: float
    joins_nothing: bool = False  # it points to a verb phrase, or to another thing of the same kind


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one entity in one document."""

    mentions: tuple[int, ...]  # in text order
    dominant: int
    label: str
    type: str  # a value of NAME_CLASSES, ABSTRACT or GROUP
    gender: str = ""
    known_as: str = ""  # the id of a public person or a well-known place
    members: tuple[int, ...] = ()  # the chains that make up a group

    @property
    def wikidata(self) -> str | None:
        return self.known_as if self.known_as.startswith("Q") else None


class Quotation(NamedTuple):
    """Direct speech, in token indexes."""

    tokens: range  # the speaker's words, without the marks
    speaker: int | None  # the verb itself if its subject is dropped
    cue: int | None  # the verb of saying; None if the speaker carries on from the sentence before


class Description(NamedTuple):
    """A noun in apposition to a person's name."""

    name: int  # a mention
    noun: int  # a token
    tokens: range  # the noun with its modifiers
    base: str
    role: str  # its place in the hierarchy of roles, if it has one


@dataclass(frozen=True, slots=True)
class Resolution:
    analysis: Analysis
    names: tuple[Name, ...]  # the analysis's, without titles that it took for names
    mentions: tuple[Mention, ...]  # in text order
    links: tuple[Link, ...]
    chains: tuple[Chain, ...]
    quotations: tuple[Quotation, ...]
    descriptions: tuple[Description, ...]
    resolver: Resolver

    @property
    def document(self) -> Document:
        return self.analysis.document

    def text_of(self, mention: int) -> str:
        return self.document.text[self.mentions[mention].start : self.mentions[mention].end]


class StatementKind(StrEnum):
    QUOTATION = "DirectQuotation"
    REPORT = "ReportedSpeech"
    ACTION = "Action"
    ROLE = "RoleStatement"


class Statement(NamedTuple):
    kind: StatementKind
    start: int
    end: int
    subject: int  # the mention of who speaks, acts or has the role
    predicate: str = ""  # the verb or the role, in dictionary form
    object: int | None = None  # the mention of what is acted on, or of the body in which the role is held
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Annotation:
    """Everything that is found in one document."""

    resolution: Resolution
    statements: tuple[Statement, ...]
