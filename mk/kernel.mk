# Tests of the camera code: against a fake driver, and with `make check-kernel` against real ones.

$(BUILD)/tests/test_stream: $(BUILD)/obj/tests/fake/webcam.o

KERNEL := $(BUILD)/kernel
KERNEL_TESTS ?= $(patsubst %.c,$(BUILD)/%,$(wildcard tests/kernel/test_*.c))

.PHONY: check-kernel

$(KERNEL)/initramfs.cpio: tests/kernel/prepare tests/kernel/init
	tests/kernel/prepare $(KERNEL)

$(BUILD)/tests/kernel/narrow.so: $(BUILD)/obj/tests/kernel/narrow.o
	@mkdir -p $(@D)
	$(LINK) -shared $^ -o $@

$(BUILD)/tests/kernel/test_%: $(BUILD)/obj/tests/kernel/test_%.o $(BUILD)/obj/tests/kernel/studio.o \
                              $(TEST_SUPPORT) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(ALL_LIBS) -lpam -lcmocka -o $@

check-kernel: all $(KERNEL)/initramfs.cpio $(BUILD)/tests/kernel/narrow.so $(KERNEL_TESTS)
	tests/kernel/boot $(KERNEL) tests/kernel/guest '$(abspath $(BUILD))' '$(abspath $(FACES))' \
	    $(KERNEL_TESTS)
