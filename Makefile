PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint docs benchmarks

demo: $(VENV)/.run
	$(BIN)/fairquality demo

test: $(VENV)/.test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadgroup

lint: $(VENV)/.test
	$(BIN)/pip install -q -e '.[lint,postgres,spark]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.test
	$(BIN)/python docs/generate.py
	$(BIN)/python docs/picture.py

benchmarks: $(VENV)/.test
	$(BIN)/pip install -q -e '.[postgres,spark]'
	$(BIN)/python benchmarks/run.py $(SUITES)

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.test: $(VENV)/.run
	$(BIN)/pip install -q -e '.[test]'
	touch $@
