# The man pages, completions and page of errors, `make install`, and the wheel.

PREFIX ?= /usr/local
prefix = $(PREFIX)
# zsh and dash leave the tilde in prefix=~/.local.
override prefix := $(patsubst ~/%,$(HOME)/%,$(prefix))
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
libdir = $(exec_prefix)/lib
datarootdir = $(prefix)/share
mandir = $(datarootdir)/man
bashcompletiondir = $(datarootdir)/bash-completion/completions
zshcompletiondir = $(datarootdir)/zsh/site-functions
INSTALL = install
DIST = dist

# The generator must run here, so a build for another processor borrows that of a native one.
NATIVE_BUILD ?= $(BUILD)
GENERATOR := $(NATIVE_BUILD)/objects/generate
GENERATED := $(patsubst report/packaging/%.in,$(BUILD)/share/%,$(wildcard report/packaging/*.in))

.PHONY: docs install uninstall wheel

all: $(GENERATED)

$(GENERATED): $(BUILD)/share/%: report/packaging/%.in $(GENERATOR)
	@mkdir -p $(@D)
	$(call step,GEN)$(GENERATOR) <$< >$@

# This page is kept in the checkout, so that it can be read and searched without a build.
docs: $(BUILD)/share/errors.md
	cp $< docs/errors.md

$(BUILD)/objects/generate: \
		$(patsubst %.c,$(BUILD)/objects/command/%.o,$(wildcard report/packaging/*.c)) \
		$(COMMAND_ARCHIVE)
	$(call step,LINK)$(COMMAND_LINK) -o $@ $^ $(COMMAND_LIBS)

# The command knows the way from bindir to libdir and nothing else, so a prefix can be moved.
# It is linked anew only where that way is not the build tree's.
install: private LIBRARY_FOLDER = $(shell \
	realpath -m --relative-to="$(DESTDIR)$(bindir)" "$(DESTDIR)$(libdir)")
COMMAND_RELINK = $(COMMAND_LINK) $(BASE_CFLAGS) -DLIBRARY_FOLDER='"$(LIBRARY_FOLDER)"' \
	-o "$(DESTDIR)$(bindir)/cudatrace" report/cli/own_library.c $(COMMAND_MAIN) $(COMMAND_ARCHIVE) \
	$(COMMAND_LIBS) && chmod 755 "$(DESTDIR)$(bindir)/cudatrace"

install: all
	$(INSTALL) -D -m 755 $(COMMAND) "$(DESTDIR)$(bindir)/cudatrace"
	$(if $(filter ../lib,$(LIBRARY_FOLDER)),,$(COMMAND_RELINK))
	$(INSTALL) -D -m 755 $(LIBRARY) "$(DESTDIR)$(libdir)/libcudatrace.so"
	$(INSTALL) -d "$(DESTDIR)$(libdir)/cudatrace"
	cp -RPf $(DEPENDENCIES)/. "$(DESTDIR)$(libdir)/cudatrace"
	$(INSTALL) -D -m 644 $(BUILD)/share/cudatrace.1 "$(DESTDIR)$(mandir)/man1/cudatrace.1"
	$(INSTALL) -D -m 644 $(BUILD)/share/libcudatrace.7 "$(DESTDIR)$(mandir)/man7/libcudatrace.7"
	$(INSTALL) -D -m 644 $(BUILD)/share/cudatrace.bash "$(DESTDIR)$(bashcompletiondir)/cudatrace"
	$(INSTALL) -D -m 644 $(BUILD)/share/cudatrace.zsh "$(DESTDIR)$(zshcompletiondir)/_cudatrace"

uninstall:
	rm -f "$(DESTDIR)$(bindir)/cudatrace" "$(DESTDIR)$(libdir)/libcudatrace.so" \
		"$(DESTDIR)$(libdir)"/cudatrace/lib*.so* "$(DESTDIR)$(mandir)/man1/cudatrace.1" \
		"$(DESTDIR)$(mandir)/man7/libcudatrace.7" "$(DESTDIR)$(bashcompletiondir)/cudatrace" \
		"$(DESTDIR)$(zshcompletiondir)/_cudatrace"
	test ! -d "$(DESTDIR)$(libdir)/cudatrace" || \
		rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(libdir)/cudatrace"

wheel:
	report/packaging/wheel $(CACHE)/wheel $(DIST)
