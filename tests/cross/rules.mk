# pa-collect and the binary readers on s390x and ppc64le, under qemu-user. See docs/testing.md.

CROSS          := $(BUILD)/cross
# The downloads, which are worth keeping outside BUILD if that is often cleaned.
CROSS_DEBIAN   ?= $(CROSS)/debian
CROSS_TARGETS  := s390x ppc64le
CROSS_PACKAGES := libcsv-dev libcsv3 libyaml-dev libyaml-0-2 libhwloc-dev libhwloc15 libudev1 \
	libelf-dev libelf1 zlib1g-dev zlib1g libcmocka-dev libcmocka0

# In the rules below, $* is a target. The compilers and Debian have their own names for ppc64le.
cross_triplet   = $(subst ppc,powerpc,$*)-linux-gnu
cross_libraries = $(CROSS_DEBIAN)/$*/usr/lib/$(cross_triplet)
cross_includes  = $(CROSS_DEBIAN)/$*/usr/include
cross_run       = qemu-$* -L /usr/$(cross_triplet) -E LD_LIBRARY_PATH=$(abspath $(cross_libraries))

BINARY_READERS := pa-report/read/fields.c pa-report/read/line_cursor.c \
	$(filter-out $(wildcard pa-report/read/ibm_z/lshwc*),$(wildcard pa-report/read/ibm_z/*.c))

.PHONY: test-cross $(CROSS_TARGETS:%=test-cross-%)

test-cross:
	@grep -qx ID=debian /etc/os-release || { echo "make test-cross runs on Debian only: it uses" \
		"the libraries of this machine's own Debian release." >&2; exit 1; }
	@scripts/install-packages collect cross
	@$(PARALLEL_MAKE) --output-sync $(CROSS_TARGETS:%=test-cross-%)

$(CROSS_TARGETS:%=$(CROSS_DEBIAN)/%/unpacked): $(CROSS_DEBIAN)/%/unpacked: tests/cross/rules.mk
	scripts/foreign-apt $(@D) $(subst 64le,64el,$*) update
	scripts/foreign-apt $(@D) $(subst 64le,64el,$*) unpack $(CROSS_PACKAGES)
	@touch $@

# Not optimised, to be quick. qemu-user has neither ptrace nor perf events, so pa-collect only plans.
$(CROSS_TARGETS:%=test-cross-%): test-cross-%: $(CROSS_DEBIAN)/%/unpacked
	@$(MAKE) --no-print-directory BUILD=$(CROSS)/$* CC=$(cross_triplet)-gcc PKG_CONFIG=false \
		WITH_LIBDW=0 WITH_ZYDIS=0 WITH_JANSSON=0 WITH_LIBPFM=0 NEEDS=collect CFLAGS='-O0 -Werror' \
		CPPFLAGS='-isystem $(cross_includes) -isystem $(cross_includes)/$(cross_triplet)' \
		LDFLAGS='-L$(cross_libraries) -Wl,-rpath-link,$(cross_libraries)' \
		$(CROSS)/$*/bin/pa-collect $(CROSS)/$*/tests/binary_readers
	$(cross_run) $(CROSS)/$*/tests/binary_readers
	$(cross_run) $(CROSS)/$*/bin/pa-collect --model a64fx --level single --plan | grep -q CPU_CYCLES

$(BUILD)/tests/binary_readers: $(call objects,tests/unit/test_mainframe.c $(BINARY_READERS)) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(CORE_LIBS)
