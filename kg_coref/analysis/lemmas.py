"""A word's dictionary form, from the language's inflections and the network's ranking of rules."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from kg_coref.languages.inflections import Inflections
from kg_coref.languages.wording import plain


def _guesses(form: str, rules: list[str], ranked: list[int]) -> Iterator[str]:
    """By each rule whose ending fits the whole token."""
    for rule in ranked:
        ending, _, replacement = rules[rule].partition(">")
        if form.endswith(ending) and (lemma := form[: len(form) - len(ending)] + replacement):
            yield lemma


@lru_cache(100_000)
def _listed(text: str, upos: str, inflections: Inflections) -> tuple[str, ...]:
    fitting = [entry for entry in inflections.entries(plain(text)) if entry.upos == upos]
    return tuple([entry.lemma for entry in fitting if entry.is_attested] or [entry.lemma for entry in fitting])


def lemma_of(text: str, upos: str, rules: list[str], ranked: list[int], inflections: Inflections) -> str:
    """The network chooses among the listed lemmas, and guesses only for a form that is not listed."""
    if upos == "PUNCT":
        return plain(text)
    listed = _listed(text, upos, inflections)
    if len(listed) == 1:
        return listed[0]
    form = plain(text)
    guesses = _guesses(form, rules, ranked)
    if listed:
        return next((guess for guess in guesses if guess in listed), listed[0])
    if upos == "PROPN":  # many a name looks like a form of another word
        return next(guesses, form)
    found, others = list(guesses), [entry.lemma for entry in inflections.entries(form)]
    likeliest = chain(filter(others.__contains__, found), filter(inflections.is_lemma, found), others, found)
    return next(likeliest, form)
