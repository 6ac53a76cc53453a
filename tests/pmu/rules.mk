# pa-collect on a real kernel PMU, in QEMU. See docs/testing.md.

PMU        := $(BUILD)/pmu
# The download, which is worth keeping outside BUILD if that is often cleaned.
PMU_DEBIAN ?= $(PMU)/debian
CROSS_CC   ?= aarch64-linux-gnu-gcc

PMU_LIBRARIES = $(PMU_DEBIAN)/usr/lib/aarch64-linux-gnu
PMU_INCLUDES  = $(PMU_DEBIAN)/usr/include

.PHONY: test-pmu test-pmu-prepare test-pmu-build

test-pmu: test-pmu-prepare
	CYCLEBOOK_BUILD=$(abspath $(BUILD)) CYCLEBOOK_KERNEL=$(abspath $(PMU_DEBIAN)/vmlinuz) \
		$$(scripts/find-python pytest) -m pytest tests/pmu $(PYTEST_FLAGS)

test-pmu-prepare:
	@grep -qx ID=debian /etc/os-release || { echo "make test-pmu runs on Debian only: it boots" \
		"the arm64 kernel and libraries of this machine's own Debian release." >&2; exit 1; }
	@scripts/install-packages collect report pmu
	@echo "Building in $(BUILD)"
	@$(PARALLEL_MAKE) test-pmu-build

test-pmu-build: $(PMU)/initramfs.cpio $(BUILD)/bin/pa-report

$(PMU_DEBIAN)/vmlinuz: tests/pmu/fetch-arm64
	tests/pmu/fetch-arm64 $(@D)
	@touch $@

# Always asked for, since only the second make knows what is out of date. It is linked dynamically
# because Debian's hwloc needs libudev, which has no static form.
.PHONY: $(PMU)/arm64/bin/pa-collect
$(PMU)/arm64/bin/pa-collect: $(PMU_DEBIAN)/vmlinuz
	@$(MAKE) --no-print-directory BUILD=$(PMU)/arm64 CC=$(CROSS_CC) PKG_CONFIG=false \
		WITH_LIBDW=0 WITH_ZYDIS=0 WITH_JANSSON=0 NEEDS=collect \
		CFLAGS=-O1 CPPFLAGS='-isystem $(PMU_INCLUDES) -isystem $(PMU_INCLUDES)/aarch64-linux-gnu' \
		LDFLAGS='-L$(PMU_LIBRARIES) -Wl,-rpath-link,$(PMU_LIBRARIES)' collect

$(PMU)/loops: tests/pmu/loops.c tests/pmu/spin.S
	@mkdir -p $(@D)
	$(CROSS_CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O1 -pthread -static -o $@ $^

# Only this one can load the collector's library, through which a new thread asks for its counters.
$(PMU)/loops-dynamic: tests/pmu/loops.c tests/pmu/spin.S
	@mkdir -p $(@D)
	$(CROSS_CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O1 -pthread -o $@ $^

$(PMU)/marked: tests/pmu/marked.c tests/pmu/spin.S $(wildcard pa-region/*.[ch] pa-region/compat/*.[ch])
	@mkdir -p $(@D)
	$(CROSS_CC) $(REGION_FLAGS) $(WARNINGS) -O2 -pthread -static -o $@ $(filter-out %.h,$^)

$(PMU)/kernels: tests/simulated/kernels.c $(wildcard pa-collect/kernels/kernels.[ch] \
		pa-collect/kernels/loops*)
	@mkdir -p $(@D)
	$(CROSS_CC) -std=c11 -D_GNU_SOURCE -I. $(WARNINGS) -O1 -pthread -static -o $@ $(filter %.c,$^)

$(PMU)/initramfs.cpio: $(PMU)/loops-dynamic $(PMU)/marked $(PMU)/kernels
$(PMU)/initramfs.cpio: tests/pmu/pack-initramfs tests/pmu/init $(PMU)/arm64/bin/pa-collect $(PMU)/loops
	tests/pmu/pack-initramfs $(PMU_DEBIAN) $(CROSS_CC) $(PMU)/arm64 $(PMU)/loops \
		$(PMU)/loops-dynamic $(PMU)/marked $(PMU)/kernels > $@
