"""One language's data files, loaded."""

import re
import tomllib
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from kg_coref.languages.declension import Declension
from kg_coref.languages.wording import Phrases, WordList, entries, plain, table_rows, unaccented

_ROOT = Path(__file__).parent
LANGUAGES = tuple(sorted(path.parent.name for path in _ROOT.glob("*/grammar.toml")))


class Pronoun(NamedTuple):
    kind: str  # personal, possessive, own (a possessive bound to the subject), reflexive or relative
    person: str
    gender: str
    number: str
    needs_tag: bool  # the form is also another part of speech


class RoleWord(NamedTuple):
    role: str
    gender: str  # the sex that the word implies
    phrase: str


@cache
def _toml(code: str, name: str) -> dict[str, Any]:
    return tomllib.loads((_ROOT / code / f"{name}.toml").read_text("utf-8"))


def setting(code: str, key: str) -> Any:
    """One entry of a language's grammar, without loading the rest of the language."""
    return _toml(code, "grammar")[key]


@cache
def _given_names(code: str) -> dict[str, str]:
    names = _toml(code, "names")
    return {name: gender for gender, key in (("Masc", "men"), ("Fem", "women")) for name in plain(names[key]).split()}


class Language:
    def __init__(self, code: str) -> None:
        grammar, names, folder = _toml(code, "grammar"), _toml(code, "names"), _ROOT / code

        def words(key: str) -> WordList:
            return WordList(grammar.get(key, ""))

        self.code = code
        self.name: str = grammar["name"]
        self.head_is_last: bool = grammar["head"] == "last"
        self.drops_subjects: bool = grammar.get("drops_subjects", False)
        self.gendered_nouns: bool = grammar.get("gendered_nouns", False)
        self.transcribes_names: bool = grammar.get("transcribes_names", False)
        self.bare_locative: bool = grammar.get("bare_locative", False)
        self.reports_by_participle: bool = grammar.get("reports_by_participle", False)
        self.title_case: bool = grammar.get("title_case", False)
        self.clitics = re.compile(f"(?<=[^'])(?:{grammar.get('clitics', '(?!)')})")
        self.home: str = grammar.get("home", "")
        self.two_surnames: bool = grammar.get("two_surnames", False)
        self.presidents_are_national: bool = grammar.get("presidents_are_national", False)
        self.negation = entries(grammar["negations"])[0]
        self.negation_prefix: str = grammar.get("negation_prefix", "")

        self.place_adverbs, self.place_nouns = words("place_adverbs"), words("place_nouns")
        self.cause_adverbs, self.also_adverbs = words("cause_adverbs"), words("also_adverbs")
        self.next_words, self.negations = words("next_words"), words("negations")
        self.indefinite, self.demonstratives = words("indefinite"), words("demonstratives")
        self.conjunctions, self.name_particles = words("conjunctions"), words("name_particles")
        self.small_words, self.legal_forms = words("small_words"), words("legal_forms")
        self.speech_verbs, self.relaying_verbs = words("speech_verbs"), words("relaying_verbs")
        self.as_said = words("as_said")
        self.source_before, self.source_after = words("source_before"), words("source_after")
        self.former, self.then, self.current = words("former"), words("then"), words("current")
        self.other_holder, self.plain_modifiers = words("other_holder"), words("plain_modifiers")
        self.year_words, self.months = words("year_words"), words("months")
        self.as_words, self.appointing_verbs = words("as_words"), words("appointing_verbs")
        self.pro_verbs, self.that_words = words("pro_verbs"), words("that_words")
        self.supposing, self.hearsay = words("supposing"), words("hearsay")
        self.absolute_forms = re.compile(grammar.get("absolute_forms", "(?!)"))
        self.conditional = re.compile(grammar.get("conditional", "(?!)"))
        self.not_negated, self.agent_words = words("not_negated"), words("agent_words")
        self.honorifics, self.articles = words("honorifics"), words("articles")
        self.generic_bodies, self.national_bodies = words("generic_bodies"), words("national_bodies")
        self.office_nouns, self.state_nouns = words("office_nouns"), words("state_nouns")

        self.declension = Declension(table_rows(folder / "declension.txt", None))
        self.pronouns = {
            plain(form.rstrip("?")): Pronoun(kind, person.strip("-"), gender.strip("-"), number.strip("-"), "?" in form)
            for kind, person, gender, number, *forms in table_rows(folder / "pronouns.txt", None)
            for form in forms
        }
        self.roles = Phrases(
            (phrase, RoleWord(role, gender, phrase))
            for role, *cells in table_rows(folder / "roles.txt")
            for gender, cell in zip(("", "Masc", "Fem"), cells, strict=False)
            for phrase in entries(cell)
        )
        self.portfolios = Phrases(
            (phrase, field) for field, cell in table_rows(folder / "portfolios.txt") for phrase in entries(cell)
        )
        self._demonyms = {
            plain(word): item
            for item, cell in reversed(list(table_rows(folder / "demonyms.txt")))
            for word in entries(cell)
        }
        self.demonym = lru_cache(100_000)(self._demonym)
        self.places = frozenset(plain(names.get("places", "")).split())
        self.surnames = frozenset(plain(names.get("surnames", "")).split())
        self.added_endings: list[str] = names.get("added_endings", [])
        self.undeclined = re.compile(names.get("undeclined", ""))
        self._sounds = [(re.compile(pattern), sound) for pattern, sound in names["sounds"]]
        self._nicknames = [frozenset(plain(group).split()) for group in names["nicknames"]]

    @cached_property
    def given_names(self) -> dict[str, str]:
        """Name -> sex. News is full of foreigners, so other languages' names count, after this one's own."""
        return {name: gender for code in (*LANGUAGES, self.code) for name, gender in _given_names(code).items()}

    def nicknames_of(self, name: str) -> set[str]:
        return {other for group in self._nicknames if name in group for other in group}

    def are_nicknames(self, first: str, second: str) -> bool:
        return any(first in group and second in group for group in self._nicknames)

    def _demonym(self, word: str) -> str | None:
        word = plain(word)
        keys = [word, *(f"{word[:size]}*" for size in range(len(word), 1, -1))]
        return next(filter(None, map(self._demonyms.get, keys)), None)

    def romanised(self, word: str) -> str:
        """A `plain` word in unaccented Latin letters, roughly as English would spell its sound."""
        for pattern, sound in self._sounds:
            word = pattern.sub(sound, word)
        return unaccented(word)


@cache
def load_language(code: str) -> Language:
    return Language(code)
