# `make bench` runs every executable bench/*.py. docs/verified.md has the figures.
#   BENCHES        the scripts to run
#   BENCH_ONLY     cells of matrix.py, as in 'run-*/html */csv', or parts of scale.py
#   BENCH_SCALES   the sizes of matrix.py, as multiples of the usual one: '1 10'
#   BENCH_KEEP     a folder that keeps the made-up inputs for the next run
#   BENCH_REPEATS  how often scale.py runs each command
#   BENCH_INPUT    a folder of pa1.csv to pa17.csv, for workbook.py and sharing.py

BENCH_PYTHON ?= $(shell scripts/find-python pandas xlsxwriter)
BENCHES      ?= $(sort $(shell find bench -maxdepth 1 -name '*.py' -perm -u+x))

.PHONY: bench bench-run

bench:
	@scripts/install-packages collect report font compilers bench --optional sampling
	@echo "Building in $(BUILD)"
	@$(PARALLEL_MAKE) all examples
	@$(MAKE) --no-print-directory bench-run

# One after the other, and past a failure, so that one run shows every figure.
bench-run:
	@failed=; for bench in $(BENCHES); do \
		printf '\n=== %s\n' $$bench; \
		CYCLEBOOK_BUILD=$(abspath $(BUILD)) $(BENCH_PYTHON) $$bench || failed="$$failed $$bench"; \
	done; \
	if [ -n "$$failed" ]; then echo "Failed:$$failed" >&2; exit 1; fi
