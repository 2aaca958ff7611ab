"""What resolution changes: Table 4.7 of the thesis. Every count is the answer to a saved query."""

from collections.abc import Callable
from typing import Any

from kg_coref.document import NAME_CLASSES

Rows = list[dict[str, Any]]


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def measure_impact(rows_of: Callable[[str], Rows]) -> dict[str, Any]:
    """`rows_of` runs a saved query by name."""
    counts: dict[str, dict[str, int]] = {name: {} for name in NAME_CLASSES.values()}
    for row in (*rows_of("impact-mentions"), *rows_of("impact-entities")):
        counts[row.pop("type").rpartition("#")[2]] |= row
    types = {}
    for name, row in counts.items():
        names, linked, unique, corpus = (
            row.get(key, 0) for key in ("names", "linked", "uniqueInDocuments", "uniqueInCorpus")
        )
        types[name] = {
            "names": names,
            "linked": linked,
            "name_links": names - unique,
            "unique_in_documents": unique,
            "unique_in_corpus": corpus,
            "linked_gain_percent": _percent(linked, names),
            "document_shrink_percent": _percent(names - unique, names),
            "corpus_shrink_percent": _percent(names - corpus, names),
        }
    [documents], [abstract], [statements] = map(rows_of, ("impact-documents", "impact-abstract", "impact-statements"))
    abstract["shrink_percent"] = _percent(abstract["before"] - abstract["after"], abstract["before"])
    statements["gain_percent"] = _percent(statements["after"] - statements["before"], statements["before"])
    return documents | {"types": types, "abstract_objects": abstract, "statements": statements}
