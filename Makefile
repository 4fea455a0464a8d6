# Each target makes the environment that it needs, from Python alone (`bundle` and `check` need Node).
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

.PHONY: lab test test-slow test-oldest check bundle notebooks screenshots bench
.PRECIOUS: $(VENV)/with-%

lab: $(VENV)/with-lab
	$(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) $(ARGS) notebooks/tour.ipynb

test: $(VENV)/with-test
	TQDM_DISABLE=1 $(BIN)/pytest -n 2 --dist loadscope --nbval --nbval-current-env $(ARGS)

test-slow: $(VENV)/with-dev js/node_modules
	$(BIN)/pytest -m slow $(ARGS)

# The package's own dependencies at the lowest versions that pyproject.toml allows.
test-oldest:
	$(MAKE) test VENV=$(VENV)/oldest PINS="$$($(PYTHON) -m tests.oldest)"

check: $(VENV)/with-dev js/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd js && npm run --silent check

bundle: js/node_modules
	cd js && npm run --silent build

notebooks: $(VENV)/with-test
	$(BIN)/python -m tests.execute_notebooks

screenshots: $(VENV)/with-test
	$(BIN)/python -m tests.browser.screenshots

bench: $(VENV)/with-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(VENV)/with-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[$*]" $(PINS)
	touch $@

js/node_modules: js/package-lock.json
	cd js && npm ci --no-audit --no-fund
	touch $@
