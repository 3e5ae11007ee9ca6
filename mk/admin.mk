# `wmlrc` judges a PAM line's arguments with the module's own parser.
$(BUILD)/wmlrc: $(BUILD)/obj/pam_wmlrc/options.o

$(BUILD)/tests/test_stack: $(BUILD)/obj/pam_wmlrc/options.o \
    $(call objects,$(patsubst %,cli/stack/%.c,stack control rehearsal review))

$(BUILD)/tests/locker: $(call objects,tests/locker/*.c)
	@mkdir -p $(@D)
	$(LINK) $^ -lpam -o $@

check: $(BUILD)/tests/locker

# The real sudo cannot load a sanitized module, so the sanitized tests inherit the plain one.
export WMLRC_PLAIN_MODULE ?= $(abspath $(BUILD))/pam_wmlrc.so
check-sanitized: $(BUILD)/pam_wmlrc.so
