VERSION_JUDGE := $(BUILD)/tests/version-judge

test-programs: $(VERSION_JUDGE)

$(VERSION_JUDGE): $(BUILD)/objects/command/tests/versions/judge.o $(COMMAND_ARCHIVE)
	@mkdir -p $(@D)
	$(call step,LINK)$(CC) $(CFLAGS) $(COMMAND_FLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS)
