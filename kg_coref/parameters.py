"""Which resolver runs, and with what parameters."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from kg_coref.errors import UsageError

_FILES = ("embeddings", "classifier")
_KINDS: dict[str, Any] = {"bases": list, "rules": list, "hypernym_window": int | None} | dict.fromkeys(_FILES, str)


@dataclass(frozen=True)
class Parameters:
    """docs/papers.md describes each."""

    bases: tuple[str, ...] = ()
    synonym_cutoff: float = 0.75
    hypernym_cutoff: float = 1.0
    hypernym_window: int | None = 1
    embeddings: str = ""
    similarity_threshold: float = 0.7
    rules: tuple[str, ...] = ()
    classifier: str = ""

    @classmethod
    def of(cls, values: dict[str, Any]) -> "Parameters":
        known = [field.name for field in fields(cls)]
        for key, value in values.items():
            if key not in known:
                raise ValueError(f"there is no parameter {key!r}; there are {', '.join(known)}")
            has_only_text = not isinstance(value, list) or all(isinstance(item, str) for item in value)
            if not (isinstance(value, _KINDS.get(key, int | float)) and has_only_text):
                raise ValueError(f"{value!r} does not suit {key}")
        tuples: dict[str, Any] = {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
        return cls(**values | tuples)

    @classmethod
    def load(cls, path: Path) -> "Parameters":
        """From JSON. Files are looked for beside it."""
        try:
            found = cls.of(json.loads(path.read_bytes()))
        except (OSError, ValueError, AttributeError) as error:
            raise UsageError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
        return found._with_files(lambda name: str((path.parent / Path(name).expanduser()).absolute()))

    def _with_files(self, change: Callable[[str], str]) -> "Parameters":
        changed: dict[str, Any] = {key: change(name) for key in _FILES if (name := getattr(self, key))}
        return replace(self, bases=tuple(map(change, self.bases)), **changed)

    def published(self) -> dict[str, Any]:
        """With files by their names alone, since output may be handed on."""
        return asdict(self._with_files(lambda name: Path(name).name))


@dataclass(frozen=True)
class Resolver:
    name: str = "hybrid"
    parameters: Parameters = Parameters()

    @property
    def has_parameters(self) -> bool:
        return self.name in ("corp", "wsd") or self.parameters != Parameters()

    def record(self) -> dict[str, Any]:
        return {"resolver": self.name} | ({"parameters": self.parameters.published()} if self.has_parameters else {})

    def parameters_text(self) -> str:
        return json.dumps(self.parameters.published()) if self.has_parameters else ""
