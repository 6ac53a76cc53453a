# pa-collect on a simulated PMU, and a program that runs the self-test's kernels.

SIMULATED_CALLS := syscall ioctl read open glob text_file_read kernel_run

test-programs: $(BUILD)/programs/pa-collect-simulated $(BUILD)/programs/kernels

$(BUILD)/programs/pa-collect-simulated: $(call objects,$(wildcard tests/simulated/simulated_*.c)) \
		$(COLLECT_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(SIMULATED_CALLS:%=-Wl,--wrap=%) -o $@ $^ $(COLLECT_LIBS) $(CORE_LIBS)

$(BUILD)/programs/kernels: tests/simulated/kernels.c $(wildcard pa-collect/kernels/kernels.[ch] \
		pa-collect/kernels/loops*)
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(PROGRAM_CFLAGS) -o $@ $(filter %.c,$^)
