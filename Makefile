PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
# The folder of benchmark data; docs/benchmarks.md says what it holds.
BENCH_DATA ?= ../shared
PROTO_OUT ?= client

export ORT_DISABLE_TELEMETRY := 1
export PATH := $(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/kubernetes/bin:$(PATH)

.PHONY: serve setup test lint proto lock bench fit verify

serve: .venv/.serving
	@exec $(BIN)/labelsieve serve $(ARGS)

setup: .venv/.developing

test: lint
	$(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The include path maps the proto into the client's package, so the generated imports need no rewriting.
proto: setup
	$(BIN)/python -m grpc_tools.protoc -Ilabelsieve_client/v1=proto/labelsieve/v1 \
		--python_out=$(PROTO_OUT) --pyi_out=$(PROTO_OUT) --grpc_python_out=$(PROTO_OUT) \
		labelsieve_client/v1/labelsieve.proto

lock: setup
	{ echo "# The versions used in development and CI. 'make lock' writes this from .venv."; \
	  $(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//'; } > constraints.txt

bench: setup
	LABELSIEVE_BENCH_DATA=$(BENCH_DATA) $(BIN)/python -m benchmarks $(ARGS)

fit: setup
	for labels in $(or $(ARGS),numbers classes); do \
		LABELSIEVE_BENCH_DATA=$(BENCH_DATA) $(BIN)/python -m benchmarks.fit_$$labels || exit; done

verify: setup
	@command -v kube-apiserver >/dev/null || ! command -v micromamba >/dev/null || \
		micromamba create --yes --quiet --prefix $(CURDIR)/.tools/kubernetes --channel conda-forge \
		etcd kubernetes-server kubernetes-helm
	LABELSIEVE_BENCH_DATA=$(BENCH_DATA) $(BIN)/pytest verify --capture=tee-sys $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11+ is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.developing: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[train,dev]'
	touch $@ .venv/.serving
