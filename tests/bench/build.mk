# Benchmarks: see docs/benchmarks.md.

BENCHMARK = TEST_BUILD=$(abspath $(BUILD)) TEST_CACHE=$(CACHE) PYTHONPATH=tests $(TOOLS)/bin/python
SIZES ?= 1

.PHONY: bench bench-cures bench-trial bench-doctor bench-inspect bench-ranks bench-watcher bench-why

# For some rows only: make bench ROWS='dlsym true'
bench: test-programs
	$(BENCHMARK) tests/bench/costs.py $(ROWS)

# Needs the stacks torch and cuobjdump of tests/real/install.
bench-inspect: all
	$(BENCHMARK) tests/bench/inspect_speed.py

# Needs the stack vllm.
bench-doctor: all
	$(BENCHMARK) tests/bench/doctor_speed.py

# Both download real packages. For some environments only: make bench-cures ROWS='flask zarr'
bench-cures: all
	$(BENCHMARK) tests/bench/cures.py $(ROWS)

bench-trial: all
	$(BENCHMARK) tests/bench/trial_cost.py

bench-watcher: all
	$(BENCHMARK) tests/bench/watcher.py $(ROWS)

bench-ranks: test-programs
	$(BENCHMARK) tests/bench/ranks.py $(SIZES)

# Writes logs of 1 GB, one at a time, in the folder for temporary files.
bench-why: all
	$(BENCHMARK) tests/bench/why_speed.py $(ROWS)
