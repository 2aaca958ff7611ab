"""Content negotiation. The first type of each table is the default."""

import re
from collections.abc import Sequence

RESULT_TYPES = {
    "application/sparql-results+json": "srj",
    "application/sparql-results+xml": "srx",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "srj",
    "application/xml": "srx",
}
GRAPH_TYPES = {
    "text/turtle": "ttl",
    "application/n-triples": "nt",
    "application/rdf+xml": "rdf",
    "application/ld+json": "jsonld",
    "application/n-quads": "nq",
    "application/trig": "trig",
    "application/x-turtle": "ttl",
    "application/json": "jsonld",
}
HTML = "text/html"


def choose_type(accept: str | None, offered: Sequence[str]) -> str | None:
    """The offered type with the highest q-value, each judged by the most specific range that covers it."""
    qualities: dict[str, float] = {}
    for entry in (accept or "*/*").lower().split(","):
        quality = re.search(r";\s*q\s*=\s*([01](?:\.\d*)?|\.\d+)", entry)
        qualities.setdefault(entry.partition(";")[0].strip(), float(quality[1]) if quality else 1.0)

    def rank(media_type: str) -> tuple[float, int]:
        ranges = (media_type, media_type.partition("/")[0] + "/*", "*/*")
        return next(((qualities[name], -at) for at, name in enumerate(ranges) if name in qualities), (0.0, 0))

    best = max(offered, key=rank)
    return best if rank(best)[0] > 0 else None
