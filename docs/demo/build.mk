# `make demo`: a program with libraries of its own, and an older toolkit that hides one of them.
# The libraries are stand-ins, so no CUDA is needed; the loader and its error are real.
# Then the same on real CuPy. `make demo-show` is the demo without installing anything.

DEMO := $(BUILD)/demo
DEMO_LIBRARY = $(call step,LINK)mkdir -p $(@D) && \
	ln -sf $(@F) $(basename $(basename $@)) && $(CC) -shared -fPIC -o $@ -Wl,-soname,$(basename $(basename $(@F)))
DEMO_RUNPATH := -Wl,--enable-new-dtags,-rpath

.PHONY: demo demo-show demo-programs

demo:
	@UV=$(TOOLS)/bin/uv docs/demo/prepare $(STACKS) $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) demo-show

demo-show: $(COMMAND) $(LIBRARY) demo-programs
	@docs/demo/show $(COMMAND) $(DEMO) $(STACKS)/demo

test-programs: demo-programs

demo-programs: $(DEMO)/app/train $(DEMO)/app/lib/libcusparse.so.12.3.1 \
	$(DEMO)/cuda-12.1/lib64/libnvJitLink.so.12.1.105

$(DEMO)/app/train: docs/demo/train.c
	@mkdir -p $(@D)
	$(call step,LINK)$(CC) -o $@ $< -ldl $(DEMO_RUNPATH),'$$ORIGIN/lib'

$(DEMO)/app/lib/libcusparse.so.12.3.1: docs/demo/cusparse.c $(DEMO)/app/lib/libnvJitLink.so.12.4.127
	$(DEMO_LIBRARY) $^ $(DEMO_RUNPATH),'$$ORIGIN'

$(DEMO)/app/lib/libnvJitLink.so.12.4.127: docs/demo/nvjitlink.c
	$(DEMO_LIBRARY) $<

$(DEMO)/cuda-12.1/lib64/libnvJitLink.so.12.1.105: docs/demo/nvjitlink.c
	$(DEMO_LIBRARY) -DOLD_RELEASE $<
