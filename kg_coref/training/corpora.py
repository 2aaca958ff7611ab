"""Corpus files: `<language>_<source>.<split>.jsonl`, plain or compressed. docs/model.md describes a line."""

import json
from pathlib import Path
from typing import Any

from kg_coref.reading.files import open_bytes

Record = dict[str, Any]


def files(folder: Path, split: str) -> dict[str, Path]:
    return {path.name.partition(".")[0]: path for path in sorted(folder.glob(f"*.{split}.jsonl*"))}


def records(path: Path) -> list[Record]:
    with open_bytes(path) as lines:
        return [json.loads(line) for line in lines]


def style_token(corpus: str) -> str:
    """The token that opens each window and selects the corpus's mention convention."""
    return f"<{corpus.split('_')[1]}>"
