# `make` builds the programs and never installs a package. See README.md for the other targets.

BUILD      ?= build
PARTS      ?= collect report
CFLAGS     ?= -O2 -g
PKG_CONFIG ?= pkg-config
WARNINGS   ?= -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wformat=2 -Wno-main

include install/libraries.mk

# Targets that install packages build in a second make, which asks pkg-config afresh.
PARALLEL_MAKE = $(MAKE) --silent $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# 1 if function $(2) of header $(1) links with flags $(3), else 0. Linking tells more than a header
# or pkg-config does: a cross compiler sees the host's headers, and Zydis may have no .pc file.
links = $(shell echo 'int main(int n, char **v) { return v[n] == (char *)$(2); }' | \
	$(CC) $(CPPFLAGS) -include $(1) -x c - -o /dev/null $(LDFLAGS) $(STATIC_FLAG) $(3) 2>/dev/null && echo 1 || echo 0)

# The optional libraries are used where they are found. WITH_LIBDW=0, WITH_ZYDIS=0, WITH_LIBPFM=0,
# WITH_LIBIBERTY=0 or WITH_JANSSON=0 leaves one out.
LIBDW_CFLAGS := $(call package_cflags,libdw)
LIBDW_LIBS   := $(call package_libs,libdw libelf,-ldw -lelf)
ZYDIS_LIBS   := -lZydis
JANSSON_CFLAGS := $(call package_cflags,jansson)
JANSSON_LIBS   := $(call package_libs,jansson,-ljansson)
ifndef WITH_LIBDW
WITH_LIBDW := $(call links,elfutils/libdw.h,dwarf_begin_elf,$(LIBDW_CFLAGS) $(LIBDW_LIBS))
endif
ifndef WITH_ZYDIS
WITH_ZYDIS := $(call links,Zydis/Zydis.h,ZydisDecoderDecodeFull,$(ZYDIS_LIBS))
endif
ifndef WITH_LIBPFM
WITH_LIBPFM := $(call links,perfmon/pfmlib.h,pfm_initialize,-lpfm)
endif
ifndef WITH_LIBIBERTY
WITH_LIBIBERTY := $(call links,pa-collect/code/libiberty.h,rust_demangle,-liberty)
endif
ifndef WITH_JANSSON
WITH_JANSSON := $(call links,jansson.h,json_loadb,$(JANSSON_CFLAGS) $(JANSSON_LIBS))
endif
with           = $(if $(filter 1,$(WITH_$(1))),$(2))
OPTIONAL_FLAGS := $(call with,LIBDW,-DHAVE_LIBDW $(LIBDW_CFLAGS)) $(call with,ZYDIS,-DHAVE_ZYDIS) \
	$(call with,LIBPFM,-DHAVE_LIBPFM) $(call with,JANSSON,-DHAVE_JANSSON $(JANSSON_CFLAGS)) \
	$(call with,LIBIBERTY,-DHAVE_LIBIBERTY)
OPTIONAL_LIBS  := $(call with,LIBDW,$(LIBDW_LIBS)) $(call with,ZYDIS,$(ZYDIS_LIBS)) \
	$(call with,LIBPFM,-lpfm) $(call with,LIBIBERTY,-liberty)

BASE_FLAGS   := -std=c11 -D_GNU_SOURCE -I. $(call package_cflags,yaml-0.1 zlib hwloc libelf) \
	$(call package_cflags,pangocairo icu-i18n minizip) $(OPTIONAL_FLAGS)
CORE_LIBS    ?= -lcsv $(call package_libs,yaml-0.1,-lyaml) $(call package_libs,zlib,-lz) -lm -pthread \
	$(if $(filter 1,$(call links,iconv.h,iconv_open,)),,-liconv)
COLLECT_LIBS ?= $(call package_libs,hwloc,-lhwloc) $(OPTIONAL_LIBS) \
	$(call package_libs,libelf,-lelf) -ldl -lrt -pthread
REPORT_LIBS  ?= -lxlsxwriter $(call package_libs,minizip,-lminizip) -ldl -pthread \
	$(call package_libs,icu-i18n,-licui18n -licuuc) \
	$(call package_libs,pangocairo,-lpangocairo-1.0 -lpango-1.0 -lgobject-2.0 -lglib-2.0 -lcairo) \
	$(call with,JANSSON,$(JANSSON_LIBS))

