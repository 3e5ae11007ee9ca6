# Tests and lint. `make check ONLY='image store'` runs just those tests.

TEST_SOURCES := $(sort $(shell find tests -name 'test_*' -not -path 'tests/system/kernel/*'))
ONLY ?= $(patsubst test_%,%,$(basename $(notdir $(TEST_SOURCES))))
CHOSEN_TESTS := $(filter $(foreach name,$(ONLY),%/test_$(name).c %/test_$(name).sh),$(TEST_SOURCES))
TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(CHOSEN_TESTS))
TEST_SUPPORT := $(BUILD)/obj/tests/support.a
# The fake driver stands in for system calls, so only the tests that include it link it.
FAKE_DRIVER := $(call objects,tests/support/fake/*.c)
FAKE_DRIVER_TESTS := $(shell grep -l '^.include "tests/support/fake/' $(TEST_SOURCES))
LOCKER := $(BUILD)/tests/locker
TEST_LIBS := $(PAM_LIBS) $(shell $(PKG_CONFIG) --libs cmocka 2>/dev/null)

.PHONY: test-libraries test-programs check check-sanitized lint format

test-libraries:
	@$(call require,cmocka,,check)

$(call objects,tests/support/*.c tests/support/fake/*.c $(filter %.c,$(TEST_SOURCES))): | test-libraries

$(TEST_SUPPORT): $(call objects,tests/support/*.c) $(call without_main,tools/*/*.c)

$(FAKE_DRIVER_TESTS:%.c=$(BUILD)/%): $(FAKE_DRIVER)

$(patsubst %.c,$(BUILD)/%,$(filter %.c,$(TEST_SOURCES))): $(BUILD)/%: $(BUILD)/obj/%.o \
    $(BUILD)/libwmlrc.so $(TEST_SUPPORT) $(CLI) $(SERVICE) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) -Wl,-rpath,'$(abspath $(BUILD))' $(ALL_LIBS) $(TEST_LIBS) -o $@

# AddressSanitizer wraps pam_unix's crypt_r, and finds the real one only if it is loaded at the start.
$(LOCKER): $(call objects,tests/support/locker/*.c)
	@mkdir -p $(@D)
	$(LINK) $^ $(PAM_LIBS) -Wl,--no-as-needed -lcrypt -o $@

test-programs: $(TESTS) $(LOCKER)

check: all test-programs
	@WMLRC_BUILD='$(abspath $(BUILD))' WMLRC_FACES='$(abspath $(FACES))' tests/run $(TESTS)

# The real sudo cannot load a sanitized module, so the sanitized tests inherit the plain one.
export WMLRC_PLAIN_MODULE ?= $(abspath $(BUILD))/pam_wmlrc.so
# The two tests that measure rates over whole face sets are too slow there.
check-sanitized: $(BUILD)/pam_wmlrc.so
	$(MAKE) check BUILD=$(BUILD)/sanitized SANITIZE=address,undefined \
	    ONLY='$(filter-out accuracy enrolment_gate,$(ONLY))'

C_FILES ?= $(shell find $(SOURCE_FOLDERS) -name '*.[ch]')

SHELL_FILES ?= $(shell grep -rlE '^(\#!/bin/(ba)?sh|\# shellcheck shell)' .ci bootstrap conf packaging tests tools)

# clang-tidy leaves out libcamera/, whose headers are optional.
lint: all
	shellcheck -x $(SHELL_FILES)
	clang-format --dry-run --Werror $(C_FILES)
	printf '%s\n' $(filter-out libcamera/%,$(filter %.c,$(C_FILES))) | \
	    xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- $(SOURCE_FLAGS)

format:
	clang-format -i $(C_FILES)
