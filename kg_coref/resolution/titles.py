"""Titles as an article uses them: the words around each, and the time that its sentence speaks of."""

import re
from collections.abc import Iterable

from kg_coref.knowledge.persons import Period
from kg_coref.knowledge.titles import Title, read_title
from kg_coref.languages.wording import words_of
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.syntax import NOMINAL

_MODIFIERS = ("nmod", "amod", "compound", "flat", "det", "case", "fixed", "acl", "advmod", "conj", "cc")
_YEAR = re.compile(r"(19|20)\d\d(?!\d)")
_LONGEST_TITLE = 24


def title_words(discourse: Discourse, noun: int) -> list[int]:
    """The title with what narrows it, and without its bearer's name or a clause about him."""
    tokens = discourse.tokens
    own = discourse.roles[noun][0] if noun in discourse.roles else range(noun, noun + 1)

    def belongs(at: int) -> bool:
        name = discourse.name_at(at)
        is_clause = tokens[at].deprel == "acl" and (bool(discourse.children(at)) or at > noun)
        is_second_title = tokens[at].deprel == "conj" and tokens[at].head in own and discourse.is_person_noun(at)
        return not ((name and name.type == "PER") or is_clause or is_second_title or _YEAR.match(tokens[at].text))

    found = list(own)
    # Parsers attach the genitives of a title loosely, so its neighbour counts wherever it hangs.
    edge = own.start - 1 if discourse.language.head_is_last else own.stop
    is_near = edge in discourse.sentence_of(noun) and edge != tokens[noun].head and belongs(edge)
    if is_near and tokens[edge].upos in (*NOMINAL, "X") and tokens[edge].deprel in ("nmod", "compound", "flat"):
        found.append(edge)
    # "ex-president" and "president-elect"
    for hyphen, word in ((own.start - 1, own.start - 2), (own.stop, own.stop + 1)):
        if (
            word in discourse.sentence_of(noun)
            and discourse.words[hyphen] == "-"
            and tokens[hyphen - 1].end == tokens[hyphen].start
        ):
            found.append(word)
    if (name := discourse.described.get(noun)) is not None and discourse.language.head_is_last:
        siblings = discourse.children(discourse.mentions[name].head, "amod", "compound", "acl", "nmod")
        found += [at for at in siblings if at < noun and at not in discourse.roles and belongs(at)]
    for at in found:
        children = discourse.children(at, *_MODIFIERS)
        found += [
            c
            for c in children
            if c not in found and belongs(c) and not (at in own and tokens[c].deprel in ("case", "cc"))
        ]
        if len(found) > _LONGEST_TITLE:
            break
    return sorted(at for at in set(found) if discourse.pronoun(at) is None)


def title_at(discourse: Discourse, noun: int) -> Title | None:
    if not discourse.is_person_noun(noun):
        return None
    words = [word for at in title_words(discourse, noun) for word in words_of(discourse.words[at])]
    role = discourse.roles[noun][1]
    title = read_title(words, discourse.language, words_of(discourse.words[noun])[-1])
    return title or Title(role.role, role.gender)


def titles_of(discourse: Discourse, mentions: Iterable[int]) -> list[Title]:
    """The titles in apposition to any of these names."""
    nouns = (noun for mention in mentions for noun in discourse.descriptions.get(mention, ()))
    return [title for noun in nouns if (title := title_at(discourse, noun))]


def is_referring(discourse: Discourse, noun: int) -> bool:
    """False for "a president", "elected president" and "the post of president", which mean nobody in particular."""
    language, token = discourse.language, discourse.tokens[noun]
    if any(discourse.words[at] in language.indefinite for at in discourse.children(noun, "det", "amod", "nummod")):
        return False
    if discourse.is_predicate(noun) or discourse.children(noun, "mark"):
        return False
    if any(discourse.words[at] in language.as_words for at in discourse.children(noun, "case")):
        return False
    if token.head < 0:
        return True
    above = discourse.forms(token.head)
    if token.deprel in ("nmod", "compound") and any(form in language.office_nouns for form in above):
        return False
    return (
        token.deprel in ("nsubj", "nsubj:pass")
        or not any(form in language.appointing_verbs for form in above)
        or token.case in ("Nom", "Acc", "Gen", "Dat")
    )


def _years(discourse: Discourse, tokens: Iterable[int]) -> list[int]:
    return [at for at in tokens if _YEAR.match(discourse.words[at])]


def _dates_clause(discourse: Discourse, year: int, verb: int) -> bool:
    """True of "in 2010", and false of "since 2010" and "the crisis of 2010"."""
    words = discourse.language.year_words
    phrase = year
    while (above := discourse.tokens[phrase].head) not in (verb, -1):
        if discourse.words[above] not in words and discourse.words[above] not in discourse.language.months:
            return False
        phrase = above
    prepositions = [at for word in {year, phrase} for at in discourse.children(word, "case")]
    return above == verb and all(discourse.words[at] in words for at in prepositions)


def period_of(discourse: Discourse, noun: int, title: Title) -> tuple[Period | None, bool]:
    """When the title holds, if that can be told, and whether the text dates it apart from the article."""
    date, sentence = discourse.analysis.document.date, discourse.tokens[noun].sentence
    today = Period(date, date) if date else None
    if title.time in ("current", "former"):
        return today, False
    if title.time == "then":
        for back in range(sentence, max(-1, sentence - 3), -1):
            if years := {discourse.words[at][:4] for at in _years(discourse, discourse.sentences[back])}:
                return (Period.of(years.pop()) if len(years) == 1 else None), True
        return None, True
    verb = discourse.clause_of(noun)
    dating = [at for at in _years(discourse, discourse.sentence_of(noun)) if _dates_clause(discourse, at, verb)]
    if verb != noun:
        dating += _years(discourse, discourse.subtree(noun, "acl", "acl:relcl", "conj"))
    years = {discourse.words[at][:4] for at in dating if not date or int(discourse.words[at][:4]) < date.year}
    tenses = {discourse.tokens[at].tense for at in (verb, *discourse.children(verb, "aux", "cop"))}
    if not years or tenses.isdisjoint(("Past", "Imp", "Pqp")):
        return today, False
    return (Period.of(years.pop()) if len(years) == 1 else None), True
