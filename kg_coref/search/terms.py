"""Words as the index has them: without case, diacritics or script."""

import hashlib
from functools import lru_cache

from kg_coref.languages import LANGUAGES, load_language
from kg_coref.languages.sounds import stem
from kg_coref.languages.wording import unaccented, words_of

MAX_QUERY_WORDS = 12


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, unaccented(word)))


@lru_cache(200_000)
def _word_terms(word: str, language: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_letters, (word, load_language(language).romanised(word)))))


def name_terms(name: str, language: str) -> set[str]:
    loaded = load_language(language)
    return {
        term for word in words_of(name) for form in (word, stem(word, loaded)) for term in _word_terms(form, language)
    }


def text_terms(text: str) -> str:
    return " ".join(map(_letters, words_of(text)))


def entity_term(iri: str) -> str:
    return hashlib.sha256(iri.encode()).hexdigest()[:16]


def match_expression(query: str, *, names: bool) -> str:
    """FTS5 syntax in which each word matches as a prefix, or in any nominative that it may have.

    Only letters and digits reach the expression, so a query cannot be read as FTS5 operators.
    """
    groups = []
    for word in words_of(query)[:MAX_QUERY_WORDS]:
        prefixes, whole = {_letters(word)}, set()
        for code in LANGUAGES:
            language = load_language(code)
            bases = language.declension.bases(word) - {word} if len(word) > 3 else set()
            whole |= {_letters(base) for base in bases}
            if names and not _letters(word).isascii():
                prefixes.add(_letters(language.romanised(word)))
                whole |= {_letters(language.romanised(base)) for base in bases}
            elif names:
                whole |= {_letters(stem(base, language)) for base in (word, *bases)}
        options = [f'"{term}"*' for term in sorted(prefixes) if term] + [f'"{term}"' for term in sorted(whole) if term]
        if options:
            groups.append(f"({' OR '.join(options)})")
    return " AND ".join(groups)
