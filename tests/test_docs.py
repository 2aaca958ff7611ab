import re

from tests.cli.reference import reference
from tests.support import ROOT


def test_the_command_reference_is_current():
    def options(text):
        return set(re.findall(r"^## .*|^  --[\w-]+", text, re.MULTILINE))

    # Typer's releases lay help out differently.
    assert options((ROOT / "docs" / "cli.md").read_text("utf-8")) == options(reference()), "run `make reference`"


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
