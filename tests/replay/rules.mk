# The band rule on recorded evidence.

test-programs: $(BUILD)/programs/replay-bands

$(BUILD)/programs/replay-bands: $(BUILD)/obj/tests/replay/replay_bands.o \
		$(filter-out %/main.o,$(COLLECT_OBJECTS)) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COLLECT_LIBS) $(CORE_LIBS)
