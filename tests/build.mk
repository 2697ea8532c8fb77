# Test and lint targets. A folder under tests/ adds what it builds to `test-programs`, and the
# flags that clang-tidy needs for its sources to TIDY_FLAGS.

TOOLS := $(CACHE)/tools
STACKS := $(CACHE)/stacks
WHEELS = $(firstword $(wildcard $(TOOLS)/lib/python3*/site-packages))/nvidia
CUDA_HEADERS = $(foreach wheel,cuda_runtime cuda_nvcc cuda_nvrtc nvjitlink,\
	-isystem $(WHEELS)/$(wheel)/include)
TIDY_FLAGS += $(CUDA_HEADERS)

PYTEST = TEST_BUILD=$(abspath $(BUILD)) TEST_CACHE=$(CACHE) tests/isolate $(TOOLS)/bin/pytest -q
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: setup test test-programs test-unit test-real test-sanitized lint format pytest

setup:
	tests/setup $(TOOLS)
	@UV=$(TOOLS)/bin/uv tests/real/install $(STACKS) demo || \
		echo "CuPy could not be installed, so the demo will leave out its second half."

test-programs: all

test:
	$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) -Otarget test-unit test-programs
	$(PYTEST) -n auto

# For a part of the suite: make pytest ARGS='tests/scenarios/report/diagnose/rules -k shadowed'
pytest: test-programs
	$(PYTEST) $(ARGS)

# Each forced reinstall leaves a whole copy of its wheel in uv's cache, which nothing refers to.
test-real: test-programs
	MORE_PACKAGES=openmpi-bin tests/setup $(TOOLS)
	UV=$(TOOLS)/bin/uv tests/real/install $(STACKS)
	$(PYTEST) tests/real; status=$$?; $(TOOLS)/bin/uv cache prune -q; exit $$status

# The preloaded library cannot carry a sanitizer into other programs, so only the command does.
# Its runtimes are static, so that the tests' own LD_PRELOAD and libstdc++ do not reach them.
test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized test-unit pytest \
		COMMAND_FLAGS='$(SANITIZE) -static-libasan -static-libubsan' \
		ARGS='-n auto $(addprefix --ignore=tests/scenarios/preload/,record loader arch entry)'

SOURCE_FOLDERS := $(wildcard preload tracer report tests docs)
C_FILES = $(shell find $(SOURCE_FOLDERS) -name '*.[ch]' -o -name '*.cc' -o -name '*.cu')
SCRIPTS = $(shell grep -rIlE '^\#!.*(ba)?sh$$' .ci $(SOURCE_FOLDERS))
PYTHON_SOURCE = $(shell find $(filter-out tests,$(SOURCE_FOLDERS)) -name '*.py')

format:
	clang-format -i $(C_FILES)
	$(TOOLS)/bin/ruff format -q .

lint: $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck $(SCRIPTS)
	$(TOOLS)/bin/ruff check -q .
	$(TOOLS)/bin/ruff format -q --check .
	$(if $(PYTHON_SOURCE),$(TOOLS)/bin/mypy $(PYTHON_SOURCE))

$(BUILD)/tidy/%.ok: % .clang-tidy
	@mkdir -p $(@D) $(dir $(BUILD)/objects/tidy/$*)
	@echo "lint $<"
	@$(CC) $(BASE_CFLAGS) -Werror $(TIDY_FLAGS) -O2 -MMD -MP -MT $@ \
		-MF $(BUILD)/objects/tidy/$*.d -S -o /dev/null $<
	@clang-tidy --quiet $< -- $(BASE_CFLAGS) $(TIDY_FLAGS) 2>$@.log || { cat $@.log; false; }
	@touch $@
