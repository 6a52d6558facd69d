PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-postgresql lint wheel-check lock

run: .venv/run.stamp
	@exec $(BIN)/issuecrawler serve $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT))

test: .venv/dev.stamp
	$(BIN)/pytest -n 3 $(ARGS)

# The whole suite again, less the tests that are on PostgreSQL anyway.
test-postgresql: .venv/dev.stamp
	TEST_DATABASE=postgresql $(BIN)/pytest -n 3 -m "not scaled" $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/dev.stamp
	$(BIN)/python -m tests.wheel_check

# Needs uv. Add ARGS=--upgrade for newer versions.
lock:
	uv pip compile $(LOCK) pyproject.toml -o requirements/run.txt
	uv pip compile $(LOCK) pyproject.toml --extra dev -c requirements/run.txt -o requirements/dev.txt
LOCK = --quiet --universal --python-version 3.11 --no-header --no-annotate $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Issue Crawler needs Python 3.11 or later. Try: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/%.stamp: requirements/%.txt pyproject.toml | $(BIN)/pip
	@echo "Installing what Issue Crawler needs. This takes a minute, once."
	$(BIN)/pip install --quiet --disable-pip-version-check -r $< -e .
	@touch $@
