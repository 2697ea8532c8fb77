# The cudatrace command.

COMMAND_SOURCES := $(filter-out report/cli/main.c report/packaging/%,\
	$(shell find report tracer -name '*.c' | sort))
COMMAND_MAIN := $(BUILD)/objects/command/report/cli/main.o
COMMAND_ARCHIVE := $(BUILD)/objects/command.a
# The parts of libstdc++ that we do not use would call functions that an old glibc lacks.
COMMAND_LIBS ?= -lelf -ljansson -lz -l:libstdc++.a -static-libgcc -Wl,--gc-sections -lm -ldl -lpthread

# The command must start however broken LD_LIBRARY_PATH is, and only an RPATH is searched before
# it. That RPATH is a folder of links to the command's own needs: with a system folder there, the
# command would find another GPU driver than the job does.
DEPENDENCIES := $(BUILD)/lib/cudatrace
DEPENDENCIES_FOUND := $(BUILD)/objects/dependencies.ok
LIBRARY_FOLDER = ../lib
COMMAND_LINK = $(CC) $(CFLAGS) $(COMMAND_FLAGS) -Wl,-rpath,'$$ORIGIN/$(LIBRARY_FOLDER)/cudatrace' \
	$(LDFLAGS) -Wl,--disable-new-dtags

# Only a glibc that is too old for statx needs this, so other builds do not read it.
HAS_STATX := $(shell $(CC) $(CPPFLAGS) -D_GNU_SOURCE -E -dM -include sys/stat.h -x c /dev/null 2>&1 | \
	grep -w STATX_SIZE)
OLD_GLIBC := $(if $(HAS_STATX),,-include report/base/old_glibc.h)

all: $(COMMAND)

$(COMMAND): $(COMMAND_MAIN) $(COMMAND_ARCHIVE) report/build.mk
	@mkdir -p $(@D)
	$(call step,LINK)$(COMMAND_LINK) -o $@ $(COMMAND_MAIN) $(COMMAND_ARCHIVE) $(COMMAND_LIBS)

$(COMMAND_ARCHIVE): $(COMMAND_SOURCES:%.c=$(BUILD)/objects/command/%.o) \
		$(BUILD)/objects/command/report/base/toml.o
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/objects/command/%.o: %.c | $(DEPENDENCIES_FOUND)
	@mkdir -p $(@D)
	$(call step,CC,$<)$(COMPILE) $(OLD_GLIBC) $(COMMAND_FLAGS) -c -o $@ $<

# The C compiler takes C++ too, so a build for another processor has only one compiler to name.
$(BUILD)/objects/command/%.o: %.cc | $(DEPENDENCIES_FOUND)
	@mkdir -p $(@D)
	$(call step,C++,$<)$(CC) -std=gnu++17 -fno-exceptions -I. -Wall $(WERROR) -MMD -MP $(CPPFLAGS) \
		$(CFLAGS) $(COMMAND_FLAGS) -c -o $@ $<

$(DEPENDENCIES_FOUND): report/packaging/dependencies
	@mkdir -p $(@D)
	@$< $(DEPENDENCIES) $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
	@touch $@

# The compiler does not list the files that the assembler embeds.
$(BUILD)/objects/command/report/render/html/page.o: \
	$(wildcard $(addprefix report/render/html/*.,html css js))
