# Man pages, completion, installing and packages. See docs/install.md.

PREFIX ?= /usr/local

.PHONY: install uninstall dist deb test-packages

collect: $(addprefix $(BUILD)/share/,pa-collect.1 pa-collect _pa-collect pa_region.3)
report: $(addprefix $(BUILD)/share/,pa-report.1 pa-report _pa-report)

FROM_HELP := install/from-help $(wildcard install/help/*.awk) core/version.h \
	$(shell grep -l '"Usage: pa-' pa-collect/cli/help.c pa-report/cli/options.c)

$(BUILD)/share/pa-%.1: docs/man/pa-%.1.in $(FROM_HELP)
	@mkdir -p $(@D)
	install/from-help pa-$* man $< > $@

$(BUILD)/share/pa-collect $(BUILD)/share/pa-report: install/help/completion.bash $(FROM_HELP)
	@mkdir -p $(@D)
	install/from-help $(@F) bash $< > $@

$(BUILD)/share/_pa-%: install/help/completion.zsh $(FROM_HELP)
	@mkdir -p $(@D)
	install/from-help pa-$* zsh $< > $@

$(BUILD)/share/pa_region.3: docs/man/pa_region.3.in core/version.h
	@mkdir -p $(@D)
	sed "s/@VERSION@/$$(install/version)/" $< > $@

ifdef STATIC_FLAG
UDEV_CALLS := $(addprefix udev_,new unref device_new_from_subsystem_sysname \
	device_get_property_value device_unref)
DEMANGLER  := -u __cxa_demangle -lstdc++

$(BUILD)/bin/pa-collect: $(call objects,install/static.c)
$(BUILD)/bin/pa-collect: private override COLLECT_LIBS += -Wl,--wrap=dlopen,--wrap=dlsym \
	$(UDEV_CALLS:%=-Wl,--defsym=%=no_udev) $(if $(filter 1,$(call links,stdio.h,puts,$(DEMANGLER))),$(DEMANGLER))
endif

# Through the environment, so that no character of a folder's name means anything to the shell.
install uninstall: export INSTALL_PREFIX = $(PREFIX)
install uninstall: export INSTALL_DESTDIR = $(DESTDIR)

install: all
	@install/files install $(BUILD) $(PARTS)

uninstall:
	@install/files uninstall

dist:
	@install/pack tarball $(BUILD)

deb:
	@scripts/install-packages collect report sampling json deb
	@install/pack deb $(BUILD)

test-packages:
	@scripts/install-packages collect report font sampling json test compilers deb packages
	@$(PARALLEL_MAKE) all
	CYCLEBOOK_BUILD=$(abspath $(BUILD)) $(TEST_PYTHON) -m pytest tests/packages $(PYTEST_FLAGS)
