PYTHON ?= python3
BIN = .venv/bin

NPM_BIN = node_modules/.bin

.PHONY: run test check check-page format

run: .venv/installed
	$(BIN)/python app.py --open

test: .venv/installed-for-tests
	$(BIN)/python -m pytest -n 2 --dist loadfile

check: .venv/installed-for-tests check-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The server's types are generated anew each time, so they cannot be stale.
check-page: .venv/installed-for-tests node_modules/installed
	$(NPM_BIN)/biome ci --error-on-warnings
	$(BIN)/python -m webapp.page_types .page-types
	$(NPM_BIN)/openapi-typescript .page-types/server.json --default-non-nullable=false -o .page-types/server.d.ts
	$(NPM_BIN)/tsc

format: .venv/installed-for-tests node_modules/installed
	$(BIN)/ruff format .
	$(NPM_BIN)/biome check --write

node_modules/installed: package.json package-lock.json
	npm ci --ignore-scripts
	touch $@

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python -e .
	touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --group test
	command -v chromium || $(BIN)/playwright install chromium
	touch $@
