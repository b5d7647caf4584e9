PYTHON ?= python3
VENV ?= .venv
PIP = $(VENV)/bin/pip install --quiet --constraint constraints.txt

.PHONY: demo test lint

demo: $(VENV)/.scoring
	$(VENV)/bin/aes score examples/essays -o demo/scores.csv --report demo/report

test: $(VENV)/.development
	$(VENV)/bin/pytest -q

# mypy does not follow package_dir, so it reads a tree of links laid out as the installed package is.
lint: $(VENV)/.development
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	tree=$$(mktemp -d) && mkdir $$tree/aes && ln -s $(CURDIR)/aes/* $(CURDIR)/features $(CURDIR)/mining $$tree/aes \
		&& cd $$tree && $(abspath $(VENV))/bin/mypy --config-file $(CURDIR)/pyproject.toml \
		--cache-dir $(CURDIR)/.mypy_cache -p aes; status=$$?; rm -r $$tree; exit $$status

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.scoring: setup.cfg | $(VENV)/bin/pip
	$(PIP) --editable .
	touch $@

$(VENV)/.development: setup.cfg constraints.txt | $(VENV)/bin/pip
	$(PIP) torch
	$(PIP) --editable '.[train,cluster,dev]'
	touch $@
