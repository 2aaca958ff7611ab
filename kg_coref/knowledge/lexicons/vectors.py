"""Word vectors from word2vec (text or binary) and GloVe files."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np

from kg_coref.analysis.words import Array
from kg_coref.errors import InputError
from kg_coref.reading.files import READ_ERRORS, cause_of, kind_of, open_bytes


def _binary(stream: IO[bytes]) -> Iterator[tuple[bytes, Array]]:
    count, size = map(int, stream.readline().split())
    for _ in range(count):
        word = bytearray()
        while (byte := stream.read(1)) not in (b" ", b""):
            word += byte
        yield bytes(word).strip(), np.frombuffer(stream.read(4 * size), "<f4", size)


def _text(stream: IO[bytes]) -> Iterator[tuple[bytes, Array]]:
    size = 0
    for line in stream:
        if not size and re.fullmatch(rb"\d+ \d+\s*", line):
            size = int(line.split()[1])
        elif cells := line.split():
            size = size or len(cells) - 1
            yield b" ".join(cells[:-size]), np.array(cells[-size:], np.float32)


class Vectors:
    def __init__(self, path: Path) -> None:
        self._rows: dict[str, Array] = {}
        try:
            with open_bytes(path) as stream:
                for word, row in (_binary if kind_of(path) == ".bin" else _text)(stream):
                    unit = (row / (np.linalg.norm(row) or 1)).astype(np.float16)
                    self._rows.setdefault(word.decode(errors="replace").lower(), unit)
        except (*READ_ERRORS, ValueError) as error:
            raise InputError(str(path), f"{cause_of(error)}; word2vec or GloVe vectors were expected") from error

    def similarity(self, first: str, second: str) -> float:
        """The cosine, or 0 for a word that has no vector."""
        a, b = self._rows.get(first), self._rows.get(second)
        return 0.0 if a is None or b is None or len(a) != len(b) else float(a.astype(np.float32) @ b)


@lru_cache(2)
def load_vectors(path: str) -> Vectors:
    return Vectors(Path(path))
