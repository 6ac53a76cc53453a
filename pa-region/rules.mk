# libparegion and its Fortran modules. See docs/regions.md.

OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
# make's own default, f77, is rarely there.
ifeq ($(origin FC),default)
FC := gfortran
endif

# The library goes into programs that are built without a sanitizer and by any compiler.
REGION_CFLAGS  ?= $(filter-out -fsanitize% -fno-sanitize% -flto% -fno-pie,$(CFLAGS))
REGION_LDFLAGS ?= $(filter-out -fsanitize% -static% -flto% -no-pie,$(LDFLAGS))
# Any other TLS model would make the dynamic loader a dependency, and cost a call.
REGION_FLAGS   := -std=c11 -D_GNU_SOURCE -I. -Ipa-region/include -fPIC -fvisibility=hidden \
	-fno-common -ftls-model=initial-exec

REGION_SONAME  := libparegion.so.0
REGION_SOURCES := $(wildcard pa-region/*.c pa-region/compat/*.c)
REGION_OBJECTS := $(call objects,$(REGION_SOURCES))

FORTRAN_SOURCES := $(wildcard pa-region/fortran/*.f90)
FORTRAN_MODULES := $(if $(shell command -v $(firstword $(FC))), \
	$(patsubst pa-region/fortran/%.f90,$(BUILD)/include/%.mod,$(FORTRAN_SOURCES)))

.PHONY: library

collect: library

library: $(BUILD)/lib/libparegion.so $(BUILD)/lib/libparegion.a $(FORTRAN_MODULES)

$(REGION_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(REGION_FLAGS) $(CPPFLAGS) $(WARNINGS) $(REGION_CFLAGS) -MMD -MP -c -o $@ $<

# nodelete: a thread's destructor must still be there after a plugin that used it is closed.
$(BUILD)/lib/$(REGION_SONAME): $(REGION_OBJECTS) pa-region/exports.map
	@mkdir -p $(@D)
	$(CC) $(REGION_CFLAGS) $(REGION_LDFLAGS) -shared -o $@ $(REGION_OBJECTS) \
		-Wl,-soname,$(REGION_SONAME),--version-script,pa-region/exports.map \
		-Wl,-z,defs,-z,nodelete,--as-needed -pthread

$(BUILD)/lib/libparegion.so: $(BUILD)/lib/$(REGION_SONAME)
	ln -sf $(REGION_SONAME) $@

# libgfortran refers to these weakly, and calls them all once it sees one that we use. A static
# program would then jump to address 0, so the archive asks for them.
GFORTRAN_THREAD_CALLS := $(addprefix pthread_,create join self key_delete getspecific \
	$(addprefix mutex_,init destroy trylock) $(addprefix cond_,init destroy wait broadcast) \
	$(addprefix rwlock_,init destroy rdlock wrlock tryrdlock trywrlock unlock))

# As one object, whose hidden symbols can be made local, so that none clashes with a program's.
$(BUILD)/lib/libparegion.a: $(REGION_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -o $(BUILD)/obj/paregion.o $^ $(addprefix -u ,$(GFORTRAN_THREAD_CALLS))
	$(OBJCOPY) --localize-hidden $(BUILD)/obj/paregion.o
	@rm -f $@
	$(AR) rcs $@ $(BUILD)/obj/paregion.o

# The modules hold only interfaces, so their objects are not needed. An unchanged one keeps its date.
$(BUILD)/include/%.mod: pa-region/fortran/%.f90
	@mkdir -p $(@D)
	cd $(@D) && $(FC) $(FFLAGS) -c -o $*.o $(abspath $<) && rm $*.o && touch -c $*.mod

-include $(REGION_OBJECTS:.o=.d)
