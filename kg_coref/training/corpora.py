"""Training data: records in the `corpus` format, by corpus."""

from typing import NamedTuple

from kg_coref.formats.json_corpora import Record

__all__ = ["Corpus", "Record"]


class Corpus(NamedTuple):
    language: str
    source: str
    convention: str  # "" if it marks no chains
    favour: float = 1.0  # it is drawn so many times as often as its size and kind would have it
