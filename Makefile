PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
BENCHMARKS ?= drafts start_up metrics real_statements sample_statements theorems paper_theorems own_objects losses measure recalibration runner tactics

.PHONY: install reports test test-quick lint benchmarks

# An editable install has no bytecode, and where Python may not write any, each command would compile the package anew.
install: $(READY)
	$(BIN)/python -m compileall -q verify derivations

reports: install
	$(BIN)/verify run --errata --no-cache
	$(BIN)/python -m verify.derivations.lemmas
	$(BIN)/python -m verify.derivations.lessons

test: install
	$(BIN)/python -m pytest -n auto --dist worksteal --durations=30

test-quick: install
	$(BIN)/python -m pytest -n auto --dist worksteal -m "not slow"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A missed target fails the whole, but only after the others have run.
benchmarks: install
	@status=0; for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || status=1; done; exit $$status

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("calverify needs Python 3.11 or newer: try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
