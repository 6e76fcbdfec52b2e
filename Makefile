PYTHON ?= python3
BIN := .venv/bin
GRAPHSPEAK := $(BIN)/graphspeak

.PHONY: demo test test-slow lint format

# Each stamp names the extras that it installs: the demo needs far fewer than the tests.
.venv/%.installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@

demo: .venv/ask.installed
	$(GRAPHSPEAK) events extract examples/abstract.txt
	$(GRAPHSPEAK) chat reply --input examples/posts.txt --why --seed 0
	$(GRAPHSPEAK) events index examples/abstract.txt -o build/demo.duckdb
	$(GRAPHSPEAK) ask build/demo.duckdb "what inhibits angiogenesis?"

test: lint
	$(BIN)/pytest

test-slow: .venv/dev.installed
	$(BIN)/pytest -m slow

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/dev.installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
