# The compiler does not list the files that the assembler embeds.
$(BUILD)/objects/command/report/trial/python/scripts.o: $(wildcard report/trial/python/*.py)
