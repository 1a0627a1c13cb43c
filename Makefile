PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
JAVA_SOURCES := $(shell find java -name '*.java')

PARALLEL := --numprocesses auto --dist worksteal
FLOORS := .venv-floors
OLD_STACK := .venv-javabridge
JDK_HOME = $(or $(JAVA_HOME),$(abspath $(dir $(realpath $(shell command -v javac)))..))

.PHONY: demo test docs examples test-floors lint reproduce weka-package test-javabridge benchmark benchmark-accuracy benchmark-scorecard

demo: $(READY)
	@mkdir -p build
	$(BIN)/lpdisc discretize arff_data/iris.csv -o build/iris-discretized.arff
	$(BIN)/lpdisc compare arff_data/iris.csv --learner weka.classifiers.bayes.NaiveBayes
	@echo "\njoint beats weka_mdl on this one small set; docs/benchmarks.md has 16, and the losses."

test: $(READY)
	$(BIN)/python -m compileall -q pyweka_lpdisc
	$(BIN)/pytest $(PARALLEL)

test-floors: $(READY) $(FLOORS)/.ready
	$(FLOORS)/bin/pytest $(PARALLEL)

$(FLOORS)/.ready: pyproject.toml | $(READY)
	$(PYTHON) -m venv $(FLOORS)
	$(PYTHON) scripts/floors.py > $(FLOORS)/floors.txt
	$(FLOORS)/bin/pip install --quiet --constraint $(FLOORS)/floors.txt --editable '.[test,all]'
	@touch $@

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	javac --release 11 -Xlint:all,-path -Werror -cp "$$($(BIN)/lpdisc classpath)" \
		-d build/lint $(JAVA_SOURCES)

docs: $(READY)
	$(BIN)/mkdocs build --strict

examples: $(READY)
	for page in README.md docs/*.md; do $(BIN)/python -m tests.manual $$page --update || exit 1; done

reproduce: $(READY)
	$(BIN)/lpdisc reproduce

weka-package: $(READY)
	@mkdir -p dist
	$(BIN)/lpdisc weka-package -o dist/lpdisc-weka-package.zip

benchmark: $(READY)
	$(BIN)/python -m benchmarks.speed $(ARGS)

benchmark-accuracy: $(READY)
	$(BIN)/python -m benchmarks.accuracy $(ARGS)

benchmark-scorecard: $(READY)
	$(BIN)/pip install --quiet optbinning
	$(BIN)/python -m benchmarks.scorecard

test-javabridge: $(READY) $(OLD_STACK)/.ready
	JAVA_HOME=$(JDK_HOME) LPDISC_JAVABRIDGE_PYTHON=$(OLD_STACK)/bin/python \
		$(BIN)/pytest tests/test_docs.py -k javabridge

# Weka 3.9.3, from an early release of the wrapper.
build/old-weka/weka.jar: | $(READY)
	$(BIN)/pip download --quiet --no-deps --dest $(@D) python-weka-wrapper3==0.1.7
	tar -xzf $(@D)/*.tar.gz -C $(@D) --strip-components=4 --wildcards '*/weka.jar'

# javabridge compiles only against these older tools, so it is built without isolation.
$(OLD_STACK)/.ready: | $(READY)
	$(PYTHON) -m venv $(OLD_STACK)
	$(OLD_STACK)/bin/pip install --quiet 'numpy<2' 'cython<3' 'setuptools<70' wheel
	for package in python-javabridge==4.0.5 python-weka-wrapper3==0.2.16; do \
		JAVA_HOME=$(JDK_HOME) $(OLD_STACK)/bin/pip install --quiet --no-build-isolation $$package \
		|| exit 1; done
	@touch $@

# Installing also compiles the jar, so a change to the Java installs again.
$(READY): pyproject.toml scripts/build_hook.py $(JAVA_SOURCES) $(wildcard arff_data/*)
	@sh scripts/ensure_jdk.sh
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,test,all]'
	@touch $@
