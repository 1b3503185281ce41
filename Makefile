PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo console run test bench docs

demo: .venv/has-demo
	$(BIN)/logitbot demo

console run: .venv/has-core
	$(BIN)/logitbot $@

test: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

# ONLY picks parts, as in: make bench ONLY="ratios fit"
bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

docs: .venv/has-core
	$(BIN)/python -m docs.make_reference
	$(BIN)/python -m docs.make_gallery

EXTRAS_demo := [demo]
EXTRAS_test := [demo,test]
EXTRAS_bench := [test,bench]

.venv/has-%: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".$(EXTRAS_$*)"
	touch $@
