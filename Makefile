PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint test-clients test-stores app test-app bench fuzz generated

demo: .venv/ready
	@$(BIN)/python -m scripts.demo

test: .venv/ready
	$(BIN)/pytest -q -n auto

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict memport
	$(BIN)/mypy --strict --platform win32 --cache-dir .mypy_cache/win32 memport
	$(BIN)/lint-imports

# Needs Linux, npm, unshare, ip, chromium, Xvfb and xclip.
test-clients: .venv/ready .clients/ready
	$(BIN)/pytest -q -n auto -m clients tests/clients

include tests/stores/install.mk

# Needs Linux, micromamba, curl, unshare and ip, and installs about 2 GB.
test-stores: .venv/ready $(STORES)
	$(BIN)/pytest -q -n auto -m stores tests/stores

include tests/platforms.mk

# Builds dist/memport/, a program for this system that needs no Python.
app:
	$(PYTHON) -m venv .platforms/app
	.platforms/app/bin/pip install -q '.[app]'
	.platforms/app/bin/pyinstaller --noconfirm --log-level WARN scripts/app/memport.spec

test-app: .venv/ready app
	$(TIME_LIMIT) $(BIN)/pytest -q -n auto -m program tests/program

bench: .venv/ready
	$(BIN)/python -m benchmarks $(ARGS)

fuzz: .venv/ready
	$(BIN)/pip install -q atheris
	$(BIN)/python fuzz/run.py $(ARGS)

# Rewrites the schemas and the parts of the docs that tests compare with the code.
generated: .venv/ready
	$(BIN)/python -m scripts.generate

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	$(BIN)/python -m compileall -q memport
	touch $@

.clients/ready: tests/clients/package.json
	mkdir -p .clients
	cp $< .clients/
	npm install --prefix .clients --ignore-scripts --no-audit --no-fund
	touch $@
