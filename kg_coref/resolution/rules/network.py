"""The network's antecedents."""

from collections.abc import Callable, Sequence

from kg_coref.resolution import ranker
from kg_coref.resolution.discourse import NOBODY
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.evidence import Evidence, Option

RULE = "model"
# Most doubtful links join two uses of one noun, and do little harm. One that puts words or deeds on a person does.
_LEAST_CONFIDENCE, _LEAST_FOR_PERSON, _MOST_CONFIDENCE = 0.4, 0.6, 0.99
_LEAST_IN_CORPUS = 0.3  # no graph is built in a benchmark's convention, where a miss costs as much
Judge = Callable[[int, Sequence[Option]], Sequence[float]]


def link_best_antecedents(entities: Entities) -> None:
    """Each mention goes to its best antecedent, with no constraint."""
    discourse = entities.discourse
    for mention in discourse.in_order():
        choices = discourse.choices.get(mention, {NOBODY: 1})
        best = max(choices, key=choices.__getitem__)
        if best != NOBODY:
            entities.merge(mention, best, RULE, choices[best])


def _by_ranker(_: int, options: Sequence[Option]) -> Sequence[float]:
    return ranker.probabilities([option.features for option in options])


def link_likeliest_entities(entities: Entities, judge: Judge = _by_ranker) -> None:
    """Each mention goes to the likeliest entity that it may join. `judge` gives each option's probability."""
    discourse, evidence, speakers = entities.discourse, Evidence(entities), []

    def link(mention: int) -> None:
        if options := evidence.options(mention):
            confidence, option = max(zip(judge(mention, options), options, strict=True))
            is_person = entities[mention].is_person or entities[option.antecedent].is_person
            least = _LEAST_FOR_PERSON if is_person else _LEAST_CONFIDENCE
            if confidence > (least if discourse.analysis.convention == "news" else _LEAST_IN_CORPUS):
                entities.merge(mention, option.antecedent, RULE, min(confidence, _MOST_CONFIDENCE))

    for mention in discourse.in_order():
        if mention not in discourse.choices:
            pass
        elif mention in discourse.names or not entities.is_resolved(mention):
            link(mention)
        elif (form := discourse.pronoun_of(mention)) and form.person == "1":
            speakers.append(mention)
        evidence.passed(mention)
    for mention in speakers:  # an "I" that is only known to be "he" may still tell who they both are
        if not (entities[mention].names or entities[mention].person):
            link(mention)
