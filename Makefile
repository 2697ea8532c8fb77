# Builds libcudatrace.so and the cudatrace command. Each folder's build.mk adds its own part.

# Not from the environment, where conda's compilers put a BUILD of their own.
BUILD := build
CFLAGS ?= -O2 -g
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cudatrace

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
# An old glibc makes macros of the string functions, which then refuse a compound literal.
BASE_CFLAGS = -std=gnu11 -D_GNU_SOURCE -D__NO_STRING_INLINES -I. $(WARNINGS) $(WERROR)
COMPILE = $(CC) $(BASE_CFLAGS) -MMD -MP $(CPPFLAGS) $(CFLAGS)

# A recipe starts with $(call step,VERB): it prints a short line, or with V=1 its command.
step = $(if $(filter 1,$(V)),,@printf '  %-5s %s\n' $(1) '$(or $(2),$@)';)

LIBRARY := $(BUILD)/lib/libcudatrace.so
COMMAND := $(BUILD)/bin/cudatrace

ifneq ($(and $(filter setup clean,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)

# These two change what make has already looked at, so each goal gets a make of its own, in turn.
.NOTPARALLEL:
.PHONY: $(MAKECMDGOALS)
$(sort $(MAKECMDGOALS)):
	@$(MAKE) --no-print-directory $@

else

.PHONY: all clean
.DELETE_ON_ERROR:
all:

clean:
	rm -rf $(BUILD)

include report/build.mk report/trial/build.mk preload/build.mk report/packaging/build.mk docs/demo/build.mk
include tests/build.mk $(wildcard tests/*/build.mk)
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)

endif
