PYTHON ?= python3
JOKES ?= .peers/demo/jokes.jsonl
BIN := .venv/bin
PIP := $(BIN)/pip --quiet --disable-pip-version-check

.PHONY: demo test lint bench

# Options go in ARGS: make demo ARGS="--port 8001"
demo: .venv/installed
	@exec $(BIN)/humorlab demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev $(JOKES)
	$(BIN)/python -m benchmarks $(JOKES) $(ARGS)

.peers/demo/jokes.jsonl: export HUMORLAB_HOME := $(CURDIR)/.peers/demo
.peers/demo/jokes.jsonl: export DATABASE_URL :=
.peers/demo/jokes.jsonl: export CELERY_BROKER_URL :=
.peers/demo/jokes.jsonl: | .venv/installed
	$(BIN)/humorlab demo --no-serve > /dev/null
	$(BIN)/humorlab export_corpus demo $@

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15))' || \
		{ echo "HumorLab needs Python 3.15 or later. Name one: make PYTHON=python3.15 ..."; exit 1; }
	@echo "Installing into .venv, which takes a few minutes the first time."
	$(PYTHON) -m venv .venv
	$(PIP) install --requirement requirements.txt
	$(PIP) install --no-deps --editable .
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(PIP) install --requirement requirements-dev.txt
	@touch $@
