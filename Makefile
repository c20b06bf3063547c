PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check

# Where this is set, every process that a test starts would compile the product again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint lint-scripts soak bench requirements windows windows-test

demo: $(VENV)/.product
	$(BIN)/forumbridge demo

test: $(VENV)/.development
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(TESTS)

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-scripts:
	npm install --no-audit --no-fund --no-package-lock
	npm run lint

soak: $(VENV)/.development
	$(BIN)/python -m tests.soak

bench: $(VENV)/.development
	$(BIN)/python -m tests.bench

windows:
	$(PYTHON) deploy/windows/build.py

windows-test: windows $(VENV)/.development
	$(BIN)/python -m pytest tests/windows/under_wine.py

# Pins today's versions of what pyproject.toml asks for.
requirements:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet .
	echo '# What a deployment installs. Made from pyproject.toml by "make requirements".' > requirements.txt
	build/pins/bin/python -m pip freeze --exclude forumbridge >> requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Forumbridge needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml requirements.txt | $(BIN)/pip
	$(PIP) --constraint requirements.txt --editable .
	touch $@

$(VENV)/.development: pyproject.toml requirements.txt | $(BIN)/pip
	$(PIP) --constraint requirements.txt --editable '.[dev]'
	touch $@
