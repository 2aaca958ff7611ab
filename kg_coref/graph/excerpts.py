"""What a reader outside a paywall may see of an article."""

from collections.abc import Sequence

from pyoxigraph import Store

from kg_coref.document import Statement, StatementKind
from kg_coref.graph.vocabulary import PREFIXES

LONGEST_EXCERPT = 200  # characters
SHARE = 1 / 3  # of an article, for all its excerpts together
_REDACTION = f"""PREFIX kg: <{PREFIXES["kg"]}> PREFIX nif: <{PREFIXES["nif"]}>
DELETE WHERE {{ GRAPH ?g {{ ?document nif:isString ?text }} }} ;
DELETE WHERE {{ GRAPH ?g {{ ?document kg:analysis ?analysis }} }} ;
DELETE {{ GRAPH ?g {{ ?statement kg:content ?content }} }} INSERT {{ GRAPH ?g {{ ?statement kg:content ?excerpt }} }}
WHERE {{ GRAPH ?g {{ ?statement kg:excerpt ?excerpt ; kg:content ?content }} }}"""


def excerpts(text: str, statements: Sequence[Statement]) -> dict[int, str]:
    """The shortened content of each statement that cannot be shown whole. Roles and sayings are served first."""
    priority = [StatementKind.ROLE, StatementKind.QUOTATION, StatementKind.REPORT, StatementKind.ACTION]
    budget, found = int(len(text) * SHARE), {}
    for at in sorted(range(len(statements)), key=lambda at: priority.index(statements[at].kind)):
        content = text[statements[at].start : statements[at].end]
        room = min(LONGEST_EXCERPT, budget)
        if len(content) > room:
            content = content[:room].rpartition(" ")[0]
            found[at] = content + "…"
        budget -= len(content)
    return found


def redact(store: Store) -> None:
    """Delete the texts from a copy of a store, and leave the excerpts in their statements' place."""
    store.update(_REDACTION)
