"""A teacher's chains, brought into the news convention.

A teacher that has also learned other conventions falls back into them on text like theirs: it marks whole phrases,
appositions and dates, or leaves pronouns out. A student that is taught those as news learns to waver.
"""

from collections import defaultdict

from kg_coref.analysis.layers import features_of
from kg_coref.languages import LANGUAGES, load_language, setting
from kg_coref.languages.wording import plain
from kg_coref.training.corpora import Record

Span = tuple[int, int]
_NOMINAL = ("NOUN", "PROPN", "PRON", "ADJ", "X")
_LEAST_PRONOUNS_MARKED = 0.7
_FIXED_TERMS = {term.strip() for code in LANGUAGES for term in setting(code, "fixed_terms").split(",")}


class _Tree:
    def __init__(self, record: Record) -> None:
        self.forms = [record["text"][start:end] for start, end in record["words"]]
        self.words, self.upos, self.heads, self.relations = (record[k] for k in ("words", "upos", "heads", "deprels"))
        self.features = list(map(features_of, record["feats"]))
        self.name_at = {at: (a, b) for a, b, _ in record["names"] for at in range(a, b)}
        self.children = defaultdict(list)
        for at, head in enumerate(self.heads):
            self.children[head].append(at)

    def has(self, head: int, *relations: str) -> list[int]:
        return [at for at in self.children[head] if self.relations[at].partition(":")[0] in relations]

    def is_third_person(self, at: int) -> bool:
        own = self.features[at]
        is_personal = own.get("Person") == "3" or (own.get("PronType") == "Prs" and "Person" not in own)
        return self.upos[at] in ("PRON", "DET") and is_personal and "Reflex" not in own and own.get("Gender") != "Neut"

    def is_we_or_you(self, at: int) -> bool:
        own = self.features[at]
        return own.get("Person") == "2" or (own.get("Person"), own.get("Number")) == ("1", "Plur")

    def _term(self, head: int, first: int, stop: int) -> Span:
        """A fixed term, a hyphenated word or a run of capitalised words stays whole."""
        for a in (head - 1, head):
            if first <= a < stop - 1 and " ".join(self.forms[a : a + 2]).lower() in _FIXED_TERMS:
                return a, a + 2

        def is_joined(at: int) -> bool:
            pair = self.forms[at - 1 : at + 1]
            if self.words[at - 1][1] == self.words[at][0]:
                return "-" in pair
            return "PROPN" in self.upos[at - 1 : at + 1] and all(
                self.forms[i][0].isupper() and self.upos[i] in _NOMINAL and i not in self.name_at for i in (at - 1, at)
            )

        a, b = head, head + 1
        while a > first and is_joined(a):
            a -= 1
        while b < stop and is_joined(b):
            b += 1
        return a, b

    def minimal(self, first: int, stop: int) -> Span | None:
        inside = range(first, stop)
        if self.name_at.get(first) == (first, stop):
            return first, stop
        roots = [at for at in inside if self.heads[at] not in inside and self.upos[at] not in ("PUNCT", "ADP")]
        if not roots:
            return None
        head = next((at for at in roots if self.upos[at] in _NOMINAL), roots[0])
        if any(at in inside and at not in range(*self.name_at.get(head, (0, 0))) for at in self.has(head, "conj")):
            return None
        if head in self.name_at:
            return self.name_at[head]
        if self.upos[head] in ("NUM", "SCONJ") or self.features[head].get("PronType") == "Dem":
            return None
        if len(inside) > 1 and self.upos[head] not in _NOMINAL:
            return None
        for at in self.has(head, "appos", "flat"):
            if at in self.name_at:
                return self.name_at[at] if at in inside else None
        if self.upos[head] == "NOUN" and (self.relations[head] == "appos" or self.has(head, "cop")):
            return None
        return self._term(head, first, stop)


def in_news_convention(record: Record) -> Record | None:
    """None if too many pronouns are left out."""
    tree, seen = _Tree(record), set[Span]()
    clusters: list[list[Span]] = []
    named: dict[str, list[Span]] = {}
    for cluster in sorted(record["clusters"], key=len, reverse=True):
        found = {span for first, stop, *_ in cluster if (span := tree.minimal(first, stop))}
        spans = sorted(found - seen)
        seen |= found
        if all(tree.is_we_or_you(first) for first, _ in spans):
            continue
        names = [" ".join(tree.forms[a:b]) for a, b in spans if a in tree.name_at]
        if (earlier := next((named[name] for name in names if name in named), None)) is not None:
            earlier += spans
        elif names or len(spans) > 1:
            clusters.append(spans)
            named |= dict.fromkeys(names, spans)
    marked = {first for cluster in clusters for first, _ in cluster}
    pronouns = [at in marked for at in range(len(tree.forms)) if tree.is_third_person(at)]
    if not pronouns or sum(pronouns) < _LEAST_PRONOUNS_MARKED * len(pronouns):
        return None
    clitics = load_language(record["lang"]).clitics
    words = [
        [start, end - len(cut[0])] if at in marked and (cut := clitics.search(plain(form))) else [start, end]
        for at, (form, (start, end)) in enumerate(zip(tree.forms, record["words"], strict=True))
    ]
    return record | {"words": words, "clusters": [[[*span, None] for span in sorted(spans)] for spans in clusters]}
