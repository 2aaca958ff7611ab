import shutil

import httpx
import pytest

from kg_coref import KnowledgeGraph
from tests.support import article, serving

HOSTILE = "<script>document.title='x'</script> \"} DROP ALL #"


@pytest.fixture(scope="session")
def site(examples, tmp_path_factory):
    """The examples, and an article full of markup, behind a server with small limits."""
    graph = KnowledgeGraph(shutil.copytree(examples.storage.folder, tmp_path_factory.mktemp("site") / "store"))
    text = f"“We found {HOSTILE} in the code,” Eva Lind said."
    graph.ingest([article(HOSTILE, text, "en", "2020-01-01", title=HOSTILE, source=HOSTILE, url="javascript:alert(1)")])
    with serving(graph.storage.folder, "--timeout", "2", "--max-answer", "1") as (url, _):
        yield url


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site, timeout=30, trust_env=False) as client:
        yield client
