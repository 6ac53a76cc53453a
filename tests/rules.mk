# The unit and end-to-end tests. See docs/testing.md.

TEST_LIBS      ?= $(call package_libs,cmocka,-lcmocka)
# Not CFLAGS: these programs are measured, and a sanitizer would change what they do.
PROGRAM_CFLAGS ?= -O1 -g -pthread -fopenmp
TEST_PYTHON    ?= $(shell scripts/find-python pytest xdist openpyxl pandas)

UNIT_SOURCES    := $(wildcard tests/unit/test_*.c)
UNIT_TESTS      := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(UNIT_SOURCES))
PROGRAMS        := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/programs/*.c))
STATIC_PROGRAMS := $(PROGRAMS:=-static)
TESTED_OBJECTS  := $(filter-out %/main.o,$(CORE_OBJECTS) $(COLLECT_OBJECTS) $(REPORT_OBJECTS))

.PHONY: test test-build test-programs test-unit test-e2e test-together test-alone

# The tests start after the build, and one after the other, because some of them measure time.
test:
	@scripts/install-packages collect report font test --optional sampling json compilers reference shells
	@echo "Building in $(BUILD)"
	@$(PARALLEL_MAKE) test-build
	@$(MAKE) --no-print-directory test-unit
	@$(MAKE) --no-print-directory test-e2e

test-build: all test-programs $(UNIT_TESTS)

test-programs: $(PROGRAMS) $(STATIC_PROGRAMS)

test-unit: $(UNIT_TESTS)
	@failed=; for test in $^; do $$test || failed="$$failed $$test"; done; \
	if [ -n "$$failed" ]; then echo "Failed:$$failed" >&2; exit 1; fi

# pytest's status 5 says that PYTEST_FLAGS left none of this half.
run_e2e = CYCLEBOOK_BUILD=$(abspath $(BUILD)) $(TEST_PYTHON) -m pytest tests/e2e $(1) $(PYTEST_FLAGS) \
	|| { [ $$? = 5 ] && [ -n "$(PYTEST_FLAGS)" ]; }

# A file stays with one worker, which then builds its fixtures once. The extra worker fills the time
# in which the others sleep.
run_together = $(call run_e2e,-m 'not alone' --numprocesses $$(($$(nproc) + 1)) --dist loadfile)
run_alone    = $(call run_e2e,-m alone)

test-e2e: all test-programs
	@status=0; $(run_together) || status=1; $(run_alone) || status=1; exit $$status

test-together: all test-programs
	@$(run_together)

test-alone: all test-programs
	@$(run_alone)

# Appended, not replaced, so that objects of one name from two folders both stay.
$(BUILD)/tests/libtested.a: $(TESTED_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/tests/libtested.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(COLLECT_LIBS) $(REPORT_LIBS) $(CORE_LIBS)

$(BUILD)/obj/tests/programs/%.o: tests/programs/%.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(PROGRAM_CFLAGS) -MMD -MP -c -o $@ $<

$(PROGRAMS): $(BUILD)/programs/%: $(BUILD)/obj/tests/programs/%.o
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_CFLAGS) -o $@ $< -lm

$(STATIC_PROGRAMS): $(BUILD)/programs/%-static: $(BUILD)/obj/tests/programs/%.o
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_CFLAGS) -static -o $@ $< -lm

-include $(wildcard $(BUILD)/obj/tests/*/*.d)
include tests/cross/rules.mk
include tests/pmu/rules.mk
include tests/replay/rules.mk
include tests/regions/rules.mk
include tests/simulated/rules.mk
include tests/fuzz/rules.mk
