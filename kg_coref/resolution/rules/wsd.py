"""Díaz's resolver (2014, chapter 4): Naive Bayes accepts pairs of phrases, and EM groups the pairs into entities."""

import json
import warnings
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kg_coref.analysis.words import Array
from kg_coref.document import Kind
from kg_coref.errors import InputError, needing
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.phrases import Phrase, lexicon_of, phrases_of

RULE = "wsd"
SHIPPED_CLASSIFIER = Path(__file__).with_name("wsd.json")
LEAST_ODDS = 0.0
_WINDOW = 3  # sentences
_PAIRS_AT_ONCE, _MEANING_SIZE = 200, 8
_PRIORS = (0.5, 0.5)
_CLUSTERED = 0.6
_FITTED = ("classes_", "class_prior_", "theta_", "var_")


class Pair(NamedTuple):
    earlier: Phrase
    later: Phrase
    features: tuple[float, ...]  # gender, number, similarity, distance, each one's type, same noun phrase
    meaning: str  # the sense of the later phrase


def _agreement(first: str, second: str) -> float:
    return 0.5 if not (first and second) else float(first == second)


class _Senses:
    def __init__(self, entities: Entities, phrases: Iterable[Phrase]) -> None:
        discourse, self._lexicon = entities.discourse, lexicon_of(entities)
        contexts = [
            {discourse.tokens[at].lemma for at in sentence if discourse.tokens[at].upos in ("NOUN", "VERB", "ADJ")}
            for sentence in discourse.sentences
        ]
        self._of = {
            p: self._lexicon.lesk(p.lemma, contexts[p.sentence]) for p in phrases if p.is_nominal and not p.name
        }

    def meaning(self, phrase: Phrase) -> str:
        return self._of.get(phrase) or (phrase.name.parts[-1].key if phrase.name else phrase.lemma)

    def similarity(self, first: Phrase, second: Phrase) -> float:
        """Wu and Palmer's, doubled. Where the wordnet is silent, the words or their classes of name decide."""
        if not (first.is_nominal and second.is_nominal):
            return 0
        if first.lemma == second.lemma or self.meaning(first) == self.meaning(second):
            return 2
        if (a := self._of.get(first)) and (b := self._of.get(second)):
            return 2 * self._lexicon.wu_palmer(a, b)
        return 0.5 * bool(first.name and second.name and first.name.type == second.name.type)


def _pair(earlier: Phrase, later: Phrase, senses: _Senses) -> Pair:
    is_apposition = later.token.deprel == "appos" and later.token.head == earlier.head
    is_relative = "Rel" in later.token.pron_type and earlier.head < later.head <= earlier.tokens.stop + 1
    features = (
        _agreement(earlier.gender, later.gender),
        _agreement(earlier.number, later.number),
        senses.similarity(earlier, later),
        later.sentence - earlier.sentence,
        not earlier.is_nominal,
        not later.is_nominal,
        is_apposition or is_relative,
    )
    return Pair(earlier, later, tuple(map(float, features)), senses.meaning(later))


def _is_subject(phrase: Phrase) -> bool:
    return phrase.token.deprel == "nsubj" or phrase.kind == Kind.ELLIPSIS


def candidate_pairs(entities: Entities) -> Iterator[Pair]:
    """Each phrase with the one in its window that scores best. One that has none is paired with itself."""
    phrases = phrases_of(entities.discourse, LEAST_ODDS)
    senses, first = _Senses(entities, phrases), 0
    for at, later in enumerate(phrases):
        while phrases[first].sentence <= later.sentence - _WINDOW:
            first += 1
        pairs = [_pair(earlier, later, senses) for earlier in reversed(phrases[first:at])]
        if later.is_nominal:
            pairs = [p for p in pairs if p.earlier.is_nominal and (p.features[6] or not p.earlier.overlaps(later))]
            best = max(pairs, key=lambda pair: sum(pair.features[:3]) + 2 * pair.features[6], default=None)
            yield best or _pair(later, later, senses)
        elif agreeing := [pair for pair in pairs if all(pair.features[:2]) or pair.features[6]]:
            yield max(agreeing, key=lambda pair: (pair.features[6], _is_subject(pair.earlier)))


def fit_classifier(features: list[tuple[float, ...]], corefer: list[bool]) -> dict[str, Any]:
    with needing("papers"):
        from sklearn.naive_bayes import GaussianNB
    fitted = GaussianNB(priors=_PRIORS, var_smoothing=0.05).fit(features, corefer)
    return {key: np.round(getattr(fitted, key).astype(float), 5).tolist() for key in _FITTED}


@lru_cache(4)
def _classifier(path: Path) -> Any:
    with needing("papers"):
        from sklearn.naive_bayes import GaussianNB
    classifier = GaussianNB()
    try:
        vars(classifier).update({key: np.array(json.loads(path.read_bytes())[key]) for key in _FITTED})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(str(path), f"is no classifier from `kg-coref fit-wsd`: {error}") from error
    return classifier


def _point(pair: Pair) -> Array:
    """The paper clusters the features alone, which cannot tell two entities apart. Here the sense weighs more."""
    meaning = np.random.default_rng(zlib.crc32(pair.meaning.encode())).normal(0, 10, _MEANING_SIZE)
    return np.concatenate([pair.features, meaning])


def _cluster(entities: Entities, pairs: list[Pair]) -> None:
    from sklearn.mixture import GaussianMixture

    mixture = GaussianMixture(
        len({pair.meaning for pair in pairs}), covariance_type="spherical", reg_covar=1, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):
        clusters = mixture.fit_predict(np.array([_point(pair) for pair in pairs])).tolist()
    last: dict[int, Pair] = {}
    for pair, cluster in zip(pairs, clusters, strict=True):
        if cluster in last and not pair.later.is_indefinite:
            entities.join(pair.later.mention, last[cluster].later.mention, RULE, _CLUSTERED)
        last[cluster] = pair


def link_pairs(entities: Entities) -> None:
    classifier = _classifier(Path(entities.parameters.classifier or SHIPPED_CLASSIFIER))
    if not (pairs := list(candidate_pairs(entities))):
        return
    chances = classifier.predict_proba([pair.features for pair in pairs])[:, 1].tolist()
    points = []
    for chance, pair in zip(chances, pairs, strict=True):
        if chance > 0.5 and pair.earlier is not pair.later:
            entities.join(pair.later.mention, pair.earlier.mention, RULE, chance)
        points += [pair] * pair.later.is_nominal
    for first in range(0, len(points) - 1, _PAIRS_AT_ONCE):
        _cluster(entities, points[first : first + _PAIRS_AT_ONCE + 1])
