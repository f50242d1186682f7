PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test check

run: .venv/installed
	$(BIN)/python app.py --open

test: .venv/installed-for-tests
	$(BIN)/python -m pytest -n 2 --dist loadfile

check: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python -e .
	touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --group test
	command -v chromium || $(BIN)/playwright install chromium
	touch $@
