# `make fuzz`: libFuzzer on each parser in turn, from our own samples.
# The targets are the folders of build/fuzz/seeds. Logs and failing inputs stay in build/fuzz.
# One input in 256 of a reader's goes on to a report; with FUZZ_REPORT_ALL=1, every one.
# To repeat a failure, run `FUZZ_TARGET=NAME ../../bin/fuzzer FILE` in build/fuzz/work/NAME, and
# keep it as an ordinary test.

FUZZ         := $(BUILD)/fuzz
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(notdir $(wildcard $(FUZZ)/seeds/*))
FUZZ_CC      ?= clang
FUZZ_CFLAGS  := -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz fuzz-build fuzz-run

fuzz:
	@scripts/install-packages collect report test fuzz --optional json
	@$(PARALLEL_MAKE) fuzz-build
	@$(MAKE) --no-print-directory fuzz-run

fuzz-build:
	@$(MAKE) --no-print-directory BUILD=$(FUZZ) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ)/bin/fuzzer
	@$(TEST_PYTHON) tests/e2e/samples.py $(FUZZ)/seeds

fuzz-run:
	@tests/fuzz/run $(FUZZ) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/bin/fuzzer: $(call objects,$(wildcard tests/fuzz/*.c)) \
		$(filter-out %/main.o,$(REPORT_OBJECTS)) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(REPORT_LIBS) $(CORE_LIBS)
