"""Failures that a user can act on. Each message names its subject and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class KgCorefError(Exception):
    """The base of every error that the package raises on purpose."""


class InputError(KgCorefError):
    """A file or document cannot be used."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source, self.cause = source, cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class UsageError(KgCorefError):
    """An argument has a value that makes no sense."""


class StoreError(KgCorefError):
    """A store cannot be opened or written."""


class QueryError(KgCorefError):
    """A query is malformed or refused."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around imports that only one of the package's extras installs."""
    try:
        yield
    except ImportError as error:
        raise UsageError(f"{error.name} is missing; install kg-coref with its `{extra}` extra") from error
