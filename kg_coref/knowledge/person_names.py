"""Whether two names, in any two of our languages, can be one person's."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from kg_coref.knowledge.name_forms import Part, name_parts
from kg_coref.languages import Language, load_language
from kg_coref.languages.sounds import distance, pronunciations, skeleton

FAR = 9.0
_TRANSCRIBED, _RESPELLED = 0.95, 0.4  # the largest distance of a word where a language adapts names, and where not
_UNDECLINED = 0.1
_MAX_PARTS = 8


class PersonName(NamedTuple):
    language: Language
    parts: tuple[Part, ...]

    @property
    def words(self) -> list[Part]:
        return [part for part in self.parts if not part.is_initial]

    @property
    def is_full(self) -> bool:
        return len(self.words) > 1

    def sounds(self, part: Part, undecline: bool = False) -> frozenset[str]:
        return pronunciations(part.base, self.language, undecline)

    def skeletons(self, part: Part) -> set[str]:
        return {skeleton(sound) for sound in self.sounds(part, undecline=True)}

    def surname_keys(self) -> set[str]:
        """An index key for each word that may serve as the surname."""
        return {key for part in self.words[self.is_full :] for key in self.skeletons(part)}

    def full_keys(self) -> set[str]:
        """An index key for each word with each later one, whichever of them comes first."""
        pairs = [(a, b) for at, a in enumerate(self.words[:2]) for b in self.words[at + 1 :]]
        return {" ".join(sorted(keys)) for a, b in pairs for keys in product(self.skeletons(a), self.skeletons(b))}


@lru_cache(100_000)
def person_name(text: str, language: str) -> PersonName:
    """A name of unknown language is read by its script."""
    loaded = load_language(language or ("ru" if "а" <= text[:1].lower() <= "я" else "en"))
    return PersonName(loaded, name_parts(text, "PER", loaded)[:_MAX_PARTS])


def _word_distance(first: PersonName, a: Part, second: PersonName, b: Part) -> float:
    languages = (first.language, second.language)
    if a.is_initial or b.is_initial:
        letters = [{sound[0] for sound in name.sounds(part)} for name, part in ((first, a), (second, b))]
        return 0 if a.base[0] == b.base[0] or (languages[0] is not languages[1] and letters[0] & letters[1]) else FAR
    if a.base == b.base or (a.key == b.key and (languages[0] is languages[1] or a.key.isascii())):
        return 0
    if any(language.are_nicknames(a.base, b.base) for language in languages):
        return 0.3
    if languages[0] is languages[1]:
        return FAR
    found = min(
        distance(first.sounds(a), second.sounds(b)),
        _UNDECLINED + distance(first.sounds(a, True), second.sounds(b, True)),
    )
    if any(language.transcribes_names for language in languages):
        return found if found <= min(_TRANSCRIBED, 0.15 + 0.15 * max(len(a.base), len(b.base))) else FAR
    both_listed = a.base in languages[0].given_names and b.base in languages[1].given_names
    return (
        found
        if found <= _RESPELLED
        and (min(len(a.base), len(b.base)) > 4 or found <= _UNDECLINED + 0.05)
        and not (both_listed and found > 0.15)
        else FAR
    )


def name_distance(first: PersonName, second: PersonName) -> float:
    """0 for one spelling, more for looser likeness, FAR or more for two people. One name may leave out parts."""
    short, full = sorted((first, second), key=lambda name: (len(name.parts), len(name.words), name.language.code))
    if not short.words:
        return FAR

    def aligned(parts: tuple[Part, ...], others: tuple[Part, ...]) -> float:
        if not parts:
            return 0
        steps = (
            found + aligned(parts[1:], others[at + 1 :])
            for at, other in enumerate(others)
            if (found := _word_distance(short, parts[0], full, other)) < FAR
            # An initial cannot stand for the word that carries the name.
            and not (other.is_initial and parts[0] is short.words[-1])
        )
        return min(steps, default=FAR)

    if len(short.parts) == 1:
        return aligned(short.parts, full.parts[len(full.parts) > 1 :])
    orders = [short.parts, short.parts[::-1]] if len(short.parts) == 2 and short.is_full else [short.parts]
    distances = (
        found + aligned(parts[1:], full.parts[1:]) + 0.3 * turned
        for turned, parts in enumerate(orders)
        if (found := _word_distance(short, parts[0], full, full.parts[0])) < FAR
    )
    return min(distances, default=FAR)
