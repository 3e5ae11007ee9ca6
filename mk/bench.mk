# `make bench`, or some of it: `make bench SECTIONS='logins stages'`. The baselines need Python with
# dlib, OpenCV, ONNX Runtime and OpenVINO, which micromamba installs under the build folder.

BENCH_PYTHON ?= $(BUILD)/bench/python/bin/python
BENCH_PROGRAMS := $(BUILD)/bench/probe $(BUILD)/bench/webcam
LINTERS := $(BUILD)/bench/linters/bin

.PHONY: bench lint-python

$(BUILD)/bench/probe: $(BUILD)/obj/bench/probe.o $(SERVICE) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) -o $@

$(BUILD)/bench/webcam: $(call objects,bench/webcam.c) \
    $(filter-out %/sensor.o,$(call objects,tests/support/*.c tests/support/fake/*.c)) $(SERVICE) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) $(TEST_LIBS) -o $@

$(BUILD)/bench/python/bin/python:
	micromamba create -q -y -p $(abspath $(BUILD))/bench/python -c conda-forge python=3.11 pip \
	    'dlib=*=cpu*' face_recognition_models py-opencv
	$@ -m pip install -q onnx onnxruntime openvino

bench: all $(BENCH_PROGRAMS) $(BENCH_PYTHON)
	$(if $(FACES),,$(error the benchmarks need the face sets: set FACES=DIR))
	$(BENCH_PYTHON) -B bench/main.py $(BUILD) $(FACES) $(or $(NETWORKS),$(BUILD)/networks) $(SECTIONS)

$(LINTERS)/mypy:
	python3 -m venv $(BUILD)/bench/linters
	$(LINTERS)/pip install -q ruff==0.6.9 mypy==1.11.2

lint: lint-python $(BENCH_PROGRAMS)
lint-python: $(LINTERS)/mypy
	$(LINTERS)/ruff check --no-cache bench
	$(LINTERS)/ruff format --no-cache --check bench
	$(LINTERS)/mypy --config-file bench/pyproject.toml --cache-dir $(BUILD)/bench/mypy bench
