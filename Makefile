PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
JAVA_SOURCES := $(shell find java -name '*.java')

.PHONY: demo test lint

demo: $(READY)
	@mkdir -p build
	$(BIN)/lpdisc discretize arff_data/iris.csv -o build/iris-discretized.arff
	$(BIN)/lpdisc compare arff_data/iris.csv

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	javac --release 11 -Xlint:all,-path -Werror -cp "$$($(BIN)/lpdisc classpath)" \
		-d build/lint $(JAVA_SOURCES)

# Installing also compiles the jar, so a change to the Java installs again.
$(READY): pyproject.toml scripts/build_hook.py $(JAVA_SOURCES) $(wildcard arff_data/*)
	@sh scripts/ensure_jdk.sh
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,plot,dask]'
	@touch $@
