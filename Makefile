# The first Python that is new enough; `make PYTHON=...` chooses another.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$name && break; done)
# Optional parts to install, such as `voice`.
EXTRAS ?= base
BIN := .venv/bin
CATALOGUES := bot/telegram/catalogues
TEMPLATE := .venv/messages.pot

.PHONY: run test lint catalogues
.PRECIOUS: .venv/installed-%

run: .venv/installed-$(EXTRAS)
	@$(BIN)/starling

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports --no-logo

# Adds the code's new texts to each catalogue, untranslated, and removes those that it has lost.
catalogues: .venv/installed-dev
	$(BIN)/pybabel -q extract --mapping-file $(CATALOGUES)/babel.toml --no-location --sort-output \
		--output-file $(TEMPLATE) bot
	for file in $(CATALOGUES)/*.po; do \
		$(BIN)/pybabel -q update --input-file $(TEMPLATE) --output-file $$file \
			--locale $$(basename $$file .po) --width 100 --no-fuzzy-matching --ignore-obsolete \
			--ignore-pot-creation-date || exit 1; \
	done

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Starling needs Python 3.11 or newer." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e '.$(if $(filter base,$*),,[$*])' </dev/null >&2
	@touch $@
