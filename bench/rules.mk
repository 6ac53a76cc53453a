# `make bench` runs every executable bench/*.py. BENCHES, BENCH_ONLY and BENCH_SCALES choose
# among them. See docs/performance.md.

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
