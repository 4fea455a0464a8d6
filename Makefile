# Each target makes the environment that it needs, from Python alone (`bundle` and `check` need Node).
PYTHON ?= python3
VENV ?= .venv
# Relative, since the folders above may have spaces or quotes in their names.
BIN := $(VENV)/bin
export PATH := $(abspath $(VENV))/bin:$(PATH)
# Exits with the cure that it is given if Python is too old. Even Python 2 can run it.
REFUSE_OLD := -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
  "quetwidgets needs Python 3.11 or later, but %s is %d.%d. %s" \
  % ((sys.executable,) + sys.version_info[:2] + (sys.argv[1],)))'
NAME_ONE := Install a recent Python, and name it, as in: make $(or $(MAKECMDGOALS),lab) PYTHON=python3.13
# The tests start hundreds of Pythons, and each would compile the package anew if it kept no bytecode.
PYTEST := TQDM_DISABLE=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 2 --dist loadscope
MARKS := not slow

.PHONY: lab docs test test-slow test-oldest test-windows check bundle outlines notebooks screenshots bench
.PRECIOUS: $(VENV)/with-%

lab: $(VENV)/with-lab
	$(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) $(ARGS) notebooks/tour.ipynb

docs: $(VENV)/with-docs
	rm -rf site
	$(BIN)/python -m docs.site site
	@echo "To read it: $(BIN)/python -m http.server --bind 127.0.0.1 --directory site"

test: $(VENV)/with-test
	$(PYTEST) -m "$(MARKS)" --nbval --nbval-current-env $(ARGS)

test-slow: $(VENV)/with-dev js/node_modules
	$(PYTEST) -m "slow or hypothesis" $(ARGS)

# The package's own dependencies at the lowest versions that pyproject.toml allows.
# Those use what newer libraries have deprecated.
test-oldest:
	@$(PYTHON) $(REFUSE_OLD) "$(NAME_ONE)"
	pins=$$($(PYTHON) -m tests.support.oldest) && \
	  PYTEST_ADDOPTS=-Wdefault::DeprecationWarning $(MAKE) test VENV=$(VENV)/oldest PINS="$$pins" MARKS="not dev"

# The tests that need no browser, on Windows' Python. It needs Wine and micromamba.
test-windows: $(VENV)/with-windows
	$(BIN)/python -m tests.support.wine $(VENV)/windows $(ARGS)

check: $(VENV)/with-dev js/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd js && npm run --silent check

bundle: js/node_modules
	cd js && npm run --silent build

outlines: $(VENV)/with-test
	$(BIN)/python -m tests.support.outlines

notebooks: $(VENV)/with-test
	$(BIN)/python -m tests.support.execute_notebooks

screenshots: $(VENV)/with-test
	$(BIN)/python -m tests.browser.screenshots
	$(BIN)/python -m tests.browser.illustrations

bench: $(VENV)/with-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/with-%: pyproject.toml
	@test ! -x $(BIN)/python || $(BIN)/python $(REFUSE_OLD) "Delete the folder $(VENV), and try again."
	@# Without Debian's python3-venv, a first try leaves an environment that has no pip.
	@if $(BIN)/python -c "import pip" 2>/dev/null; then \
	  true; \
	elif ! $(PYTHON) -c ""; then \
	  echo "quetwidgets needs Python 3.11 or later, and found none. $(NAME_ONE)" >&2; exit 1; \
	else \
	  $(PYTHON) $(REFUSE_OLD) "$(NAME_ONE)" && $(PYTHON) -m venv $(VENV); \
	fi
	$(BIN)/python -m pip install --quiet --editable ".[$*]" $(PINS)
	@# Without a ready build of numba, pip would try to compile LLVM.
	@$(BIN)/python -m pip install --quiet --only-binary numba,llvmlite --editable ".[fast]" $(PINS) || \
	  echo "numba could not be installed for this Python. All works without it, but long proofs are slower." >&2
	touch $@

js/node_modules: js/package-lock.json
	cd js && npm ci --no-audit --no-fund
	touch $@
