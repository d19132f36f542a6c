PYTHON ?= python3.11
BIN := .venv/bin

.PHONY: demo test test-quick

demo: .venv/demo-installed
	mkdir -p demo
	$(BIN)/python -c "from skimage import data, io; io.imsave('demo/photo.png', data.coffee())"
	$(BIN)/bml-plan demo/photo.png "The cup is shaped like this." -o demo/plan.xml
	$(BIN)/bml-realize demo/plan.xml

test: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

test-quick: .venv/test-installed
	OMP_NUM_THREADS=1 $(BIN)/pytest -m "not model" --numprocesses 2 --dist loadfile

.venv/demo-installed: EXTRAS = planner,demo
.venv/test-installed: EXTRAS = planner,studio,jax-ik,dev
.venv/%-installed: setup.cfg | $(BIN)/python
	$(BIN)/pip install --editable ".[$(EXTRAS)]"
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
