"""The thesis's own strategy (2.5): each link has one of six outcomes, by its entity, dominant mention and type."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kg_coref.errors import UsageError
from kg_coref.evaluation.alignment import Aligned, Side
from kg_coref.evaluation.metrics import Counts, Score, Tally
from kg_coref.markup import Markable, Reference

OUTCOMES = ("TP", "WT", "WL", "WTL", "FN", "FP")
CLASSES = {"p": "pronominal", "g": "generic", "d": "definite", "a": "adverbial", "e": "ellipsis"}
_RULE_FOR = {"pe": "A1", "p": "A2", "d": "A3", "gh": "A4", "gs": "A4", "gf": "A5"}  # by the code's first letters


@dataclass(frozen=True)
class Weights:
    outcomes: tuple[float, ...] = (1, 0.75, 0.5, 0.25)  # for TP, WT, WL and WTL
    classes: Mapping[str, float] = field(default_factory=dict)  # in the scheme's score, by letter; 1 if not given

    def __post_init__(self) -> None:
        if len(self.outcomes) != 4 or not all(0 <= weight <= 1 for weight in self.outcomes):
            raise UsageError("the outcomes take four weights from 0 to 1, for TP, WT, WL and WTL")
        weights = [self.classes.get(letter, 1) for letter in CLASSES]
        if self.classes.keys() - CLASSES.keys() or sum(weights) > len(CLASSES) + 1e-9 or min(weights) < 0:
            raise UsageError(f"the classes are {', '.join(CLASSES)}, and their weights may add up to {len(CLASSES)}")


class Judgement(NamedTuple):
    outcome: str
    key: Reference | None
    response: Reference | None

    @property
    def link(self) -> Reference:
        link = self.key or self.response
        assert link is not None
        return link


class _Links:
    def __init__(self, side: Side, only_chains: bool = False) -> None:
        self.side = side
        self.typed: dict[tuple[Markable, bool], Reference] = {}  # a subject may also stand for its dropped verb
        given = {link.referent for link in side.references}
        implied = (
            Reference(mention, (dominant,), "")
            for cluster, dominant in zip(side.clusters, side.dominants, strict=True)
            for mention in cluster.mentions
            if mention != dominant and mention not in given
        )
        for link in (*side.references, *implied):
            is_other = link.code[:2] in ("ey", "ev")
            if link.antecedents and not (only_chains and (is_other or link.referent not in side.cluster_of)):
                self.typed.setdefault((link.referent, is_other), link)

    def targets(self, link: Reference) -> set[Markable]:
        """The dominant mentions that a link leads to."""
        return {dominant for mention in link.antecedents for dominant in self.dominants_of(mention)}

    def dominants_of(self, mention: Markable) -> set[Markable]:
        side = self.side
        if (at := side.cluster_of.get(mention)) is None:
            return {mention}
        return {side.dominants[member] for member in side.clusters[at].members} or {side.dominants[at]}


def _outcome(key: _Links, response: _Links, expected: Reference, given: Reference) -> str | None:
    """None if the link leads to another entity."""
    wanted, found = key.targets(expected), response.targets(given)
    is_open = expected.code[3:] == "a" and len(found) == 1  # an ambiguous link is right to any one of its antecedents
    by_dominant, by_antecedent = ({d for m in way for d in key.dominants_of(m)} for way in (found, given.antecedents))
    if not any(entities == wanted or (is_open and entities < wanted) for entities in (by_dominant, by_antecedent)):
        return None
    is_typed = given.code == expected.code or (is_open and given.code == expected.code[:3] + "s")
    return OUTCOMES[(not is_typed) + 2 * (not found <= wanted)]


def judge(aligned: Aligned) -> Iterator[Judgement]:
    """A link to the wrong entity is a false positive, and leaves the key's link missed.

    A link to a verb phrase is not judged against a key whose format cannot hold one.
    """
    key, response = _Links(aligned.key), _Links(aligned.response, not aligned.key.markup.has_phrase_links)
    waiting = dict(key.typed)
    for place, given in response.typed.items():
        if place not in key.typed:  # where the two disagree on which mention dominates, one link is turned round
            turned = ((dominant, place[1]) for dominant in response.targets(given) if len(given.antecedents) == 1)
            is_dominant = key.dominants_of(given.referent) == {given.referent}
            place = next((other for other in turned if is_dominant and other not in response.typed), place)
        expected = waiting.get(place)
        is_turned = expected is not None and expected.referent != given.referent
        if (
            expected
            and (not is_turned or key.targets(expected) == {given.referent})
            and (outcome := _outcome(key, response, expected, given))
        ):
            yield Judgement(outcome, waiting.pop(place), given)
        else:
            yield Judgement("FP", None, given)
    yield from (Judgement("FN", link, None) for link in waiting.values())


def count_outcomes(judgements: Iterable[Judgement]) -> Tally:
    """By the key's type. A missed link goes to the rule that the thesis puts in charge of that type."""
    counts: Tally = defaultdict(float)
    for judgement in judgements:
        code, given = judgement.link.code, judgement.response
        counts["type", code, judgement.outcome] += 1
        counts[
            "rule", given.by if given else _RULE_FOR.get(code[:2]) or _RULE_FOR.get(code[:1], ""), judgement.outcome
        ] += 1
    return counts


def table(counts: Counts, by: Literal["type", "rule"]) -> dict[str, dict[str, int]]:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for name, count in counts.items():
        if name[0] == by:
            rows[name[1]][name[2]] += round(count)
    for rule in [rule for rule, row in rows.items() if by == "rule" and rule and row.keys() == {"FN"}]:
        rows[""] += rows.pop(rule)  # the resolver has no such rule
    return {name or "none": {outcome: rows[name][outcome] for outcome in OUTCOMES} for name in sorted(rows)}


def _score(rows: Sequence[Mapping[str, float]], weights: Weights) -> Score:
    totals = [sum(row.get(outcome, 0) for row in rows) for outcome in OUTCOMES]
    credit, found = sum(weight * n for weight, n in zip(weights.outcomes, totals, strict=False)), sum(totals[:4])
    return Score.of(credit / (found + totals[4] or 1), credit / (found + totals[5] or 1))


def score_outcomes(counts: Counts, weights: Weights) -> dict[str, Score]:
    """Macro and micro cover the classes that the response attempts, and the scheme's score all five."""
    rows: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for name, count in counts.items():
        if name[0] == "type":
            rows[name[1][:1]][name[2]] += count
    tried = {
        c: _score([rows[c]], weights) for c in CLASSES if any(n for outcome, n in rows[c].items() if outcome != "FN")
    }
    macro = (sum(score[side] for score in tried.values()) / (len(tried) or 1) for side in (0, 1))
    scheme = (sum(weights.classes.get(c, 1) * s[side] for c, s in tried.items()) / len(CLASSES) for side in (0, 1))
    return {
        "thesis_macro": Score.of(*macro),
        "thesis_micro": _score([rows[letter] for letter in tried], weights),
        "thesis_scheme": Score.of(*scheme),
    } | {f"thesis_{CLASSES[letter]}": score for letter, score in tried.items()}


def count_agreement(sides: Sequence[Side]) -> tuple[int, int]:
    """Referents that every annotator gave the same type and dominant mentions, and referents that any marked (4.1)."""
    views = [
        {place: (link.code, frozenset(links.targets(link))) for place, link in links.typed.items()}
        for links in map(_Links, sides)
    ]
    every = {place for view in views for place in view}
    return sum(len({view.get(place) for view in views}) == 1 for place in every), len(every)
