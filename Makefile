PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test lint

run: $(VENV)/installed
	@exec $(BIN)/garyeo serve $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	GARYEO_DATA=$(VENV)/lint-data $(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Garyeo needs Python 3.11 or later. Name one with: make run PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing Garyeo into $(VENV). The first time takes a few minutes."
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml $(wildcard requirements*.txt) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $(VENV)/installed $@
