PYTHON ?= python3
# The pinned dependencies have wheels for these, which .ci/check-wheels checks.
PYTHON_VERSIONS = 3.11 3.12 3.13 3.14
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt

# The tests start hundreds of processes, and each would compile all the code again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-cluster check

run: .venv/has-mopsi
	$(BIN)/mopsi serve $(ARGS)

test: .venv/has-test
	scripts/need chromium:chromium ogrinfo:gdal-bin \
		WebKitWebDriver:webkit2gtk-driver xvfb-run:xvfb xauth:xauth
	MOPSI_OFFLINE=1 $(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

# The tests of storage, search and jobs again, on PostgreSQL and Redis, and those that need them.
CLUSTER_TESTS = tests/cluster tests/upgrade \
	$(addprefix tests/search/,admin directory items people photon places ranking locating test_thumbnails.py \
		sources/test_map_data.py sources/test_rereading.py sources/web/test_finding.py \
		ui/test_completions.py ui/test_place_page.py)

test-cluster: export PATH := $(PATH):/usr/sbin
test-cluster: .venv/has-test
	scripts/need nginx:nginx-light openssl:openssl
	scripts/with-cluster $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder \
		$(CLUSTER_TESTS) $(ARGS)

check: .venv/has-test .venv/has-check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MOPSI_HOME=.venv/home $(BIN)/mypy
	$(BIN)/lint-imports

# It is made once, so that a Python named with PYTHON= need not be named again after an upgrade.
$(BIN)/pip:
	@scripts/check-python $(PYTHON) $(PYTHON_VERSIONS)
	$(PYTHON) -m venv .venv

.venv/has-mopsi: pyproject.toml constraints.txt | $(BIN)/pip
	@scripts/check-python $(BIN)/python $(PYTHON_VERSIONS) || { echo "Delete .venv first."; exit 1; }
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(INSTALL) --editable .
	@touch $@

# The groups are in pyproject.toml: test, check and benchmarks.
.venv/has-%: .venv/has-mopsi
	$(INSTALL) --group $* --editable '.[cluster]'
	@touch $@
