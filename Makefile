PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode
RUST := Cargo.toml Cargo.lock $(shell find rust -type f)
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: demo test lint bench wheel-check example

demo: .venv/built
	$(BIN)/systematicity demo --out systematicity-demo

# The tests already run on every core, so a library's own threads would only wait on each other.
test: lint
	cargo test --quiet --package systematicity-core
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest systematicity._core --mypy-config-file tests/stubtest.ini
	cargo fmt --check
	cargo clippy --quiet --all-targets -- --deny warnings

# These two variables can halve a rival's speed.
bench: .venv/dev .venv/bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/pytest --quiet $(or $(ONLY),benches)

# Installs a wheel, without extras, into a clean environment outside the checkout.
wheel-check: .venv/dev
	place=$$(mktemp -d) && trap 'rm -rf "$$place"' EXIT && \
	$(BIN)/maturin build --quiet --out "$$place" && \
	$(BIN)/uv venv --quiet --python $(BIN)/python "$$place/env" && \
	$(BIN)/uv pip install --quiet --python "$$place/env" "$$place"/*.whl && \
	cd "$$place" && env/bin/systematicity demo --out demo | tail -n 12 && test -s demo/report.html

example: .venv/example
	$(BIN)/python scripts/build_example.py $(WORDNET) $(WORD2VEC)

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/built: pyproject.toml $(RUST) | $(BIN)/uv
	$(INSTALL) --reinstall-package systematicity --editable ".[all]"
	touch $@

.venv/dev .venv/bench .venv/example: .venv/%: pyproject.toml | .venv/built
	$(INSTALL) --group $*
	touch $@
