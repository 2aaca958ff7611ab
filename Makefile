PYTHON ?= python3
BIN := .venv/bin

ARTICLES ?= $(firstword $(wildcard ../shared/corpora/parallel_news.jsonl.xz) examples/news.jsonl)
DOCUMENTS ?= 20000

.PHONY: install demo test bench reference

install: .venv/installed

demo: install
	$(BIN)/kg-coref ingest examples --store demo-store
	$(BIN)/kg-coref impact --store demo-store
	@printf '\nWhat did the economist Mantas Girdenis say, in any language?\n\n'
	$(BIN)/kg-coref query said-by --bind "name=Mantas Girdenis" --store demo-store

test: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

bench: .venv/test-installed
	$(BIN)/python benchmarks/speed.py $(ARTICLES) bench-stores $(DOCUMENTS) $(PARTS)

reference: .venv/test-installed
	$(BIN)/python -m tests.cli.reference > docs/cli.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test-installed: pyproject.toml | $(BIN)/python
	@command -v chromium > /dev/null && command -v java > /dev/null || \
	  $$([ "$$(id -u)" = 0 ] || echo sudo) sh -c 'apt-get update -qq && apt-get install -qq -y chromium default-jre-headless'
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@ .venv/installed
