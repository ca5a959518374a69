PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: install reports test lint benchmarks

install: $(READY)

reports: $(READY)
	$(BIN)/verify run --errata
	$(BIN)/python -m verify.derivations.lessons

test: $(READY)
	$(BIN)/python -m pytest -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(READY)
	$(BIN)/python benchmarks/start_up.py
	$(BIN)/python benchmarks/metrics.py
	$(BIN)/python benchmarks/real_statements.py
	$(BIN)/python benchmarks/sample_statements.py
	$(BIN)/python benchmarks/own_objects.py
	$(BIN)/python benchmarks/losses.py
	$(BIN)/python benchmarks/measure.py
	$(BIN)/python benchmarks/runner.py

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("calverify needs Python 3.11 or newer: try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
