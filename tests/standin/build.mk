# The stand-in driver and its compiler: see README.md in this folder.

STANDIN := $(BUILD)/tests/standin
STANDIN_OBJECTS := $(BUILD)/objects/standin
STANDIN_LINK = $(call step,LINK)$(CC) -shared -pthread -Wl,-Bsymbolic,-z,defs,-soname,$(@F)
STANDIN_BACKEND = -DBACKEND='"$(WHEELS)/nvjitlink/lib/libnvJitLink.so.12"'
TIDY_FLAGS += $(STANDIN_BACKEND)

test-programs: $(STANDIN)-nvml/libnvidia-ml.so.1 \
	$(STANDIN)/libcuda.so.1 $(STANDIN)/libnvidia-ptxjitcompiler.so.1 \
	$(STANDIN)-runtime/libcudart.so.12 $(STANDIN)-runtime/libcudart_static.a

$(STANDIN)/libcuda.so.1: $(patsubst %,$(STANDIN_OBJECTS)/%.o,\
		device module image cache lookup compile)
	@mkdir -p $(@D)
	$(STANDIN_LINK) -Wl,--enable-new-dtags,-rpath,'$$ORIGIN' -o $@ $^ -ldl

$(STANDIN)/libnvidia-ptxjitcompiler.so.1: $(STANDIN_OBJECTS)/entry_point.o \
		$(STANDIN_OBJECTS)/compile.o
	@mkdir -p $(@D)
	$(STANDIN_LINK) -o $@ $^ -ldl

# In a folder of its own, so that the driver's can go on a search path alone.
$(STANDIN)-runtime/libcudart.so.12: $(STANDIN_OBJECTS)/runtime.o
	@mkdir -p $(@D)
	$(STANDIN_LINK) -o $@ $^ -ldl

$(STANDIN)-nvml/libnvidia-ml.so.1: $(STANDIN_OBJECTS)/nvml.o
	@mkdir -p $(@D)
	$(STANDIN_LINK) -o $@ $^

$(STANDIN)-runtime/libcudart_static.a: $(STANDIN_OBJECTS)/runtime.o
	@mkdir -p $(@D)
	$(call step,AR)$(AR) rcs $@ $^

$(STANDIN_OBJECTS)/%.o: tests/standin/%.c
	@mkdir -p $(@D)
	$(call step,CC,$<)$(CC) $(BASE_CFLAGS) -MMD -MP -O2 -g -fPIC $(CUDA_HEADERS) \
		$(STANDIN_BACKEND) -c -o $@ $<