DATA_FILES      := $(sort $(wildcard models/*.yaml thresholds/*.yaml templates/*.yaml pa-collect/*/*.yaml \
	pa-report/write/html/web/*.css pa-report/write/html/web/*.js))
CORE_SOURCES    := $(wildcard core/*/*.c)
COLLECT_SOURCES := $(wildcard pa-collect/*.c pa-collect/*/*.c pa-collect/*/*/*.c)
REPORT_SOURCES  := $(wildcard pa-report/*.c pa-report/*/*.c pa-report/*/*/*.c)
SOURCES         := $(CORE_SOURCES) $(COLLECT_SOURCES) $(REPORT_SOURCES)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CORE_OBJECTS    := $(call objects,$(CORE_SOURCES)) $(BUILD)/obj/builtin_files.o $(BUILD)/obj/packed_trees.o
COLLECT_OBJECTS := $(call objects,$(COLLECT_SOURCES))
REPORT_OBJECTS  := $(call objects,$(REPORT_SOURCES))

# `make build/bin/pa-collect`, as for a compute node, needs none of the report's libraries.
NEEDS          := $(if $(filter-out %/pa-collect,$(or $(MAKECMDGOALS),all)),$(PARTS),collect)
PACKAGES_FOUND := $(BUILD)/obj/packages-found-$(subst $() ,-,$(NEEDS))
if_needed       = $(if $(filter $(1),$(NEEDS)),,:)
OPTIONAL_STAMP := $(BUILD)/obj/with-libdw$(WITH_LIBDW)-zydis$(WITH_ZYDIS)-jansson$(WITH_JANSSON)-pfm$(WITH_LIBPFM)-iberty$(WITH_LIBIBERTY)$(STATIC_FLAG)

.PHONY: all collect report clean
.DELETE_ON_ERROR:

all: $(PARTS)

collect: $(BUILD)/bin/pa-collect

report: $(BUILD)/bin/pa-report

$(BUILD)/bin/pa-collect: $(COLLECT_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(STATIC_FLAG) -o $@ $^ $(COLLECT_LIBS) $(CORE_LIBS)

$(BUILD)/bin/pa-report: $(REPORT_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(REPORT_LIBS) $(CORE_LIBS)

# Names a missing library's package before the compiler stumbles over its header.
$(PACKAGES_FOUND): scripts/packages.txt
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' scripts/missing-packages $(NEEDS)
	@mkdir -p $(@D)
	@touch $@

# Its name changes with the optional libraries, and the objects are then built again.
$(OPTIONAL_STAMP): | $(PACKAGES_FOUND)
	@rm -f $(@D)/with-libdw*
	@$(call with,LIBDW,:) $(call if_needed,collect) \
		echo "Building without libdw (libdw-dev): hot spots will have no source lines."
	@$(call with,ZYDIS,:) $(call if_needed,collect) \
		echo "Building without Zydis 4 (libzydis-dev): no exact counts, bands from samples or disassembly."
	@$(call with,LIBPFM,:) $(call if_needed,collect) \
		echo "Building without libpfm4 (libpfm4-dev): -e will take only the models' and perf's names."
	@$(call with,LIBIBERTY,:) $(call if_needed,collect) \
		echo "Building without libiberty (libiberty-dev): Rust's names will stay mangled."
	@$(call with,JANSSON,:) $(call if_needed,report) \
		echo "Building without jansson (libjansson-dev): JSON input, such as PAPI's, will not be read."
	@touch $@

$(BUILD)/obj/%.o: %.c $(OPTIONAL_STAMP) | $(PACKAGES_FOUND)
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The folders are prerequisites so that a removed file is noticed too.
$(BUILD)/obj/builtin_files.c: scripts/embed-files $(DATA_FILES) models thresholds templates
	@mkdir -p $(@D)
	scripts/embed-files $(DATA_FILES) > $@

$(BUILD)/obj/pack_trees: $(call objects,scripts/pack_trees.c $(filter-out %/builtin_tree.c,$(wildcard core/util/*.c))) \
		$(BUILD)/obj/builtin_files.o
	$(CC) $(CFLAGS) $(LDFLAGS) $(STATIC_FLAG) -o $@ $^ $(CORE_LIBS)

# Where the packer cannot run, as in a cross build, the programs parse their YAML as they start.
$(BUILD)/obj/packed_trees.c: $(BUILD)/obj/pack_trees
	$< > $@ 2>/dev/null || printf '%s\n' '#include "core/util/builtin_tree.h"' \
		'const struct packed_trees packed_trees = {0};' > $@

$(BUILD)/obj/builtin_files.o $(BUILD)/obj/packed_trees.o: %.o: %.c core/util/builtin_files.h | $(PACKAGES_FOUND)
	$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(call objects,$(SOURCES) scripts/pack_trees.c))
-include $(sort $(wildcard */rules.mk))
