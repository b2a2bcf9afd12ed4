# Needs only Python 3.11 to 3.13 and make. Each target creates the environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run chat studio test lint bench

run: $(VENV)/.product
	$(BIN)/jipsabu serve

chat: $(VENV)/.product
	$(BIN)/jipsabu chat

studio: $(VENV)/.development
	LANGGRAPH_CLI_NO_ANALYTICS=1 LANGGRAPH_NO_VERSION_CHECK=true LANGSMITH_TRACING=false \
		$(BIN)/langgraph dev --no-browser --host 127.0.0.1 --n-jobs-per-worker 10

test: $(VENV)/.development
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.development
	$(BIN)/python -m bench

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14) and "jipsabu needs Python 3.11, 3.12 or 3.13. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV). This takes a few minutes, once."
	$(INSTALL) -e .
	@touch $@

$(VENV)/.development: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV). This takes a few minutes, once."
	$(INSTALL) -e '.[dev]'
	@touch $@ $(VENV)/.product
