# `make demo` measures an example before and after tuning, in one run each, and writes the workbooks.

EXAMPLE_CFLAGS ?= -O2 -g -fopenmp
EXAMPLES       := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))
DEMO           := $(BUILD)/demo
# One thread would show no imbalance, and with many each would get too few samples.
DEMO_THREADS    = $(shell if [ "$$(nproc)" -ge 4 ]; then echo 4; else echo 2; fi)

# $(1) is the version of the example.
measure_example = OMP_NUM_THREADS=$(DEMO_THREADS) $(BUILD)/bin/pa-collect -o $(DEMO)/$(1) \
	--report $(DEMO)/$(1).xlsx $(BUILD)/examples/matrix $(1) && test -s $(DEMO)/$(1).xlsx

.PHONY: demo examples

demo:
	@scripts/install-packages collect report font --optional sampling
	@echo "Building in $(BUILD)"
	@$(PARALLEL_MAKE) all examples
	@rm -rf $(DEMO)/slow $(DEMO)/fixed
	@mkdir -p $(DEMO)
	@printf '\n== 1. As first written: examples/matrix.c walks down columns, in uneven blocks\n\n'
	$(call measure_example,slow)
	@printf '\n== 2. Fixed: it walks along rows, which are dealt out in turn\n\n'
	$(call measure_example,fixed)
	@printf '\nThe workbooks are %s and %s\n' $(DEMO)/slow.xlsx $(DEMO)/fixed.xlsx

examples: $(EXAMPLES)

$(EXAMPLES): $(BUILD)/examples/%: examples/%.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(WARNINGS) $(EXAMPLE_CFLAGS) -o $@ $< -lm
