PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: help install demo test lint format bench chaos eval-real-model

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 18

install: $(INSTALLED) ## Create .venv, as every other target does when it must

demo: $(INSTALLED) ## Run Tether with the demo shop; ARGS="--port 9000" passes flags
	@exec $(BIN)/tether demo $(ARGS)

test: $(INSTALLED) ## Run the tests; ARGS="-k spend" picks some
	$(BIN)/pytest -n 3 --dist loadfile $(ARGS)

lint: $(INSTALLED) ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED) ## Format the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: $(INSTALLED) ## Measure CPU, latency and memory
	@$(BIN)/python -m bench $(ARGS)

chaos: $(INSTALLED) ## Run turns while processes die and servers restart
	@$(BIN)/python -m bench.chaos $(ARGS)

eval-real-model: $(INSTALLED) ## Run the demo's eval on a small local model (a 3.4 GB download)
	@$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[real-model]'
	@$(BIN)/python -m scripts.eval_real_model $(ARGS)

$(INSTALLED): pyproject.toml constraints.txt
	@echo "Installing Tether and its libraries in .venv"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@
