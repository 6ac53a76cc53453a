# The libraries that pa-collect preloads to time waits. See docs/waits.md.

WAIT_FOLDER  := $(BUILD)/lib/cyclebook
# So that no frame of ours stays at the bottom of each thread's stack, and exceptions pass the others,
# whatever CFLAGS says.
WAIT_TAIL_CALLS := -foptimize-sibling-calls -funwind-tables
WAIT_MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
# rebind.c comes first, so that its variables share the one page that the loader writes anyway.
WAIT_OBJECTS := $(call objects,pa-wait/rebind.c $(filter-out %/rebind.c,$(wildcard pa-wait/*.c)))
WAIT_ENGINE  := $(call objects,$(wildcard pa-region/*.c))
WAIT_MPI_SOURCES := $(wildcard pa-wait/mpi/*.c) pa-wait/loaded.c

# One part for each MPI compiler named in MPICC, or else for each that is found. A cross compiler
# has no use for this machine's.
MPI_NAMES     := $(if $(filter $(shell uname -m),$(WAIT_MACHINE)),mpicc.openmpi mpicc.mpich mpicc mpifcc)
MPI_COMPILERS := $(or $(MPICC),$(foreach name,$(MPI_NAMES),$(shell command -v $(name))))
# A stamp's name is the compiler's path, so a change of MPI is noticed.
mpi_stamp = $(BUILD)/obj/pa-wait/part$(subst /,+,$(or $(shell command -v $(1)),/$(1)))

.PHONY: wait-libraries

ifneq ($(filter x86_64 aarch64,$(WAIT_MACHINE)),)
collect: wait-libraries
endif

wait-libraries: $(WAIT_FOLDER)/libpa-wait.so

$(WAIT_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(REGION_FLAGS) $(CPPFLAGS) $(WARNINGS) $(REGION_CFLAGS) $(WAIT_TAIL_CALLS) -MMD -MP -c -o $@ $<

# On x86-64 it is preloaded by the loader's name for the platform, so that a 32-bit program gets an
# empty library of its own kind and no error message. With noseparate-code, each exec maps two
# segments of it and not four.
$(WAIT_FOLDER)/libpa-wait.so: $(WAIT_OBJECTS) $(WAIT_ENGINE) pa-wait/exports.map
	@mkdir -p $(@D)
	$(CC) $(REGION_CFLAGS) $(REGION_LDFLAGS) -shared -o $@ $(filter %.o,$^) \
		-Wl,--version-script,pa-wait/exports.map,-z,defs,-z,now,-z,noseparate-code,--as-needed -ldl -pthread
ifeq ($(WAIT_MACHINE),x86_64)
	@for platform in x86_64 haswell xeon_phi; do ln -sf $(@F) $(@D)/libpa-wait-$$platform.so; done
	@$(CC) -m32 -shared -nostdlib -x c /dev/null -o $(@D)/libpa-wait-i686.so 2>/dev/null || :
endif

# An MPI that was only found may be broken or for another machine, and does not stop the build.
define mpi_part
wait-libraries: $(call mpi_stamp,$(1))
$(call mpi_stamp,$(1)): $(WAIT_MPI_SOURCES) $(wildcard pa-wait/*.h pa-wait/mpi/*.h) pa-region/engine.h
	@mkdir -p $$(@D)
	@echo "Building the MPI wait library with $(1)"
	@pa-wait/build-mpi-part $(1) $(WAIT_FOLDER) $$(REGION_FLAGS) $$(WARNINGS) $$(REGION_CFLAGS) \
		$(WAIT_MPI_SOURCES) > $$@ $(if $(MPICC),,|| echo "Building without $(1): its waits will not be timed.")
endef

# `mpicc` is often a link to one of the others.
same_mpi = $(if $(filter $(realpath $(1)),$(realpath $(filter-out $(1),$(MPI_COMPILERS)))),$(filter %/mpicc,$(1)))
$(foreach compiler,$(MPI_COMPILERS),$(if $(if $(MPICC),,$(call same_mpi,$(compiler))),, \
	$(eval $(call mpi_part,$(compiler)))))

-include $(WAIT_OBJECTS:.o=.d)
