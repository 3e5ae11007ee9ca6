# `make check-kernel` tests the camera code against real drivers, in qemu.

KERNEL := $(BUILD)/kernel
KERNEL_TESTS ?= $(patsubst %.c,$(BUILD)/%,$(wildcard tests/system/kernel/test_*.c))

.PHONY: check-kernel

$(KERNEL)/initramfs.cpio: tests/system/kernel/prepare tests/system/kernel/init
	tests/system/kernel/prepare $(KERNEL)

$(BUILD)/tests/system/kernel/narrow.so: $(BUILD)/obj/tests/system/kernel/narrow.o
	@mkdir -p $(@D)
	$(LINK) -shared $^ -o $@

$(BUILD)/tests/system/kernel/test_%: $(BUILD)/obj/tests/system/kernel/test_%.o $(BUILD)/obj/tests/system/kernel/cameras.o \
                              $(TEST_SUPPORT) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) $(TEST_LIBS) -o $@

check-kernel: all $(KERNEL)/initramfs.cpio $(BUILD)/tests/system/kernel/narrow.so $(KERNEL_TESTS)
	tests/system/kernel/boot $(KERNEL) tests/system/kernel/guest '$(abspath $(BUILD))' '$(abspath $(FACES))' \
	    $(KERNEL_TESTS)
