"""Training data: records in the `corpus` format, by corpus."""

from typing import NamedTuple

from kg_coref.formats.json_corpora import Record

__all__ = ["Corpus", "Record"]


class Corpus(NamedTuple):
    language: str
    source: str
    convention: str  # "" if it marks no chains
