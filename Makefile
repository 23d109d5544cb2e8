PYTHON ?= python3
BIN := .venv/bin
READY_TO_PLAY := .venv/.ready-to-play
READY := .venv/.ready
READY_TO_TRAIN := .venv/.ready-to-train
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

# A bad index in a kernel is silent, unless bounds are checked.
# Some tests start the command afresh, which is slow where no bytecode is kept.
# Each core has a worker already, so a library's own threads would only wait for each other.
PYTEST := NUMBA_BOUNDSCHECK=1 PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 \
	$(BIN)/pytest --numprocesses auto --dist worksteal

DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: demo pictures test test-all soak fairness lint install-all

demo: $(READY_TO_PLAY)
	$(BIN)/fraglab evolve ctf --out $(DEMO)
	$(BIN)/fraglab match $(DEMO) stock --matches 1 --replay $(DEMO)/match.replay
	$(BIN)/fraglab watch $(DEMO)/match.replay --no-open --out $(DEMO)/replay.html
	@printf '\nOpen these in a browser:\n  %s\n  %s\n' $(DEMO)/report.html $(DEMO)/replay.html

# The README's.
pictures: $(READY)
	$(BIN)/fraglab evolve ctf --generations 30 --runs 3 --test-captures 10 --out $(DEMO)/bastion
	cp $(DEMO)/bastion/report-plots/captures.png docs/pictures/
	$(BIN)/fraglab match champion stock --matches 1 --minutes 1 --replay $(DEMO)/match.replay
	$(BIN)/fraglab watch $(DEMO)/match.replay --video docs/pictures/match.gif --start 40 --seconds 15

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
