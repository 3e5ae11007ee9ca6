# Tests that call into the service's own files.

$(patsubst %,$(BUILD)/tests/test_%,store presence worker): $(SERVICE_OBJECTS)
$(BUILD)/tests/test_sandbox: $(BUILD)/obj/enrolld/worker/sandbox.o
