# `make lint`: every check that reads the code without running it. See docs/testing.md.

LINTS := lint-tidy lint-format lint-types lint-layers lint-shell lint-python lint-web

tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard -- $(1)))
# Files that match the pattern, and scripts whose first line names the interpreter.
in_language = $(sort $(call tracked,$(1)) \
	$(shell awk '/^\#!.*$(2)/ { print FILENAME } { nextfile }' $(call tracked) </dev/null))

C_FILES      = $(call tracked,'*.c')
PYTHON_FILES = $(call in_language,'*.py',python)
LINT_PYTHON  = $(shell scripts/find-python flake8 mypy pytest)
PRODUCT_C    = $(SOURCES) $(call tracked,'pa-region/*.c' 'pa-wait/*.c')
LINT_FLAGS   = $(BASE_FLAGS) -Ipa-region/include $(call package_cflags,mpi-c) $(CPPFLAGS)
ON_EACH_CORE = xargs -n 1 -P $(shell nproc)
CHECK_TYPES  = $(ON_EACH_CORE) $(CC) $(LINT_FLAGS) $(WARNINGS) -Werror -fsyntax-only

.PHONY: lint $(LINTS)

lint:
	@scripts/install-packages collect report test lint --optional sampling json
	@git rev-parse --git-dir >/dev/null
	@$(PARALLEL_MAKE) --keep-going --output-sync $(LINTS)

lint-format:
	@echo clang-format
	@clang-format --dry-run -Werror $(call tracked,'*.c' '*.cpp' '*.h' ':!pa-region/fortran')

# One file a call: given several, clang-tidy 14 reports every va_list after the first file as unset.
# Huge pages spare it many page faults.
lint-tidy:
	@echo clang-tidy
	@echo $(C_FILES) | GLIBC_TUNABLES=glibc.malloc.hugetlb=1 $(ON_EACH_CORE) sh -c \
		'clang-tidy --quiet "$$0" -- $(LINT_FLAGS) -fopenmp -Wreserved-identifier -fno-caret-diagnostics'

lint-types:
	@echo $(CC) $(WARNINGS) -Werror
	@echo $(PRODUCT_C) | $(CHECK_TYPES)

lint-layers:
	@echo include order
	@scripts/include-order scripts/layers.txt $(call tracked,'core/*.[ch]' 'pa-*/*.[ch]' \
		':!pa-region/include' ':!pa-region/fortran')

# The HTML page's scripts and style. npm puts the tools that scripts/web-lint names under $(BUILD).
WEB_LINT = $(BUILD)/web-lint
$(WEB_LINT)/node_modules: $(wildcard scripts/web-lint/*)
	@mkdir -p $(@D)
	@cp $^ $(@D)
	@cd $(@D) && npm ci --silent --ignore-scripts --no-audit --no-fund

lint-web: $(WEB_LINT)/node_modules
	@echo eslint, tsc
	@$</.bin/eslint --max-warnings 0 --config $(WEB_LINT)/eslint.config.mjs pa-report/write/html/web
	@$</.bin/tsc --project pa-report/write/html/web

lint-shell:
	@echo shellcheck
	@shellcheck $(call in_language,'*.sh',sh$$)

# Helpers carry types; the tests themselves need none. mypy takes one folder a call because
# several files are named conftest.py.
TYPED_PYTHON = $(foreach f,$(PYTHON_FILES),$(if $(filter test_%,$(notdir $f)),,$f))
in_folder    = $(foreach f,$(2),$(if $(filter $(1),$(dir $f)),$f))
check_types  = $(foreach folder,$(sort $(dir $(1))),echo mypy $(folder); \
	$(2) -m mypy --strict --scripts-are-modules --cache-dir $(BUILD)/mypy \
	$(call in_folder,$(folder),$(1)) || exit;)

lint-python:
	@echo flake8
	@$(LINT_PYTHON) -m flake8 $(PYTHON_FILES)
	@$(call check_types,$(TYPED_PYTHON),$(LINT_PYTHON))
