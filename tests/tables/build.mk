# `make tables` renews the table of published releases, and `make check-tables` compares those kept
# by hand with the real packages. Both need the network, and the second needs micromamba. Their
# results change as packages are released, so they are no part of CI.

TABLES_LISTER := $(BUILD)/tests/tables-list

.PHONY: tables check-tables

tables:
	$(TOOLS)/bin/python report/knowledge/update/published.py report/knowledge/published.def

check-tables: $(TABLES_LISTER)
	TEST_BUILD=$(abspath $(BUILD)) $(TOOLS)/bin/pytest -q -rs -n 4 -o pythonpath='tests tests/tables report/knowledge/update' \
		tests/tables

$(TABLES_LISTER): $(BUILD)/objects/command/tests/tables/list.o $(COMMAND_ARCHIVE)
	@mkdir -p $(@D)
	$(call step,LINK)$(CC) $(CFLAGS) $(COMMAND_FLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS)
