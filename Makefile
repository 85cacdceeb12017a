PYTHON ?= python3
BIN := .venv/bin

.PHONY: install quickstart transfer lint test test-servers test-adapters bench audit

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

quickstart: install
	@$(BIN)/python -m scripts.quickstart_time
	$(BIN)/orgos train train/recipes/quickstart.yaml --out runs/quickstart --resume

# BFCL's requirements conflict with ours. Its checker needs none of them, so it goes into a folder of its own.
BFCL := .venv/bfcl/bfcl_eval

$(BFCL): | .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --no-deps --target $(@D) bfcl-eval

transfer: install $(BFCL)
	$(BIN)/python -m experiments.transfer $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint $(BFCL)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -ra

# llama.cpp is not on PyPI, so it comes from the PATH, or else from conda-forge.
LLAMA := $(CURDIR)/.venv/llama.cpp
MAMBA ?= micromamba

test-servers: export PATH := $(PATH):$(LLAMA)/bin
test-servers: install
	$(BIN)/pip install --quiet --constraint constraints.txt "gguf>=0.17"
	@command -v llama-server || command -v $(MAMBA) || { echo "This needs llama-server or $(MAMBA) on the PATH."; exit 1; }
	command -v llama-server || $(MAMBA) create --yes --quiet --prefix $(LLAMA) --channel conda-forge "llama.cpp=*=cpu*"
	$(BIN)/pytest tests/servers/check_llama_cpp.py

# Each framework gets an environment of its own, since their requirements conflict with ours and each other's.
FRAMEWORKS := agents verifiers verl

.venv/frameworks/%/installed: tests/frameworks/%.txt pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --editable . pytest --requirement $<
	touch $@

test-adapters: $(FRAMEWORKS:%=.venv/frameworks/%/installed)
	set -e; for name in $(FRAMEWORKS); do .venv/frameworks/$$name/bin/pytest tests/frameworks/check_$$name.py; done

# A domain has up to 36 pairs of task and difficulty, so a few seeds of each are already many episodes.
DOMAIN_EPISODES ?= 3

audit: install
	$(BIN)/orgos audit --strict --jobs 0
	$(BIN)/orgos audit --strict --jobs 0 --env suite --env held_out --episodes $(DOMAIN_EPISODES)
	$(BIN)/orgos audit --strict --jobs 0 --env suite --env held_out --chat --difficulty medium --episodes 2

bench: install
	$(BIN)/orgos train --out runs/default --resume
	$(BIN)/python -m benchmarks
