# Each tests/fuzz/NAME.c is a libFuzzer target, and `make fuzz` gives each FUZZ_SECONDS.
# tests/fuzz/seeds.py makes their first inputs.

FUZZERS := $(patsubst %.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 5
FUZZ_BUILD := $(BUILD)/fuzz

.PHONY: fuzz
fuzz: test-programs
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang COMMAND_FLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZERS:%=$(FUZZ_BUILD)/%)
	TEST_BUILD=$(abspath $(BUILD)) TEST_CACHE=$(CACHE) PYTHONPATH=tests \
		tests/isolate $(TOOLS)/bin/python tests/fuzz/seeds.py $(FUZZ_BUILD)/corpus
	set -e; for name in $(notdir $(FUZZERS)); do \
		$(FUZZ_BUILD)/tests/fuzz/$$name -seed=1 -timeout=10 -verbosity=0 -print_funcs=0 \
			-max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ_BUILD)/$$name- \
			$(FUZZ_BUILD)/corpus/$$name; \
	done

$(FUZZERS:%=$(BUILD)/%): $(BUILD)/%: $(BUILD)/objects/command/%.o $(COMMAND_ARCHIVE)
	@mkdir -p $(@D)
	$(call step,LINK)$(CC) $(CFLAGS) $(COMMAND_FLAGS) -fsanitize=fuzzer $(LDFLAGS) \
		-fsanitize-link-c++-runtime -o $@ $^ $(COMMAND_LIBS)
