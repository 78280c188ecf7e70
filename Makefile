PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test check

run: .venv/has-mopsi
	$(BIN)/mopsi serve $(ARGS)

test: .venv/has-test
	scripts/need chromium:chromium ogrinfo:gdal-bin
	MOPSI_OFFLINE=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

check: .venv/has-test .venv/has-check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MOPSI_HOME=.venv/home $(BIN)/mypy
	$(BIN)/lint-imports

.venv/has-mopsi: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(INSTALL) --editable .
	@touch $@

# The groups are in pyproject.toml: test, check and benchmarks.
.venv/has-%: .venv/has-mopsi
	$(INSTALL) --group $*
	@touch $@
