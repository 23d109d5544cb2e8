PYTHON ?= python3
BIN := .venv/bin
READY_TO_PLAY := .venv/.ready-to-play
READY := .venv/.ready
READY_TO_TRAIN := .venv/.ready-to-train

# pip would spend half its time on bytecode for modules that are never imported.
# So Python makes it on first use, and must be allowed to keep it.
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable
export PYTHONDONTWRITEBYTECODE :=

# A bad index in a kernel is silent, unless bounds are checked.
# Each core has a worker already, so a library's own threads would only wait for each other.
PYTEST := NUMBA_BOUNDSCHECK=1 OMP_NUM_THREADS=1 \
	$(BIN)/pytest --numprocesses auto --dist worksteal

DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: demo docs pictures test test-all soak fairness lint install-all

# Most of the learning is in the first 60 generations.
demo: $(READY_TO_PLAY)
	$(BIN)/fraglab evolve ctf --generations 60 --out $(DEMO)
	$(BIN)/fraglab match $(DEMO) stock --matches 1 --replay $(DEMO)/match.replay
	$(BIN)/fraglab watch $(DEMO)/match.replay --no-open --out $(DEMO)/replay.html
	@printf '\nOpen these in a browser:\n  %s\n  %s\n' $(DEMO)/report.html $(DEMO)/replay.html

docs: $(READY)
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build
	@printf '\nOpen this in a browser:\n  build/site/index.html\n'

pictures: $(READY)
	$(BIN)/python docs/figures/draw.py
	$(BIN)/python docs/figures/film.py

test: $(READY)
	$(PYTEST) -m 'not slow'

test-all: install-all
	$(PYTEST)

# These two give the figures of docs/servers.md.
fairness: $(READY)
	$(BIN)/python -m tests.hosting.fairness duel 8
	$(BIN)/python -m tests.hosting.fairness ctf 4

soak: $(READY)
	xvfb-run --auto-servernum $(BIN)/python -m tests.hosting.soak 60

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

install-all: $(READY_TO_TRAIN)

$(READY_TO_PLAY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fraglab needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

$(READY): $(READY_TO_PLAY)
	$(INSTALL) '.[dev]'
	touch $@

# PyTorch is a large download, so only the slow tests use it.
$(READY_TO_TRAIN): $(READY)
	$(INSTALL) '.[train]'
	touch $@
