# Tests and lint. `make check ONLY='image store'` runs just those tests.

TEST_SOURCES := $(wildcard tests/test_*.c tests/test_*.sh)
ONLY ?= $(sort $(patsubst tests/test_%,%,$(basename $(TEST_SOURCES))))
CHOSEN_TESTS := $(filter $(foreach name,$(ONLY),tests/test_$(name).%),$(TEST_SOURCES))
TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(CHOSEN_TESTS))
TEST_SUPPORT := $(BUILD)/obj/tests/support.a

.PHONY: check check-sanitized lint format

$(TEST_SUPPORT): $(call objects,tests/support/*.c)
	rm -f $@
	$(AR) rcs $@ $^

# A test that needs objects from outside lib/ names them as further prerequisites.
$(BUILD)/tests/test_%: $(BUILD)/obj/tests/test_%.o $(TEST_SUPPORT) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(ALL_LIBS) -lpam -lcmocka $(TEST_LIBS) -o $@

$(patsubst %,$(BUILD)/tests/test_%,store presence worker): $(SERVICE_OBJECTS)
$(BUILD)/tests/test_sandbox: $(BUILD)/obj/enrolld/worker/sandbox.o

check: all $(TESTS)
	@WMLRC_BUILD='$(abspath $(BUILD))' WMLRC_FACES='$(abspath $(FACES))' tests/run $(TESTS)

check-sanitized:
	$(MAKE) check BUILD=$(BUILD)/sanitized SANITIZE=address,undefined

C_FILES ?= $(shell find $(wildcard bench cli enrolld examples lib pam_wmlrc tests tools) -name '*.[ch]')

SHELL_FILES ?= $(shell grep -rlE '^(\#!/bin/(ba)?sh|\# shellcheck shell)' .ci bootstrap conf debian tests tools)

lint: all
	shellcheck -x $(SHELL_FILES)
	clang-format --dry-run --Werror $(C_FILES)
	printf '%s\n' $(filter %.c,$(C_FILES)) | \
	    xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- $(SOURCE_FLAGS)

format:
	clang-format -i $(C_FILES)
