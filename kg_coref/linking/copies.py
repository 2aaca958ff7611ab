"""Telling copies of one wire story by their wording (MinHash over runs of three words)."""

import datetime
import zlib
from typing import NamedTuple

from kg_coref.document import Document
from kg_coref.languages.wording import words_of

_BANDS, _ROWS, _SIZE = 12, 3, 96
_LEAST_SHARED = 0.7  # of the two texts' runs together
_DAYS = 3  # a forecast or a lottery result that repeats after longer is another story
_FEWEST_WORDS = 12


class Sketch(NamedTuple):
    """Sketches sort as their documents were published."""

    day: int  # 0 without a date
    time: str  # in UTC if the zone is known; last if the time is not
    id: str
    hashes: str  # four hex digits each

    def index_keys(self, days: int = 0) -> set[str]:
        """Two copies nearly always share one. `days` widens them to all that may be near enough in time."""
        periods = {(self.day + shift) // (_DAYS + 1) for shift in (-days, 0, days)} if self.day else {0}
        bands = [self.hashes[at * 4 * _ROWS : (at + 1) * 4 * _ROWS] for at in range(_BANDS)]
        return {f"{period:x}{band}" for period in periods for band in bands}

    def near_keys(self) -> set[str]:
        return self.index_keys(_DAYS)

    def is_like(self, other: "Sketch") -> bool:
        same = sum(self.hashes[at : at + 4] == other.hashes[at : at + 4] for at in range(0, 4 * _SIZE, 4))
        return abs(self.day - other.day) <= _DAYS and same >= _LEAST_SHARED * _SIZE


def sketch_of(document: Document) -> Sketch | None:
    import numpy as np

    if len(words := words_of(document.text)) < _FEWEST_WORDS:
        return None
    runs = np.array([zlib.crc32(" ".join(words[at : at + 3]).encode()) for at in range(len(words) - 2)], np.uint64)
    factors = (np.uint64(pow(0x9E3779B97F4A7C15, power + 1, 2**64)) for power in range(_SIZE))
    hashes = "".join(f"{int((runs * factor).min()) >> 24 & 0xFFFF:04x}" for factor in factors)
    day, time = document.date.toordinal() if document.date else 0, "~"
    if document.time:
        moment = datetime.datetime.combine(datetime.date(2000, 1, 2), document.time)
        time = (moment.replace(tzinfo=None) - (moment.utcoffset() or datetime.timedelta())).isoformat()
    return Sketch(day, time, document.id, hashes)
