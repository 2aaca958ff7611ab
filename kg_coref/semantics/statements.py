"""All the statements of a document."""

from collections.abc import Iterator

from kg_coref.document import Analysis, Annotation, Resolution, Statement, StatementKind
from kg_coref.knowledge.directory import Directory
from kg_coref.parameters import Resolver
from kg_coref.resolution.resolvers import resolve
from kg_coref.semantics.actions import actions
from kg_coref.semantics.sayings import sayings
from kg_coref.semantics.scene import Scene


def _roles(scene: Scene) -> Iterator[Statement]:
    """As in "Swedbank economist N. Mačiulis": an economist, at Swedbank."""
    mentions = scene.resolution.mentions
    for description in scene.resolution.descriptions:
        if description.base in scene.language.honorifics:
            continue
        inside = (scene.mention_at(token) for token in description.tokens)
        bodies = [mention for mention in inside if mention is not None and mentions[mention].type in ("ORG", "LOC")]
        body = min(bodies, key=lambda mention: mentions[mention].type != "ORG", default=None)
        yield Statement(StatementKind.ROLE, *scene.span(description.tokens), description.name, description.base, body)


def extract_statements(resolution: Resolution) -> tuple[Statement, ...]:
    scene = Scene(resolution)
    found = dict.fromkeys([*sayings(scene), *actions(scene), *_roles(scene)])
    return tuple(sorted(found, key=lambda statement: (statement.start, statement.end)))


def annotate(analysis: Analysis, directory: Directory, resolver: Resolver) -> Annotation:
    """Every stage after the network."""
    resolution = resolve(analysis, directory, resolver)
    return Annotation(resolution, extract_statements(resolution))
