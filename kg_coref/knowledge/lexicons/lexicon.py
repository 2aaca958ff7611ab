"""A semantic base: nouns in synsets, and the hypernyms of those."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from typing import Any

from kg_coref.languages.wording import plain, words_of


@dataclass
class Lexicon:
    """Of one language. Synsets without words of that language still carry the hierarchy."""

    words: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by synset
    hypernyms: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    glosses: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._senses: dict[str, list[str]] | None = None
        self._distances: dict[str, dict[str, int]] = {}

    def add_words(self, synset: str, words: Iterable[str]) -> None:
        self.words[synset] += (plain(word.replace("_", " ")).strip() for word in words)

    def record(self) -> dict[str, Any]:
        return {"words": self.words, "hypernyms": self.hypernyms, "glosses": self.glosses}

    def senses(self, word: str) -> list[str]:
        if self._senses is None:
            senses = defaultdict(list)
            for synset, words in self.words.items():
                for own in dict.fromkeys(words):
                    senses[own].append(synset)
            self._senses = dict(senses)
        return self._senses.get(word, [])

    def are_synonyms(self, first: str, second: str) -> bool:
        return not set(self.senses(first)).isdisjoint(self.senses(second))

    def is_hypernym(self, broader: str, narrower: str) -> bool:
        """Directly above it."""
        above = {synset for sense in self.senses(narrower) for synset in self.hypernyms.get(sense, ())}
        return not above.isdisjoint(self.senses(broader))

    def _ancestors(self, synset: str) -> dict[str, int]:
        """Each with its distance, the synset itself first and the farthest last."""
        if synset not in self._distances:
            found, queue = {synset: 0}, [synset]
            for own in queue:
                new = [above for above in dict.fromkeys(self.hypernyms.get(own, ())) if above not in found]
                found |= dict.fromkeys(new, found[own] + 1)
                queue += new
            self._distances[synset] = found
        return self._distances[synset]

    def wu_palmer(self, first: str, second: str) -> float:
        """Of two synsets: twice the depth of what they share, over their own depths through it."""
        ours, theirs = self._ancestors(first), self._ancestors(second)
        depths = {shared: 2 + 2 * max(self._ancestors(shared).values()) for shared in ours.keys() & theirs.keys()}
        return max((depth / (depth + ours[shared] + theirs[shared]) for shared, depth in depths.items()), default=0.0)

    def lesk(self, word: str, context: Set[str]) -> str | None:
        """The sense whose gloss, synonyms and hypernyms share most words with the context; the first, in a tie."""

        def overlap(synset: str) -> int:
            near = (own for related in (synset, *self.hypernyms.get(synset, ())) for own in self.words.get(related, ()))
            return len({*words_of(self.glosses.get(synset, "")), *near} & context - {word})

        return max(self.senses(word), key=overlap, default=None)
