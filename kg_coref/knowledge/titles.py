"""What a title says: "buvęs Lietuvos finansų ministras" is a minister, of finance, of Lithuania, and no longer."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_coref.knowledge.places import leading_place
from kg_coref.knowledge.roles import is_a, related
from kg_coref.languages import LANGUAGES, Language, load_language
from kg_coref.languages.wording import words_of

_STEM_LETTERS = 4


class Title(NamedTuple):
    role: str
    gender: str = ""
    portfolio: str = ""
    jurisdiction: str = ""  # a Wikidata item
    rest: frozenset[str] = frozenset()  # stems of the words that narrow it otherwise: a club, a town, a committee
    time: str = ""  # "former", "then", "current", or "other" for a deputy, a candidate or a future holder
    of_the_state: bool = False  # "the country's president"

    @property
    def is_bare(self) -> bool:
        return not (self.portfolio or self.jurisdiction or self.rest)

    def may_mean(self, other: "Title") -> bool:
        """Whether all that this title says is true of the other."""
        if not related(self.role, other.role) or self.portfolio not in ("", other.portfolio):
            return False
        return self.jurisdiction in ("", other.jurisdiction) and self.rest <= other.rest


def read_title(words: Sequence[str], language: Language, head: str = "") -> Title | None:
    """`words` are `plain`. Where they hold several roles, `head` says which word is the title."""
    forms = [language.declension.bases(word) | {word.removesuffix("'s")} for word in words]
    roles = [(at, *match) for at in range(len(words)) for match in language.roles.at(forms, at)[:1]]
    roles = [found for found in roles if is_a(found[2].role, "person")]
    roles = [found for found in roles if head in words[found[0] : found[0] + found[1]]] or roles
    if not roles:
        return None
    first, length, role = max(roles, key=lambda found: (found[1], -found[0]))
    title, rest, at = Title(role.role, role.gender), set(), 0
    times = {
        "former": language.former,
        "then": language.then,
        "current": language.current,
        "other": language.other_holder,
    }
    while at < len(words):
        word, size = words[at], 1
        if at == first:
            size = length
        elif fields := language.portfolios.at([{word} for word in words], at):
            size, title = fields[0][0], title._replace(portfolio=fields[0][1])
        elif item := language.demonym(word):
            title = title._replace(jurisdiction=item)
        elif (found := leading_place(forms, language.code, at)) and found[1].sure:
            size, place = found[0], found[1].place
            # The Speaker of the Seimas is Lithuania's, but a president of the Commission is not the Union's.
            item = place.within if place.kind == "body" and role.role == "speaker" else place.item
            if title.jurisdiction not in ("", item):
                rest.add(title.jurisdiction)
            title = title._replace(jurisdiction=item)
        elif time := next((time for time, listed in times.items() if word in listed), ""):
            title = title._replace(time="other" if "other" in (time, title.time) else time)
        elif any(form in language.state_nouns for form in forms[at]):
            title = title._replace(of_the_state=True)
        elif not (word in language.small_words or word in language.plain_modifiers or word == "s"):
            rest.add(word[:_STEM_LETTERS])
        at += size
    return title._replace(rest=frozenset(rest))


def read_any_title(text: str, language: str | None = None) -> tuple[Title, Language] | None:
    """The reading that leaves the fewest words unexplained. English and Lithuanian win a tie."""
    codes = [language] if language else dict.fromkeys(["en", "lt", *LANGUAGES])
    readings = [(read_title(words_of(text), loaded), loaded) for loaded in map(load_language, codes)]
    return min(((title, loaded) for title, loaded in readings if title), key=lambda r: len(r[0].rest), default=None)
