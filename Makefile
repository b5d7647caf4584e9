PYTHON ?= python3
VENV ?= .venv
PIP = $(VENV)/bin/pip install --quiet --constraint constraints.txt

.PHONY: demo app test lint check-install

demo: $(VENV)/.scoring
	$(VENV)/bin/aes score examples/essays -o demo/scores.csv --report demo/report

app: $(VENV)/.scoring
	$(VENV)/bin/aes app

test: $(VENV)/.development
	$(VENV)/bin/pytest -q

# mypy and import-linter do not follow package_dir, so they read a copy laid out as the installed package is.
lint: $(VENV)/.development
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	tree=$$(mktemp -d) && cp -Rp aes $$tree && cp -Rp features mining $$tree/aes && cd $$tree \
		&& $(abspath $(VENV))/bin/lint-imports --config $(CURDIR)/pyproject.toml --no-cache --no-logo \
		&& $(abspath $(VENV))/bin/mypy --config-file $(CURDIR)/pyproject.toml --cache-dir $(CURDIR)/.mypy_cache -p aes; \
		status=$$?; rm -r $$tree; exit $$status

# As users install it: from a wheel, and with the libraries that pip picks when no extra holds them back.
check-install:
	place=$$(mktemp -d) && $(PYTHON) -m venv $$place && $$place/bin/pip install --quiet --no-compile . \
		&& cd $$place && AES_CACHE_DIR=cache bin/aes score $(CURDIR)/examples/essays -o scores.xlsx --report report \
		&& AES_CACHE_DIR=cache bin/aes rules $(CURDIR)/examples/class.csv -o rules; status=$$?; rm -r $$place; exit $$status

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.scoring: setup.cfg | $(VENV)/bin/pip
	$(PIP) --editable .
	touch $@

$(VENV)/.development: setup.cfg constraints.txt | $(VENV)/bin/pip
	$(PIP) torch
	$(PIP) --editable '.[train,cluster,dev]'
	touch $@
