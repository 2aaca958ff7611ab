"""The hierarchy of professions and other roles."""

import tomllib
from collections.abc import Iterable, Set
from functools import cache
from pathlib import Path
from typing import Any

_DATA = Path(__file__).with_name("data")


@cache
def _broader() -> dict[str, str]:
    tree = tomllib.loads((_DATA / "roles.toml").read_text("utf-8"))
    return {role: parent for parent, roles in tree.items() for role in roles.split()}


@cache
def lineage(role: str) -> tuple[str, ...]:
    """The role and each broader one, up to `person`, `place`, `body` or `thing`."""
    parent = _broader().get(role)
    return (role, *lineage(parent)) if parent else (role,)


def is_a(role: str, broader: str) -> bool:
    return broader in lineage(role)


def related(first: str, second: str) -> bool:
    """Synonyms, or a hyponym and its hypernym."""
    return is_a(first, second) or is_a(second, first)


@cache
def narrower(role: str) -> tuple[str, ...]:
    """The role and all under it."""
    return (role, *(other for other in _broader() if role in lineage(other)[1:]))


@cache
def _walks() -> dict[str, Any]:
    return tomllib.loads((_DATA / "walks.toml").read_text("utf-8"))


def walks_of(roles: Iterable[str]) -> frozenset[str]:
    """The walks of life, such as sport or politics, that these roles belong to."""
    listed = {role: walk for walk, members in _walks()["roles"].items() for role in members.split()}
    return frozenset(next((listed[r] for r in lineage(role) if r in listed), "") for role in roles) - {""}


def walks_differ(first: Set[str], second: Set[str]) -> bool:
    """Whether one person is unlikely to be described both ways, like a minister and a footballer."""
    combine = _walks()["combine"]
    return bool(first and second) and not any(
        a == b or b in combine.get(a, "").split() or a in combine.get(b, "").split() for a in first for b in second
    )
