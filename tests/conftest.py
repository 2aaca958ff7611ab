import shutil

import pytest
from hypothesis import settings

from kg_coref import KnowledgeGraph, read
from tests.support import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """The example articles in a store that tests only read."""
    graph = KnowledgeGraph(tmp_path_factory.mktemp("examples") / "store")
    assert not graph.ingest(read(ROOT / "examples")).errors
    return graph


@pytest.fixture
def copy(examples, tmp_path):
    """The same store, to change."""
    return KnowledgeGraph(shutil.copytree(examples.storage.folder, tmp_path / "copy"))


@pytest.fixture
def graph(tmp_path):
    return KnowledgeGraph(tmp_path / "store")
